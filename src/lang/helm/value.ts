import { UNKNOWN, type Budget, type Location } from "../../model/index.js";
import { checkDepth } from "./limits.js";
import { TracedText } from "./traced-text.js";

/** What a template computes with. As in Go, integers (`bigint`) differ from the floats that YAML yields. */
export type Value = null | boolean | bigint | number | string | TracedText | Unknown | Dict | readonly Value[];

export class Unknown {
  /**
   * @param name The expression that gave it. Equal names get equal assumptions, so `if X` and `if not X` never both hold.
   * @param isSet It is known not to be empty.
   */
  constructor(
    readonly name: string,
    readonly isSet = false,
  ) {}
}

/** Leads to a value from the top chart's values. */
export type ValuePath = readonly string[];

interface EntrySource {
  readonly at?: Location;
  readonly path?: ValuePath;
}

/** A key of `UNKNOWN` stands for any number of further entries. */
export class Dict extends Map<string, Value> {
  /** Where each entry was written, and which of the chart's values it is. */
  readonly sources = new Map<string, EntrySource>();
  /** Set if this is a part of the chart's values. */
  path?: ValuePath;

  static of(entries: Readonly<Record<string, Value>>): Dict {
    return new Dict().fill(Object.entries(entries));
  }

  fill(entries: Iterable<readonly [string, Value]>): this {
    for (const [key, value] of entries) this.set(key, value);
    return this;
  }

  put(key: string, value: Value, source: EntrySource | undefined): this {
    if (source) this.sources.set(key, source);
    else this.sources.delete(key);
    return this.set(key, value);
  }

  /** In the order in which Go visits and prints a map. */
  sorted(): [string, Value][] {
    return [...this].sort(([a], [b]) => (a < b ? -1 : 1));
  }
}

/** A Go value with methods, such as `.Files`. */
export class Struct extends Dict {
  readonly methods = new Map<string, (...args: Value[]) => Value>();
}

export function isList(value: Value | undefined): value is readonly Value[] {
  return Array.isArray(value);
}

/** The characters of a string value, or undefined for any other type. */
export function textOf(value: Value | undefined): string | undefined {
  if (typeof value === "string") return value;
  return value instanceof TracedText ? value.text : undefined;
}

/** Go's truth, or undefined if it can't be known. */
export function truthOf(value: Value): boolean | undefined {
  if (value instanceof Unknown) return value.isSet || undefined;
  const text = textOf(value);
  if (text !== undefined) return text === UNKNOWN ? undefined : text !== "";
  if (isList(value)) return value.length > 0;
  if (value instanceof Dict) return value.size > 0;
  return Boolean(value);
}

/** Charges the budget for visiting all of a value, and returns the value. Call it before any recursion: values can share parts, and hold themselves. */
export function chargedFor<T extends Value>(value: T, budget: Budget): T {
  charge(value, budget, 0);
  return value;
}

function charge(value: Value, budget: Budget, depth: number): void {
  checkDepth(depth);
  budget.spendOnText(1 + 2 * depth + (textOf(value)?.length ?? 0));
  if (value instanceof Dict) {
    for (const [key, item] of value) {
      budget.spendOnText(key.length);
      charge(item, budget, depth + 1);
    }
  } else if (isList(value)) {
    for (const item of value) charge(item, budget, depth + 1);
  }
}

export function deepCopy(value: Value): Value {
  if (isList(value)) return value.map(deepCopy);
  return value instanceof Dict && !(value instanceof Struct) ? copyDict(value) : value;
}

export function copyDict(dict: Dict): Dict {
  const copy = new Dict();
  copy.path = dict.path;
  for (const [key, value] of dict) copy.put(key, deepCopy(value), dict.sources.get(key));
  return copy;
}

/** Go's `%v`. */
export function print(value: Value): string {
  if (value === null) return "<nil>";
  if (typeof value === "number") return printFloat(value);
  if (typeof value !== "object") return String(value);
  if (value instanceof TracedText) return value.text;
  if (value instanceof Unknown) return UNKNOWN;
  if (isList(value)) return `[${value.map(print).join(" ")}]`;
  const printItself = value instanceof Struct ? value.methods.get("String") : undefined;
  if (printItself) return print(printItself());
  const entries = value.sorted().map(([key, item]) => `${key}:${print(item)}`);
  return `map[${entries.join(" ")}]`;
}

function printFloat(value: number): string {
  const size = Math.abs(value);
  if (size === 0 || (size >= 1e-4 && size < 1e6)) return String(value);
  return value.toExponential().replace(/e([+-])(\d)$/, "e$10$2");
}

/** Go's name for a value's type. */
export function typeOf(value: Value): string {
  if (value === null) return "<nil>";
  if (typeof value === "boolean") return "bool";
  if (typeof value === "bigint") return "int";
  if (typeof value === "number") return "float64";
  if (isList(value)) return "[]interface {}";
  return value instanceof Dict ? "map[string]interface {}" : "string";
}
