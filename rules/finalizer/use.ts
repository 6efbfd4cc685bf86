// What the four rules share.
import {
  kindKey,
  PastLimit,
  sendsChange,
  type FinalizerChange,
  type FinalizerUse,
  type Save,
  type Step,
  type Violation,
} from "../../src/model/index.js";

export type Fault = Pick<Violation, "at" | "message" | "related" | "fix"> & {
  /** What the key holds besides the reconciled kind. */
  readonly detail?: string;
  readonly severity?: "note";
};

/** Asks a question of each reconciler. One whose search ends at a limit has a doubt instead of a finding. */
export function* violationsIn(uses: readonly FinalizerUse[], faultsOf: (use: FinalizerUse) => Iterable<Fault>) {
  for (const use of uses) {
    try {
      for (const { detail, severity = "warning", ...fault } of faultsOf(use)) {
        const key = detail ? `${keyOf(use)} ${detail}` : keyOf(use);
        // Reconcilers that share a helper share its fault.
        const cause = `finalizer ${fault.at.path}:${fault.at.line}`;
        yield { ...fault, key, renamable: true, subject: use.controller.name, severity, cause } as Violation;
      }
    } catch (error) {
      if (!(error instanceof PastLimit)) throw error;
    }
  }
}

export function keyOf({ controller: { name, kind } }: FinalizerUse): string {
  return kind ? kindKey(kind) : name;
}

export function kindName({ controller }: FinalizerUse): string {
  return controller.kind?.name ?? "object";
}

export function is(wanted: Step | undefined): (step: Step) => boolean {
  return (step) => step === wanted;
}

/** The saves that send a change if a path leads from it to them. */
export function savesOf({ saves }: FinalizerUse, change: FinalizerChange): Save[] {
  return [...saves.values()].filter((save) => sendsChange(save, change));
}

/** Tells the steps that save a change, or may. */
export function maySave(use: FinalizerUse, change: FinalizerChange): (step: Step) => boolean {
  const steps = new Set(savesOf(use, change).map(({ step }) => step));
  // `obj.Finalizers = edited.Finalizers` may carry the change over to another copy.
  const setsList = ({ effect }: Step) => effect.type === "finalizer" && effect.change === "remove" && !effect.name;
  return (step) => steps.has(step) || use.opaque.has(step) || setsList(step);
}

/** A name that can't be resolved may be any. */
export function mayBeSame(a: FinalizerChange, b: FinalizerChange): boolean {
  return a.name === undefined || b.name === undefined || a.name === b.name;
}

/** The end of a pass that may well have succeeded. */
export function isSuccess({ effect }: Step): boolean {
  return effect.type === "exit" && effect.error !== true;
}

type Related = NonNullable<Violation["related"]>;

/** A step, after the calls that lead to it. */
export function wayTo({ via, at }: Step, note: string): Related {
  return [...via.map((call) => ({ at: call, note: "through this call" })), { at, note }];
}

/** What a path does with the object: the steps that a reader needs to follow it. */
export function show({ saves }: FinalizerUse, path: readonly Step[]): Related {
  const lastTest = path.findLast(({ effect, deferred }) => effect.type === "deletion-test" && !deferred);
  const lastReturn = path.findLast(({ effect, deferred }) => effect.type === "return" && !deferred);
  return path.flatMap((step) => {
    const { effect, at, deferred } = step;
    if (step === lastTest) return [{ at, note: "tests for deletion" }];
    if (step === lastReturn && path.at(-1)?.effect.type === "exit") return [{ at, note: "returns" }];
    if (effect.type === "finalizer") return [{ at, note: `${effect.change}s the finalizer in memory` }];
    if (saves.get(step)?.isSure) return [{ at, note: deferred ? "saves, in a deferred call" : "saves" }];
    const isStatusWrite = effect.type === "api" && effect.call.onReconciled && effect.call.subresource === "status";
    return isStatusWrite ? [{ at, note: "writes only the status" }] : [];
  });
}
