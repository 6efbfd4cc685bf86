// A loop over a known list, such as the stages of a reconciler, is followed item by item. Any other, once or twice.
import { remember } from "../../../model/index.js";
import { lastName, walk, type Expression, type Local, type Loop } from "../index.js";
import { assign } from "./assignments.js";
import { fork, type Choice } from "./calls.js";
import { evaluate } from "./expressions.js";
import { breakTo, catching, continueTo, targetsFor } from "./jumps.js";
import { anyElementOf, elementAt } from "./lists.js";
import type { Path } from "./path.js";
import type { Run } from "./run.js";
import { execute } from "./statements.js";
import { EITHER, truthOf } from "./truth.js";
import { isCertain, ListValue, NO_ARGUMENTS, only, unknown, type Value } from "./values.js";
import { cellOf } from "./variables.js";

export function executeLoop(run: Run, loop: Loop): void {
  execute(run, [loop.init]);
  const counted = countedOver(loop);
  const source = loop.range ?? counted?.list;
  const collection = source && evaluate(run, source);
  const lists = collection && knownLists(collection);
  const origin = run.path;
  let left: Path[] = [];

  const broken = catching(run, targetsFor(breakTo, loop.label), () => {
    if (lists) fork(run, lists, (list) => iterateOver(run, loop, counted ? [counted.index] : loop.targets, list));
    else left = iterateBlindly(run, loop, collection);
  });
  run.join(origin, [run.path, ...left, ...broken]);
}

function iterateOver(run: Run, loop: Loop, targets: readonly Expression[], { items }: ListValue): [] {
  let isPositionKnown = true;
  items.forEach((item, position) => {
    isPositionKnown &&= isCertain(item);
    const values = [isPositionKnown ? only(position) : unknown(), elementAt(run, item)];
    if (isCertain(item)) return iterate(run, loop, targets, values);
    const origin = run.path;
    const [present, absent] = run.branch(EITHER, loop.line);
    run.path = present;
    iterate(run, loop, targets, values);
    run.join(origin, [run.path, absent]);
  });
  return [];
}

/** Gives the paths that leave the loop before the last turn that is followed. */
function iterateBlindly(run: Run, loop: Loop, collection: Value | undefined): Path[] {
  const truth = loop.condition ? truthOf(evaluate(run, loop.condition)) : EITHER;
  const [inside, outside] = run.branch(truth, loop.line);
  const left = loop.condition || loop.range ? [outside] : [];
  run.path = inside;
  run.loops.push(collection);
  const hasFlags = assignsPlainVariables(run, loop);
  const turn = () =>
    iterate(run, loop, loop.targets, [unknown(), collection ? anyElementOf(run, collection) : unknown()]);
  turn();
  // A flag or a counter that the first turn changed may open other branches on a later one.
  if (hasFlags && run.path.scenarios) {
    execute(run, [loop.post]);
    left.push(run.path);
    turn();
  }
  run.loops.pop();
  return left;
}

function iterate(run: Run, loop: Loop, targets: readonly Expression[], values: readonly Value[]): void {
  const origin = run.path;
  if (!origin.scenarios) return;
  run.budget.spend();
  targets.forEach((target, index) => assign(run, target, values[index] ?? unknown()));
  const continued = catching(run, targetsFor(continueTo, loop.label), () => execute(run, loop.body));
  if (continued.length > 0) run.join(origin, [run.path, ...continued]);
}

/** The parts of `for i := 0; i < len(list); i++`. */
function countedOver({ condition }: Loop): { index: Expression; list: Expression } | undefined {
  if (condition?.kind !== "binary" || condition.operator !== "<" || condition.left.kind !== "name") return undefined;
  const { left: index, right } = condition;
  const list = right.kind === "call" && lastName(right.callee) === "len" ? right.args[0] : undefined;
  return list && { index, list };
}

/** Undefined unless all that the collection may be is known. Code that was not followed may fill an empty one. */
function knownLists(collection: Value): Choice<ListValue>[] | undefined {
  const lists = collection.flatMap(({ atom, scenarios }) =>
    atom instanceof ListValue ? [{ choice: atom, scenarios }] : [],
  );
  const hasKnownItem = lists.some(
    ({ choice }) => choice === NO_ARGUMENTS || choice.items.some(({ isSpread }) => !isSpread),
  );
  const isKnown = lists.length === collection.length && hasKnownItem;
  return isKnown ? lists : undefined;
}

const assignedIn = new WeakMap<Loop, Local[]>();

function assignsPlainVariables(run: Run, loop: Loop): boolean {
  const locals = remember(assignedIn, loop, () => outerLocalsAssigned(loop));
  return locals.some((local) => run.read(cellOf(run, local)).every(({ atom }) => typeof atom !== "object"));
}

function outerLocalsAssigned({ body, post, line }: Loop): Local[] {
  const locals = new Set<Local>();
  walk(post ? [post, ...body] : body, (node) => {
    if (node.kind !== "assign" || node.operator === ":=") return;
    for (const target of node.targets) {
      if (target.kind === "name" && target.local && target.local.line <= line) locals.add(target.local);
    }
  });
  return [...locals];
}
