import {
  defineRule,
  LIVE,
  NEW_OBJECT,
  WITH_FINALIZER,
  type CreatePair,
  type FinalizerAdd,
  type FinalizerUse,
  type Step,
} from "../../src/model/index.js";
import { is, isSuccess, kindName, mayBeSame, maySave, show, violationsIn, wayTo, type Fault } from "./use.js";

export default defineRule({
  id: "finalizer/late",
  summary: "A reconciler creates something before the finalizer that would clean it up is saved.",

  check: ({ finalizerUses }) =>
    violationsIn(finalizerUses, (use) => {
      const adds = use.removals.length > 0 ? use.adds.filter(({ step }) => step.scenarios & NEW_OBJECT) : [];
      const faults = adds.flatMap((add) => {
        const fault = neverSaved(use, add) ?? createsTooEarly(use, add);
        return fault && !add.isAddedElsewhere() ? [fault] : [];
      });
      return faults.toSorted((a, b) => Number(a.severity === "note") - Number(b.severity === "note")).slice(0, 1);
    }),
});

function neverSaved(use: FinalizerUse, add: FinalizerAdd): Fault | undefined {
  const { flow, controller } = use;
  if (flow.findPath({ from: add.step, to: maySave(use, add), in: LIVE })) return undefined;
  if (earlierAdds(use, add).some((other) => mayBeSame(other, add))) return undefined;
  const path = flow.findPath({ from: add.step, to: isSuccess, in: NEW_OBJECT });
  return (
    path && {
      at: add.at,
      message: `${controller.name} adds its finalizer only in memory, and nothing saves it, so a deleted ${kindName(use)} goes at once with no clean-up. Update or patch the object after the add. A write of the status ignores finalizers.`,
      related: show(use, path),
    }
  );
}

function createsTooEarly(use: FinalizerUse, add: FinalizerAdd): Fault | undefined {
  const { pairs, controller, setsOwnerAt } = use;
  if (pairs.length === 0 || earlierAdds(use, add).length > 0) return undefined;
  // Garbage collection deletes what has an owner.
  const isCollected = ({ create }: CreatePair) => create.effect.type === "api" && setsOwnerAt !== undefined;
  const firstOf = (some: readonly CreatePair[]) => createBefore(use, add, some) ?? createBeforeSave(use, add, some);
  const pair = firstOf(pairs.filter((each) => !isCollected(each))) ?? firstOf(pairs.filter(isCollected));
  if (!pair) return undefined;

  const isBefore = pair.create.index < add.step.index;
  const created = `${controller.name} can create ${pair.resource} before its finalizer is ${isBefore ? "added" : "saved"}`;
  const remedy = isBefore ? "Add and save the finalizer first." : "Save the finalizer, or return, right after the add.";
  const adds = [{ at: add.step.at, note: `adds the finalizer ${isBefore ? "only here" : "in memory"}` }];
  const creates = wayTo(pair.create, "creates it").filter(({ at }) => !add.step.via.includes(at));
  return {
    at: add.at,
    severity: isCollected(pair) ? "note" : undefined,
    message: isCollected(pair)
      ? `${created}. If it has an owner reference, garbage collection still deletes it with the ${kindName(use)}. Otherwise: ${remedy}`
      : `${created}, so it leaks if the ${kindName(use)} is deleted in between. ${remedy}`,
    related: [
      ...(isBefore ? [...creates, ...adds] : [...adds, ...creates]),
      { at: pair.delete.at, note: "only the deletion path deletes it" },
    ],
  };
}

function createBefore({ flow, adds }: FinalizerUse, add: FinalizerAdd, pairs: readonly CreatePair[]) {
  const isAdd = (step: Step) => adds.some((other) => other.step === step);
  const precedes = ({ create }: CreatePair) =>
    create.index < add.step.index &&
    flow.findPath({ from: create, to: is(add.step), in: NEW_OBJECT }) &&
    flow.findPath({ to: is(create), avoiding: isAdd, in: NEW_OBJECT });
  return add.isConditional ? undefined : pairs.find(precedes);
}

function createBeforeSave(use: FinalizerUse, add: FinalizerAdd, pairs: readonly CreatePair[]) {
  const query = { from: add.step, in: NEW_OBJECT };
  const saves = maySave(use, add);
  const creates = new Map(pairs.map((pair) => [pair.create, pair]));
  const create = use.flow.findPath({ ...query, to: (step) => creates.has(step), avoiding: saves })?.at(-1);
  if (!create) return undefined;
  // `if added && other { save }`: the author has thought of it, and we can't judge the other half.
  const isForNewObject = (step: Step) =>
    step.index < create.index &&
    !(step.scenarios & LIVE & WITH_FINALIZER) &&
    (saves(step) || step.effect.type === "return");
  return use.flow.findPath({ ...query, to: isForNewObject }) ? undefined : creates.get(create);
}

function earlierAdds({ adds, flow }: FinalizerUse, add: FinalizerAdd): FinalizerAdd[] {
  return adds.filter(
    ({ step }) => step.index < add.step.index && flow.findPath({ from: step, to: is(add.step), in: LIVE }),
  );
}
