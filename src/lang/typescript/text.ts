import { ts } from "ts-morph";
import { PastLimit } from "../../model/index.js";
import { choice, MAX_OUTCOMES, negated } from "./logic.js";
import { lastName } from "./syntax.js";
import { isOpaque, type Item, type Literal, literal, outcomesOf, type Value } from "./value.js";

const MAX_TEXT_LENGTH = 1_000_000;
const MAX_TEXT_PARTS = 10_000;
const MAX_EXPANSIONS = 256;

/** The string that these values make together, as in a template. Each literal part keeps where it was written. */
export function concat(values: readonly Value[]): Value {
  const parts = values.flatMap((value): readonly Value[] => {
    if (value.type === "list") return partsOf(join(value.items, ","));
    return value.type === "literal" && typeof value.value !== "string"
      ? [literal(String(value.value))]
      : partsOf(value);
  });
  const length = parts.reduce((sum, part) => sum + (part.type === "literal" ? String(part.value).length : 0), 0);
  if (length > MAX_TEXT_LENGTH || parts.length > MAX_TEXT_PARTS) throw new PastLimit("builds too long a string");

  const literals = parts.filter((part) => part.type === "literal");
  if (literals.length < parts.length) return { type: "text", parts };
  return literal(literals.map((part) => part.value).join(""), literals.find((part) => part.node)?.node);
}

function partsOf(value: Value): readonly Value[] {
  if (value.type === "text") return value.parts;
  return value.type === "literal" && value.value === "" ? [] : [value];
}

export function join(items: readonly Item[], separator: string): Value {
  return concat(
    items.map(({ value, when }, index) => {
      const part = concat([literal(index === 0 ? "" : separator), value]);
      return choice(when, part, literal(""));
    }),
  );
}

/** The start of a string, with the outcome of each test that led to it. */
interface Expansion {
  readonly text: string;
  readonly taken: ReadonlyMap<Value, boolean>;
}

/**
 * Every possible value of a string, with a placeholder for each part that is unknown or has too many values.
 * Parts that depend on the same test take the same arm.
 */
export function spellings(value: Value, hole: (part: Value) => string): string[] {
  let fuel = MAX_TEXT_PARTS;

  function append(starts: readonly Expansion[], part: Value): Expansion[] {
    const add = (end: string) => starts.map(({ text, taken }) => ({ text: text + end, taken }));
    if (part.type === "literal" || starts.length === 0) return add(part.type === "literal" ? String(part.value) : "");
    if (fuel-- <= 0) return add(hole(part));
    if (part.type === "text") return part.parts.reduce<Expansion[]>(append, [...starts]);
    if (part.type !== "choice") return add(hole(part));
    const all =
      part.outcomes > MAX_OUTCOMES
        ? outcomesOf(part).flatMap((outcome) => append(starts, outcome))
        : [
            ...append(consistentWith(starts, part.test, true), part.then),
            ...append(consistentWith(starts, part.test, false), part.otherwise),
          ];
    return all.length > MAX_EXPANSIONS ? add(hole(part)) : all;
  }
  return [...new Set(append([{ text: "", taken: new Map() }], value).map(({ text }) => text))];
}

/** The expansions in which the test can have this outcome. */
function consistentWith(starts: readonly Expansion[], test: Value, holds: boolean): Expansion[] {
  const inner = negated(test);
  if (inner) return consistentWith(starts, inner, !holds);
  return starts
    .filter(({ taken }) => taken.get(test) !== !holds)
    .map(({ text, taken }) => ({ text, taken: new Map(taken).set(test, holds) }));
}

/** An unknown value much as the source names it, for messages. */
export function nameOf(value: Value, depth = 0): string | undefined {
  if (value.type === "literal") return JSON.stringify(value.value) ?? "undefined";
  if (value.type === "struct" && value.class) return "this";
  if (depth > 4) return undefined;
  if (value.type === "choice") return outcomesOf(value).find(isOpaque)?.label;
  if (!isOpaque(value) || value.label) return isOpaque(value) ? value.label : undefined;
  if (value.type === "member") {
    const owner = nameOf(value.of, depth + 1);
    return owner ? `${owner}.${value.name}` : value.name;
  }
  if (value.type === "result" && ts.isCallExpression(value.node)) return `${lastName(value.node.expression) ?? ""}()`;
  if (value.type !== "operation" || value.operator !== "===") return undefined;
  const operands = value.operands.map((operand) => nameOf(operand, depth + 1));
  return operands.includes(undefined) ? undefined : operands.join(" === ");
}

/** The string literals that a value holds, in its parts, items, fields and outcomes. */
export function* stringsIn(values: readonly Value[]): Iterable<Literal & { readonly value: string }> {
  const seen = new Set(values);
  for (const value of seen) {
    if (value.type === "literal" && typeof value.value === "string") yield { ...value, value: value.value };
    else if (seen.size < MAX_TEXT_PARTS) for (const part of contentsOf(value)) seen.add(part);
  }
}

function contentsOf(value: Value): readonly Value[] {
  if (value.type === "text") return value.parts;
  if (value.type === "list") return value.items.map((item) => item.value);
  if (value.type === "struct" && !value.class) return [...value.slots.values()].map((slot) => slot.value);
  return value.type === "choice" ? [value.then, value.otherwise] : [];
}
