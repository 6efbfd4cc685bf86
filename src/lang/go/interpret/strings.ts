// Strings that are put together from known and unknown parts.
import { ALL_SCENARIOS, type Location } from "../../../model/index.js";
import type { Run } from "./run.js";
import { mapValue } from "./union.js";
import { throughUnresolved } from "./unresolved.js";
import { alternativeOf, ObjectValue, only, stringIn, type Atom, type Hole, type Value } from "./values.js";

const MAX_STRING_LENGTH = 64 * 1024;
const MAX_PARTS = 200;

export function stringAt(text: string, at: Location): Value {
  return [alternativeOf(text, ALL_SCENARIOS, at)];
}

/** What a string is made of, as far as that is known. */
export function partsOf(atom: Atom, { syntax }: Pick<Hole, "syntax"> = {}): readonly (string | Hole)[] {
  if (typeof atom === "string" || typeof atom === "number" || typeof atom === "boolean") return [String(atom)];
  return (atom instanceof ObjectValue && atom.origin.parts) || [{ value: only(atom), syntax }];
}

/** The pieces one after the other, for each thing that they may be. */
export function joinStrings(run: Run, pieces: readonly (string | Hole)[], at: Location): Value {
  let result = stringAt("", at);
  for (const piece of pieces) {
    const hole = typeof piece === "string" ? { value: only(piece) } : piece;
    const unresolved = throughUnresolved(run, "a string", hole.value);
    result = mapValue(result, (head) =>
      mapValue(hole.value, (tail) => {
        const parts = mergeTexts([...partsOf(head), ...partsOf(tail, hole)]);
        const length = parts.reduce((sum, part) => sum + (typeof part === "string" ? part.length : 0), 0);
        run.budget.spendOnText(length);
        const isTooLong = length > MAX_STRING_LENGTH || parts.length > MAX_PARTS;
        if (!isTooLong && parts.every((part) => typeof part === "string")) return stringAt(parts.join(""), at);
        const inherited = head instanceof ObjectValue ? head.origin.unresolved : undefined;
        const origin = { parts: isTooLong ? undefined : parts, isSet: length > 0, unresolved: inherited ?? unresolved };
        return [alternativeOf(new ObjectValue(origin), ALL_SCENARIOS, at)];
      }),
    );
  }
  return result;
}

function mergeTexts(parts: readonly (string | Hole)[]): (string | Hole)[] {
  const merged: (string | Hole)[] = [];
  for (const part of parts) {
    const previous = merged.at(-1);
    if (typeof part === "string" && typeof previous === "string") merged[merged.length - 1] = previous + part;
    else if (part !== "") merged.push(part);
  }
  return merged;
}

/** `fmt.Sprintf`. Undefined if the format is not known. */
export function format(run: Run, [template, ...args]: readonly Hole[], at: Location): Value | undefined {
  const text = stringIn(template?.value);
  if (text === undefined) return undefined;
  const pieces = text.split(/(%%|%[^a-zA-Z%]*[a-zA-Z])/).map((piece, index): string | Hole => {
    if (index % 2 === 0) return piece;
    if (piece === "%%") return "%";
    const arg = args.shift();
    if (arg && /^%[svdt]$/.test(piece)) return arg;
    const unresolved = arg && throughUnresolved(run, "a string", arg.value);
    return { value: only(new ObjectValue({ unresolved })), syntax: arg?.syntax };
  });
  return joinStrings(run, pieces, at);
}
