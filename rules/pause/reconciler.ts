// What the six rules ask of every reconciler.
import {
  belongsToCluster,
  kindKey,
  type Location,
  type PauseSignal,
  type Reconciler,
  type Violation,
} from "../../src/model/index.js";

export function handlesPause({ guards, wiring }: Reconciler): boolean {
  return guards.length > 0 || wiring?.filter !== undefined;
}

/**
 * Those that the finer rules judge: Cluster API's pause binds their kind, they write, and they
 * handle pause somehow. One that does not handle it at all is left to pause/missing.
 */
export function guardedClusterReconcilers(reconcilers: readonly Reconciler[]): Reconciler[] {
  return reconcilers.filter(
    (reconciler) => belongsToCluster(reconciler.obligation) && reconciler.firstWrite && handlesPause(reconciler),
  );
}

/** With the plain operators that offer pause. Nothing obliges them to, but those that do must get it right. */
export function guardedReconcilers(reconcilers: readonly Reconciler[]): Reconciler[] {
  const own = reconcilers.filter(
    ({ obligation, firstWrite, guardEndsPass }) => obligation === "own" && firstWrite && guardEndsPass,
  );
  return [...guardedClusterReconcilers(reconcilers), ...own];
}

export function guardReading({ guards }: Reconciler, signal: PauseSignal) {
  return guards.find(({ reads }) => reads.includes(signal));
}

/** Findings sit on the reconcile function and are known by its kind, which survives renames and moves. */
export function about({ name, kind, at }: Reconciler): Pick<Violation, "key" | "renamable" | "subject" | "at"> {
  return { key: kind ? kindKey(kind) : "", renamable: true, subject: name, at };
}

/** A write deep in a helper means little to a reader without the calls that lead there. */
export function pathTo({ callsTo }: Reconciler, write: Location, note: string): NonNullable<Violation["related"]> {
  const calls = callsTo?.(write) ?? [];
  return [
    ...calls.map((at, depth) => ({ at, note: depth === 0 ? "calls a helper" : "which calls another" })),
    { at: write, note },
  ];
}

/** Deletion is the worst of what can go on during a pause, so a finding shows where it does. */
export function teardownOf(reconciler: Reconciler): NonNullable<Violation["related"]> {
  const { teardown } = reconciler;
  return teardown ? [{ at: teardown, note: `tears down a deleted ${kindName(reconciler)} here, paused or not` }] : [];
}

/** The name of the safeguard that a contract kind has in a guard that reads its Cluster. */
export function clusterSafeguard({ kind, obligation }: Reconciler): string | undefined {
  return kind && obligation === "contract" ? `${kindKey(kind)} stops for a paused Cluster` : undefined;
}

export function kindName({ kind }: Reconciler): string {
  return kind?.name ?? "object";
}
