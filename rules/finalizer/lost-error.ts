import {
  defineRule,
  DELETING,
  HELD,
  type DeadStore,
  type FinalizerChange,
  type FinalizerUse,
  type Save,
  type Step,
} from "../../src/model/index.js";
import { is, kindName, savesOf, show, violationsIn, type Fault } from "./use.js";

export default defineRule({
  id: "finalizer/lost-error",
  summary: "A failed save is taken for success, so it is not retried.",

  check: ({ finalizerUses }) =>
    violationsIn(finalizerUses, function* (use) {
      yield* use.deadStores.map((store) => storedInVain(use, store));
      yield* use.removals.flatMap((removal) => dropped(use, removal) ?? []);
    }),
});

function storedInVain(use: FinalizerUse, { at, func, write, variable, shadowsResult }: DeadStore): Fault {
  const remedy = shadowsResult
    ? `It hides the named result ${variable.name}: give the inner variable another name.`
    : `Name the error result of ${func}, and assign to that.`;
  return {
    detail: func,
    at,
    message: `${use.controller.name} assigns the error of a deferred write of its ${kindName(use)} to ${variable.name}, which is not returned, so a failed write is never retried. ${remedy}`,
    related: [
      { at: variable.at, note: `${variable.name} is no result of ${func}` },
      { at: write.at, note: "this write can fail" },
    ],
  };
}

function dropped(use: FinalizerUse, removal: FinalizerChange): Fault | undefined {
  const { flow, controller, opaque, deadStores } = use;
  const from = removal.step;
  const unchecked: Save[] = [];
  const others = new Set<Step>();
  for (const save of savesOf(use, removal)) {
    const isReported = deadStores.some(({ write }) => write === save.step);
    if (save.dropped && !isReported) unchecked.push(save);
    else others.add(save.step);
  }
  if (unchecked.length === 0 || flow.findPath({ from, to: (step) => others.has(step), in: DELETING })) return undefined;
  const saves = unchecked.filter(({ step }) => flow.findPath({ from, to: is(step), in: DELETING }));
  if (saves.length === 0) return undefined;
  if (flow.findPath({ from, to: (step) => opaque.has(step), in: DELETING })) return undefined;

  const path = flow.findPath({
    from,
    to: ({ effect }) => effect.type === "exit" && effect.error === false && effect.requeues === false,
    avoiding: (step) => saves.some(({ succeeded }) => succeeded === step),
    in: HELD,
  });
  const call = saves.findLast(({ failed }) => failed && path?.includes(failed))?.dropped;
  if (!path || !call) return undefined;
  return {
    detail: call.func,
    at: call.at,
    message: `${controller.name} drops the error of the save that removes its finalizer. If that fails, nothing retries it and the ${kindName(use)} is never deleted. Return the error, from a deferred call through a named result.`,
    related: show(use, path),
  };
}
