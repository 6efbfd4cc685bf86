import {
  defineRule,
  DELETING,
  LINGERING,
  type FinalizerAdd,
  type FinalizerUse,
  type Step,
} from "../../src/model/index.js";
import { is, kindName, mayBeSame, savesOf, show, violationsIn, type Fault } from "./use.js";

export default defineRule({
  id: "finalizer/added-while-deleting",
  summary: "A reconciler adds its finalizer to an object that is being deleted, which the API server refuses.",

  check: ({ finalizerUses }) =>
    violationsIn(finalizerUses, (use) => use.adds.flatMap((add) => refused(use, add) ?? []).slice(0, 1)),
});

function refused(use: FinalizerUse, add: FinalizerAdd): Fault | undefined {
  const untested = add.step.scenarios & DELETING ? pathWithoutTest(use, add) : undefined;
  const before = untested ?? pathFromRemoval(use, add);
  const after = before && pathToSave(use, add);
  if (!after) return undefined;

  const { name } = use.controller;
  const kind = kindName(use);
  const consequence = `The API server refuses that write, so every retry fails for as long as another finalizer or foreground deletion keeps the ${kind}.`;
  return {
    at: add.at,
    message: untested
      ? `${name} adds its finalizer also while the ${kind} is being deleted. ${consequence} Test the deletion timestamp before the add.`
      : `${name} removes its finalizer while the ${kind} is being deleted, then carries on and adds it again. ${consequence} Return after the removal.`,
    related: show(use, [...before.slice(0, -1), ...after]),
    fix: untested && (() => add.guardFix()),
  };
}

function pathWithoutTest({ flow }: FinalizerUse, { step, isConditional }: FinalizerAdd): Step[] | undefined {
  const testsDeletion = ({ effect }: Step) => effect.type === "deletion-test";
  return isConditional ? undefined : flow.findPath({ to: is(step), avoiding: testsDeletion, in: LINGERING });
}

function pathFromRemoval({ flow, adds, removals }: FinalizerUse, add: FinalizerAdd): Step[] | undefined {
  const hasOneName = adds.every(({ name }) => name === add.name);
  return removals
    .filter(({ name }) => (name === undefined ? hasOneName : name === add.name))
    .map(({ step }) => flow.findPath({ from: step, to: is(add.step), in: DELETING }))
    .find(Boolean);
}

/** To a save that the deletion branch can't come before. */
function pathToSave(use: FinalizerUse, add: FinalizerAdd): Step[] | undefined {
  const { flow, removals, opaque } = use;
  const reaches = (from: Step, to: Step) => flow.findPath({ from, to: is(to), through: () => true, in: LINGERING });
  const mayUndo = [...removals.filter((removal) => mayBeSame(removal, add)).map(({ step }) => step), ...opaque];
  const undoing = mayUndo.filter((step) => step.index > add.step.index && reaches(add.step, step));
  const saves = savesOf(use, add)
    .filter(({ isSure, step }) => isSure && !undoing.some((removal) => reaches(removal, step)))
    .map(({ step }) => step);
  return flow.findPath({ from: add.step, to: (step) => saves.includes(step), in: LINGERING });
}
