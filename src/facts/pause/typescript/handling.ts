import { locate, type Path } from "../../../lang/typescript/index.js";
import type { Reconciler } from "../../../model/index.js";
import { mayBeWork, type TracedCall } from "../../controllers/typescript/trace.js";
import { GuardFinder } from "../guard-finder.js";
import { isDoubt, type Signals } from "./signals.js";
import { effectOf, StepBuilder } from "./steps.js";

export type PauseHandling = Pick<Reconciler, "guards" | "guardEndsPass" | "doubt" | "firstWrite" | "writeBeforeGuard">;

/**
 * How a handler behaves towards pause. Its guard may stand in the handler, a callee or a wrapper.
 *
 * @param approaches The paths on which the repository's own code calls the handler.
 * @param isExcused Work that may come before the guard.
 */
export function handlingOf(
  calls: readonly TracedCall[],
  approaches: readonly Path[],
  signals: Signals,
  isExcused: (call: TracedCall) => boolean,
): PauseHandling {
  const builder = new StepBuilder(signals);
  // A handler that writes only when its object is gone is no reconciler.
  const relevant = calls.filter(({ path }) => !builder.holdsOnlyIf(path, "removal"));
  const writes = relevant.filter((call) => call.writes);

  const inner = new GuardFinder(
    builder.stepsOf(relevant.map((call) => ({ ...call, effect: mayBeWork(call) ? effectOf(call) : undefined }))),
    { returnsAt: (divergence) => builder.earlyExits.has(divergence) },
  );
  const handOver = { type: "external", name: "the handler", writes: true } as const;
  const outer = new GuardFinder(builder.stepsOf(approaches.map((path) => ({ ...path, path, effect: handOver }))));

  const excused = new Set(writes.filter(isExcused).map(({ time }) => time));
  const doubts = [...writes.map(({ path }) => path), ...approaches].flatMap((path) => builder.implicationsOn(path));
  const unclear = inner.unclearTest && `it can't be told whether its test of pause skips the work or is inverted`;
  return {
    guards: [...outer.guards, ...inner.guards],
    guardEndsPass: outer.guards.length > 0 || inner.guardEndsPass,
    doubt: doubts.find(isDoubt)?.assumption.slice("doubt: ".length) ?? unclear,
    firstWrite: writes[0] && locate(writes[0].node),
    writeBeforeGuard: outer.guards.length === 0 ? inner.writeBeforeGuard(({ index }) => excused.has(index)) : undefined,
  };
}
