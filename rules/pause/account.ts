import {
  spellLocation,
  type CheckedSubject,
  type Facts,
  type Location,
  type PauseSignal,
  type Reconciler,
  type Settings,
  type Violation,
} from "../../src/model/index.js";
import { clusterSafeguard, guardReading, handlesPause } from "./reconciler.js";

type Verdict = Pick<CheckedSubject, "state" | "why">;

/** Every reconciler, with its guard or the reason why it needs none. */
export function* account({ reconcilers }: Facts, settings: Settings, violations: readonly Violation[]) {
  const place = (subject: string, { path, line }: Location) => `${subject} ${path}:${line}`;
  const faulty = new Set(violations.filter((v) => v.severity !== "note").map((v) => place(v.subject, v.at)));

  for (const reconciler of reconcilers) {
    const { name: subject, at } = reconciler;
    const { state, why } = verdictOn(reconciler, settings);
    const safeguard = guardReading(reconciler, "cluster") && clusterSafeguard(reconciler);
    yield {
      kind: "reconciler" as const,
      // Not the kind: losing sight of that is one of the ways to lapse.
      key: subject,
      subject,
      path: at.path,
      line: at.line,
      state: faulty.has(place(subject, at)) ? "violates" : state,
      why,
      safeguards: safeguard ? [safeguard] : [],
    } satisfies CheckedSubject;
  }
}

function verdictOn(reconciler: Reconciler, { pause }: Settings): Verdict {
  const { kind, obligation, doubt, firstWrite, judgedWith } = reconciler;
  if (judgedWith) return { state: "exempt", why: `it is judged together with ${judgedWith}` };
  if (handlesPause(reconciler)) {
    const handling = describeHandling(reconciler);
    return doubt ? { state: "unknown", why: `${handling}, but ${doubt}` } : { state: "conforms", why: handling };
  }

  const name = kind?.name ?? "its kind";
  if (obligation === "built-in") return { state: "exempt", why: `${name} is built into Kubernetes` };
  if (obligation === "exempt" && pause.require !== "all") {
    return { state: "exempt", why: `${name} is not a kind that Cluster API pauses, and belongs to no one Cluster` };
  }
  if (doubt) return { state: "unknown", why: doubt };
  if (!firstWrite) return { state: "exempt", why: "no write was found in it" };
  if (obligation === "unknown") return { state: "unknown", why: "the kind that it reconciles can't be resolved" };
  if (obligation === "own" && pause.require !== "all" && !reconciler.unreadSwitch) {
    return { state: "exempt", why: `no pause check was recognised, but ${name} is outside Cluster API and needs none` };
  }
  return { state: "violates", why: `it writes at ${spellLocation(firstWrite)} with no pause check or event filter` };
}

const SIGNAL_NAMES: Record<PauseSignal, string> = {
  annotation: "the paused annotation",
  cluster: "a paused Cluster",
  private: "its own pause switch",
};

function describeHandling({ guards, wiring, obligation, guardEndsPass }: Reconciler): string {
  const stops = obligation === "own" && !guardEndsPass ? "holds back some of the work" : "stops";
  const signals = (reads: readonly PauseSignal[]) => reads.map((signal) => SIGNAL_NAMES[signal]).join(" and ");
  return [
    ...guards.map(({ at, reads }) => `the check at ${spellLocation(at)} ${stops} for ${signals(reads)}`),
    ...(wiring?.filter
      ? [`the event filter at ${spellLocation(wiring.filter.at)} drops events for ${signals(wiring.filter.reads)}`]
      : []),
  ].join("; ");
}
