import type { ts } from "ts-morph";
import { and, negated, not, truthOf } from "./logic.js";
import { TRUE, unknown, type Value } from "./value.js";

/** A path condition, which must hold for the current code to run: a chain of conditions, newest first. */
export interface Path {
  readonly test: Value;
  readonly holds: boolean;
  /** The code that makes the test. */
  readonly node: ts.Node;
  /** When the test was made, in steps of its run. */
  readonly time: number;
  readonly parent?: Path;
  readonly root?: Path;
  readonly depth: number;
}

/** How many conditions back, and how many tests deep, `decide` looks. Giving up only leaves a test undecided. */
const MAX_LOOKBACK = 200;
const MAX_PARTS = 32;

/** The tests that occur in any path. Most occur in none, so `decide` need not search for them. */
const assumed = new WeakSet<Value>();

/** Each run starts from its own unknown condition, so that other runs see its writes to shared state as conditional. */
export function startPath(node: ts.Node): Path {
  const test = unknown();
  assumed.add(test);
  return { test, holds: true, node, time: 0, parent: undefined, root: undefined, depth: 0 };
}

export function rootOf(path: Path): Path {
  return path.root ?? path;
}

/** The path on which `test` is truthy too. A conjunction adds each of its parts. */
export function assume(path: Path, test: Value, node: ts.Node, time: number): Path {
  const pending: [Value, boolean][] = [[test, true]];
  for (let next = pending.pop(), parts = 0; next; next = pending.pop()) {
    const [part, holds] = next;
    const split = ++parts < MAX_PARTS ? conjuncts(part, holds) : undefined;
    if (split) pending.push(...split.reverse());
    if (split || truthOf(part) !== undefined) continue;
    assumed.add(part);
    path = { test: part, holds, node, time, parent: path, root: rootOf(path), depth: path.depth + 1 };
  }
  return path;
}

function conjuncts(value: Value, holds: boolean): [Value, boolean][] | undefined {
  const inner = negated(value);
  if (inner) return [[inner, !holds]];
  if (value.type !== "choice") return undefined;
  const then = value.then === value.test || truthOf(value.then);
  const otherwise = truthOf(value.otherwise);
  const first = otherwise === !holds;
  if (!first && then !== !holds) return undefined;
  return [
    [value.test, first],
    [first ? value.then : value.otherwise, holds],
  ];
}

/** Whether `test` is truthy on this path, if that follows from it. */
export function decide(test: Value, path: Path, fuel = { parts: MAX_PARTS }): boolean | undefined {
  const known = truthOf(test);
  if (known !== undefined || fuel.parts-- <= 0) return known;
  const inner = negated(test);
  if (inner) {
    const truth = decide(inner, path, fuel);
    return truth === undefined ? undefined : !truth;
  }
  for (
    let link = assumed.has(test) ? path : undefined;
    link && path.depth - link.depth < MAX_LOOKBACK;
    link = link.parent
  ) {
    if (link.test === test) return link.holds;
  }
  if (test.type !== "choice") return undefined;
  const taken = decide(test.test, path, fuel);
  if (taken !== undefined) return decide(taken ? test.then : test.otherwise, path, fuel);
  const then = test.then === test.test || decide(test.then, path, fuel);
  return then === decide(test.otherwise, path, fuel) ? then : undefined;
}

/** The value without the outcomes that this path rules out. */
export function narrow(value: Value, path: Path): Value {
  while (value.type === "choice") {
    const taken = decide(value.test, path);
    if (taken === undefined) break;
    value = taken ? value.then : value.otherwise;
  }
  return value;
}

/** The conditions of `path` that `earlier` does not share, oldest first. */
export function linksSince(earlier: Path, path: Path): Path[] {
  const links: Path[] = [];
  let other: Path | undefined = earlier;
  for (let link: Path | undefined = path; link; link = link.parent) {
    while (other && other.depth > link.depth) other = other.parent;
    if (link === other) break;
    links.push(link);
  }
  return links.reverse();
}

export function conditionOf(links: readonly Path[]): Value {
  return links.reduceRight<Value>((rest, link) => and(link.holds ? link.test : not(link.test), rest), TRUE);
}
