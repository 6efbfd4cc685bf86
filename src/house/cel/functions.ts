// CEL's operators and functions. The library computes them; this file keeps unknowns out of it and counts the cost.
import { celEnv, celList, celMap, isCelError, isCelList, isCelMap, type CelValue } from "@bufbuild/cel";
import { strings } from "@bufbuild/cel/ext";
import type { Budget } from "../../model/index.js";
import { fieldOf, gapIn, isFields, isList, Unknown, type Key, type Value } from "../value.js";

export const FUNCTIONS = celEnv({ funcs: strings }).funcs;

/** CEL's error value. */
export class Failure {
  /** @param absentField Set if the cause is a field or an item that is not there. */
  constructor(
    readonly cause: string,
    readonly absentField?: string,
  ) {}
}

export type Result = Value | Failure;

/** Compiling a regular expression, a number format or a time zone takes as long as this many plain steps. */
const STEPS_TO_COMPILE = 100;

/** None of the operands is itself unknown, but a part of one may be. A method's first operand is its target. */
export function callFunction(name: string, isMethod: boolean, operands: readonly Value[], budget: Budget): Result {
  return onCollections(name, operands, budget) ?? inLibrary(name, isMethod, operands, budget);
}

/** These can answer without knowing every part of a collection. */
function onCollections(name: string, [left, right]: readonly Value[], budget: Budget): Result | undefined {
  if (name === "size" && (isList(left) || isFields(left))) {
    if (isList(left)) budget.spendOnText(left.length);
    return gapIn(left) ?? BigInt(isList(left) ? left.length : left.size);
  }
  if (name === "_+_" && isList(left) && isList(right)) {
    budget.spendOnText(left.length + right.length);
    return left.concat(right);
  }
  if (name === "@in" && isKey(left) && isFields(right)) return hasField(fieldOf(right, left));
  if (name === "@in" && left !== undefined && isList(right)) {
    let doubt: Result | undefined;
    for (const item of right) {
      const isEqual = inLibrary("_==_", false, [left, item], budget);
      if (isEqual === true) return true;
      if (isEqual !== false) doubt ??= isEqual;
    }
    return doubt ?? false;
  }
  return undefined;
}

/** An unknown value may turn out to be null, which to Kubernetes is no field at all. */
export function hasField(field: Value | undefined): boolean | Unknown {
  return field instanceof Unknown ? field : field !== undefined;
}

export function isKey(value: unknown): value is Key {
  return typeof value === "string" || typeof value === "bigint" || typeof value === "boolean";
}

function inLibrary(name: string, isMethod: boolean, operands: readonly Value[], budget: Budget): Result {
  const converted = allToCel(operands, budget);
  if (converted instanceof Unknown) return converted;
  budget.spend(extraCostOf(name, operands));

  const target = isMethod ? converted.shift() : undefined;
  const result = FUNCTIONS.find(name)?.call(0, target, converted);
  if (result === undefined) return new Failure(`${spellingOf(name)} can't take ${operands.map(typeOf).join(" and ")}`);
  if (!isCelError(result)) return fromCel(result, budget);
  budget.spend(STEPS_TO_COMPILE);
  return new Failure(result.message.slice(0, 200));
}

/** Most functions cost in proportion to their operands, which converting them has paid for. These can cost more. */
function extraCostOf(name: string, operands: readonly Value[]): number {
  const [first = 0, second = 0, third = 0] = operands.map((each) =>
    typeof each === "string" || isList(each) ? each.length : 0,
  );
  switch (name) {
    case "matches":
      return (STEPS_TO_COMPILE + first / 8) * (1 + sizeOfPattern(operands[1]) / 16);
    case "replace":
      // Each replacement copies the whole text, and there may be one at each character.
      return (first * (first * (third + 1))) / (4096 * Math.max(second, 1) ** 2) + first / 4;
    case "contains":
    case "indexOf":
    case "lastIndexOf":
    case "split":
      return (first * second) / 1024;
    case "join":
      return (first * second) / 32;
    case "format":
      return STEPS_TO_COMPILE * second;
    default:
      return name.startsWith("get") && second > 0 ? 10 * STEPS_TO_COMPILE : 0;
  }
}

/** RE2 writes out a counted repeat, such as `[a-f]{64}`, and allows no part more than 1000 copies. */
function sizeOfPattern(pattern: Value | undefined): number {
  if (typeof pattern !== "string") return 0;
  const counts = [...pattern.matchAll(/(\d{1,4}),?\}/g)].map(([, count]) => Math.max(Number(count), 1));
  const copies = counts.reduce((product, count) => Math.min(product * count, 1000), 1);
  return pattern.length * (1 + copies / 8);
}

function allToCel(values: readonly Value[], budget: Budget): CelValue[] | Unknown {
  const converted: CelValue[] = [];
  for (const value of values) {
    const each = toCel(value, budget);
    if (each instanceof Unknown) return each;
    converted.push(each);
  }
  return converted;
}

function toCel(value: Value, budget: Budget): CelValue | Unknown {
  budget.spendOnText(typeof value === "string" || value instanceof Uint8Array ? value.length : 0);
  if (isList(value)) {
    const items = allToCel(value, budget);
    return items instanceof Unknown ? items : celList(items);
  }
  if (!isFields(value)) return value;
  const fields = new Map<Key, CelValue>();
  for (const key of value.keys()) {
    const field = toCel(fieldOf(value, key) ?? null, budget);
    if (field instanceof Unknown) return field;
    fields.set(key, field);
  }
  return celMap(fields);
}

function fromCel(value: CelValue, budget: Budget): Value {
  budget.spend();
  if (isCelList(value)) return [...value].map((item) => fromCel(item, budget));
  if (!isCelMap(value)) return value;
  return new Map([...value].map(([key, field]) => [isKey(key) ? key : key.value, fromCel(field, budget)]));
}

/** `_==_` is written `==`. */
export function spellingOf(name: string): string {
  return /^[a-z]/.test(name) ? `${name}()` : name.replace(/[_@]/g, "");
}

const TYPE_NAMES: Readonly<Record<string, string>> = {
  string: "string",
  bigint: "int",
  number: "double",
  boolean: "bool",
};

export function typeOf(value: Value): string {
  if (value === null) return "null";
  if (isList(value)) return "list";
  return isFields(value) ? "map" : (TYPE_NAMES[typeof value] ?? "another type");
}
