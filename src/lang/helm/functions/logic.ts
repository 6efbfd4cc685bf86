import { broken } from "../errors.js";
import { Dict, isList, textOf, truthOf, typeOf, Unknown, chargedFor, type Value } from "../value.js";
import { asString, known, notKnown, type Argument, type Call, type Functions } from "./arguments.js";

export const LOGIC_FUNCTIONS: Functions = {
  not: ([value = null], { inputs }) => !inputs.isTrue(value),
  empty: ([value = null], { inputs }) => !inputs.isTrue(value),
  all: (values, { inputs }) => values.every((value) => inputs.isTrue(value)),
  any: (values, { inputs }) => values.some((value) => inputs.isTrue(value)),
  default: ([fallback = null, value = null]) => (isSet(value) ? value : fallback),
  coalesce: (values) => values.find(isSet) ?? null,

  ternary([yes = null, no = null, test = null], { inputs }) {
    inputs.noteTernary([yes, no]);
    return isSet(test) ? yes : no;
  },

  eq: equalsAny,
  ne: (args, call) => !equalsAny(args, call),
  lt: ([a, b]) => order(a, b) < 0,
  le: ([a, b]) => order(a, b) <= 0,
  gt: ([a, b]) => order(a, b) > 0,
  ge: ([a, b]) => order(a, b) >= 0,
  deepEqual: ([a = null, b = null], { budget }) => deepEqual(chargedFor(a, budget), b),

  typeOf: ([value]) => knownType(value),
  typeIs: ([type, value]) => asString(type) === knownType(value),
  typeIsLike: ([type, value]) => asString(type).replace(/^\*/, "") === knownType(value),
  kindOf: ([value]) => kindOf(value),
  kindIs: ([kind, value]) => asString(kind) === kindOf(value),
};

function isSet(value: Value): boolean {
  return truthOf(value) ?? notKnown();
}

/**
 * Go refuses to compare values of different types. Here they just differ, and numbers compare by
 * value, since whether a chart's number is a float depends on how the user gave it.
 */
function equalsAny(args: readonly Value[], { inputs }: Call): boolean {
  inputs.noteComparison(args);
  const [first = null, ...others] = args;
  return others.some((other) => scalarsEqual(first, other));
}

function scalarsEqual(a: Value, b: Value): boolean {
  // A text with an unknown part is at least not empty.
  if ((truthOf(a) === true && textOf(b) === "") || (truthOf(b) === true && textOf(a) === "")) return false;
  if (isNumber(a) && isNumber(b)) return order(a, b) === 0;
  return (textOf(known(a)) ?? a) === (textOf(known(b)) ?? b);
}

/** Pass `a` through `chargedFor` first, which bounds the recursion. */
export function deepEqual(a: Value, b: Value): boolean {
  if (isList(a) && isList(b)) return a.length === b.length && a.every((item, i) => deepEqual(item, b[i] ?? null));
  if (a instanceof Dict && b instanceof Dict) {
    return a.size === b.size && [...a].every(([key, item]) => b.has(key) && deepEqual(item, b.get(key) ?? null));
  }
  return scalarsEqual(a, b) && typeOf(a) === typeOf(b);
}

function order(a: Argument, b: Argument): number {
  const left = comparable(a);
  const right = comparable(b);
  if (isNumber(left) !== isNumber(right)) broken("a number is compared with a string");
  return left < right ? -1 : Number(left > right);
}

function comparable(value: Argument): number | bigint | string {
  return isNumber(value) ? value : asString(value);
}

function isNumber(value: Argument): value is number | bigint {
  return typeof value === "number" || typeof value === "bigint";
}

function knownType(value: Argument): string {
  return value instanceof Unknown ? notKnown() : typeOf(value ?? null);
}

function kindOf(value: Argument): string {
  if (value === null) return "invalid";
  if (isList(value)) return "slice";
  return value instanceof Dict ? "map" : knownType(value);
}
