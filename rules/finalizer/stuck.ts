import {
  defineRule,
  DELETING,
  HELD,
  type EarlyReturn,
  type FinalizerChange,
  type FinalizerUse,
  type Step,
} from "../../src/model/index.js";
import { is, isSuccess, kindName, maySave, show, violationsIn, type Fault } from "./use.js";

export default defineRule({
  id: "finalizer/stuck",
  summary: "A deletion stops with the finalizer in place, and nothing resumes it.",

  check: ({ finalizerUses }) =>
    violationsIn(finalizerUses, function* (use) {
      if (use.removals.length === 0) return;
      yield* use.earlyReturns.flatMap((each) => givesUp(use, each) ?? []);
      yield* use.removals.flatMap((removal) => unsaved(use, removal) ?? []);
    }),
});

function givesUp(use: FinalizerUse, { step, at, because, call, fix }: EarlyReturn): Fault | undefined {
  const { flow, controller, opaque, saves } = use;
  const removes = (each: Step) => each.effect.type === "finalizer" && each.effect.change === "remove";
  const mayResume = (each: Step) =>
    removes(each) ||
    opaque.has(each) ||
    (each.effect.type === "exit" && isSuccess(each) && each.effect.requeues !== false);
  const failsToSave = (each: Step) => [...saves.values()].some(({ failed }) => failed === each);

  const before = flow.findPath({ to: is(step), avoiding: removes, in: HELD });
  if (!before || flow.findPath({ from: step, to: mayResume, avoiding: failsToSave, in: HELD })) return undefined;
  if (!flow.findPath({ from: step, to: isSuccess, avoiding: failsToSave, in: HELD })) return undefined;

  const stops = `Nothing retries that, so the ${kindName(use)} keeps its finalizer and is never deleted.`;
  return {
    detail: `${because} ${call.name}`,
    at,
    message:
      because === "gone"
        ? `${controller.name} ends a deletion with no error and no requeue when ${call.name} finds nothing. ${stops} Carry on to the removal of the finalizer.`
        : `${controller.name} ends a deletion with no error and no requeue when ${call.name} fails. ${stops} Return the error.`,
    related: [
      ...show(use, before),
      { at: call.at, note: because === "gone" ? "finds nothing" : "fails" },
      ...use.removals.slice(-1).map((removal) => ({ at: removal.step.at, note: "this removal is not reached" })),
    ],
    fix,
  };
}

function unsaved(use: FinalizerUse, removal: FinalizerChange): Fault | undefined {
  const { flow, controller, saves } = use;
  if (flow.findPath({ from: removal.step, to: maySave(use, removal), in: DELETING })) return undefined;
  const path = flow.findPath({ from: removal.step, to: isSuccess, in: HELD });
  if (!path) return undefined;
  const remedy = path.some((step) => saves.has(step))
    ? "The base of the patch is copied after the removal, so the patch lacks it. Make the copy first."
    : "Update or patch the object after the removal. A write of the status ignores finalizers.";
  return {
    detail: "unsaved",
    at: removal.step.at,
    message: `${controller.name} removes its finalizer only in memory, so the ${kindName(use)} is never deleted. ${remedy}`,
    related: show(use, path),
  };
}
