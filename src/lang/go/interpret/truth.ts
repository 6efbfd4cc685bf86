import { ALL_SCENARIOS, type Provenance, type Scenarios } from "../../../model/index.js";
import { anyOf } from "./union.js";
import {
  alternativeOf,
  isNonZero,
  NON_ZERO,
  ObjectValue,
  unresolvedIn,
  ZERO,
  type Alternative,
  type UnresolvedTest,
  type Value,
} from "./values.js";

/** The scenarios in which a condition may hold, and those in which it may fail. */
export interface Truth {
  readonly yes: Scenarios;
  readonly no: Scenarios;
  readonly unresolved?: UnresolvedTest;
  /** If present, it can hold (or fail) only on paths where one of these does. */
  readonly yesIf?: readonly Provenance[];
  readonly noIf?: readonly Provenance[];
}

export const EITHER: Truth = { yes: ALL_SCENARIOS, no: ALL_SCENARIOS };

/** Whether the value is true, or more generally not zero. */
export function truthOf(value: Value): Truth {
  return test(value, isNonZero);
}

/** Asks a question of each thing that a value may be. `undefined` means that it could go either way. */
export function test(value: Value, holds: (alternative: Alternative) => boolean | undefined): Truth {
  const answers = new Answers();
  value.forEach((each) => answers.add(holds(each), each.scenarios, each.provenance));
  return answers.truth(unresolvedIn(value));
}

export function compare(
  left: Value,
  right: Value,
  holds: (a: Alternative, b: Alternative) => boolean | undefined,
): Truth {
  const answers = new Answers();
  left.forEach((a) =>
    right.forEach((b) => answers.add(holds(a, b), a.scenarios & b.scenarios, a.provenance ?? b.provenance)),
  );
  return answers.truth(unresolvedIn(left) ?? unresolvedIn(right));
}

class Answers {
  #yes: Scenarios = 0;
  #no: Scenarios = 0;
  #yesIf?: readonly Provenance[];
  #noIf?: readonly Provenance[];

  add(answer: boolean | undefined, scenarios: Scenarios, provenance: readonly Provenance[] | undefined): void {
    if (!scenarios) return;
    if (answer !== false) {
      this.#yesIf = this.#yes ? anyOf(this.#yesIf, provenance) : provenance;
      this.#yes |= scenarios;
    }
    if (answer !== true) {
      this.#noIf = this.#no ? anyOf(this.#noIf, provenance) : provenance;
      this.#no |= scenarios;
    }
  }

  /** A scenario that got no answer could go either way. */
  truth(unresolved: UnresolvedTest | undefined): Truth {
    const unanswered = ~(this.#yes | this.#no);
    return { yes: this.#yes | unanswered, no: this.#no | unanswered, unresolved, yesIf: this.#yesIf, noIf: this.#noIf };
  }
}

export function not({ yes, no, unresolved, yesIf, noIf }: Truth): Truth {
  return { yes: no, no: yes, unresolved, yesIf: noIf, noIf: yesIf };
}

export function or(left: Truth, right: Truth): Truth {
  return {
    yes: left.yes | (left.no & right.yes),
    no: left.no & right.no,
    unresolved: left.unresolved ?? right.unresolved,
    yesIf: anyOf(left.yesIf, right.yesIf),
    noIf: left.noIf ?? right.noIf,
  };
}

export function valueOf({ yes, no, unresolved, yesIf, noIf }: Truth): Value {
  const value: Alternative[] = [];
  if (yes) value.push(alternativeOf(true, yes, undefined, undefined, yesIf));
  if (no) value.push(alternativeOf(false, no, undefined, undefined, noIf));
  if (unresolved && yes & no) value.push(alternativeOf(new ObjectValue({ unresolved }), yes & no));
  return value;
}

export function areEqual(a: Alternative, b: Alternative): boolean | undefined {
  if (a.atom === b.atom) return true;
  const aIsSet = isNonZero(a);
  const bIsSet = isNonZero(b);
  if (aIsSet === false || bIsSet === false) {
    return aIsSet === undefined || bIsSet === undefined ? undefined : aIsSet === bIsSet;
  }
  if (a.atom === NON_ZERO || b.atom === NON_ZERO) {
    const other = a.atom === NON_ZERO ? b.atom : a.atom;
    return typeof other === "object" ? undefined : other !== "false";
  }
  // Two constants whose values we don't know may be equal, whatever their names.
  return typeof a.atom === "object" || typeof b.atom === "object" ? undefined : false;
}

export function isGreater(a: Alternative, b: Alternative): boolean | undefined {
  const left = a.atom === ZERO ? 0 : a.atom;
  const right = b.atom === ZERO ? 0 : b.atom;
  if (typeof left === "number" && typeof right === "number") return left > right;
  // Lengths and durations are not negative.
  if (isNonZero(a) === false) return false;
  return isNonZero(b) === false ? isNonZero(a) : undefined;
}
