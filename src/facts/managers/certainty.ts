// Which steps of start-up lie on every path to a running manager. It is one pass, as for dominators.
import { remember, type Premise, type Provenance, type Step } from "../../model/index.js";

/** The marks that every path to some place has passed, a bit each. Undefined if no path gets there. */
type Passed = bigint | undefined;

export type Mark = object | string;

export interface Question {
  readonly steps: readonly Step[];
  /** What is asked about, each with the steps that do it. Both sides of an `if` may set up the same controller. */
  readonly marked: ReadonlyMap<Mark, readonly Step[]>;
  /** Where start-up is over. One that leads to another, as a manager for bootstrapping does, is no end. */
  readonly ends: readonly Step[];
  /** For a provenance that stands for an outside choice, whether it can hold. Undefined for any other. */
  readonly canHold: (provenance: Provenance) => boolean | undefined;
}

export interface Answer {
  readonly isOnSomePath: (step: Step) => boolean;
  readonly holdsOnSomePath: (premise: Premise) => boolean;
  /** Empty if no path gets to an end. */
  readonly onEveryPath: ReadonlySet<Mark>;
}

export function answer({ steps, marked, ends, canHold }: Question): Answer {
  const marks = [...marked.keys()].map((mark, position) => ({ mark, bit: 1n << BigInt(position) }));
  const bits = new Map<Step, bigint>();
  for (const { mark, bit } of marks) {
    for (const step of marked.get(mark) ?? []) bits.set(step, (bits.get(step) ?? 0n) | bit);
  }
  const passed = new Map<Step, Passed>(steps.slice(0, 1).map((first) => [first, 0n]));
  const implied = new Map<Provenance, Passed>();

  /** A test of `err == nil` proves that the path took one of the ways which give nil. */
  const impliedBy = (provenances: readonly Provenance[] | undefined): Passed =>
    provenances
      ? provenances.map((each) => remember(implied, each, () => impliedByOne(each))).reduce(either, undefined)
      : 0n;
  const impliedByOne = (provenance: Provenance): Passed => {
    const isPossible = canHold(provenance);
    if (isPossible !== undefined) return isPossible ? 0n : undefined;
    // By index, since a reused call's premise has the steps of an earlier run of the same start-up.
    return provenance.entries
      .map(({ from, given }) => both(passed.get(steps[from.index] ?? from), impliedBy(given)))
      .reduce(either, undefined);
  };

  for (const step of steps) {
    const before = passed.get(step);
    const here = before === undefined ? undefined : both(before | (bits.get(step) ?? 0n), impliedBy(step.requires));
    passed.set(step, here);
    for (const next of step.next) passed.set(next, either(passed.get(next), here));
  }
  const always =
    lastOf(ends, steps)
      .map((end) => passed.get(end))
      .reduce(either, undefined) ?? 0n;
  return {
    isOnSomePath: (step) => passed.get(step) !== undefined,
    holdsOnSomePath: (premise) => impliedBy(premise) !== undefined,
    onEveryPath: new Set(marks.flatMap(({ mark, bit }) => (always & bit ? [mark] : []))),
  };
}

function either(a: Passed, b: Passed): Passed {
  return a === undefined || b === undefined ? (a ?? b) : a & b;
}

function both(a: Passed, b: Passed): Passed {
  return a === undefined || b === undefined ? undefined : a | b;
}

function lastOf(ends: readonly Step[], steps: readonly Step[]): readonly Step[] {
  if (ends.length < 2) return ends;
  const leadToAnEnd = new Set<Step>();
  for (const step of steps.toReversed()) {
    if (step.next.some((next) => ends.includes(next) || leadToAnEnd.has(next))) leadToAnEnd.add(step);
  }
  return ends.filter((end) => !leadToAnEnd.has(end));
}
