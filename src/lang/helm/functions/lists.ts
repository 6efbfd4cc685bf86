import { broken } from "../errors.js";
import { Dict, isList, textOf, truthOf, typeOf, Unknown, chargedFor, type Value } from "../value.js";
import { asCount, asList, asString, known, notKnown, printed } from "./arguments.js";
import type { Argument, Call, Functions } from "./arguments.js";
import { deepEqual } from "./logic.js";

export const LIST_FUNCTIONS: Functions = {
  list: (items) => items,
  tuple: (items) => items,
  first: ([list]) => asList(list)[0] ?? null,
  last: ([list]) => asList(list).at(-1) ?? null,
  rest: ([list]) => asList(list).slice(1),
  initial: ([list]) => asList(list).slice(0, -1),
  reverse: ([list]) => asList(list).toReversed(),
  append: ([list, item = null]) => [...asList(list), item],
  push: ([list, item = null]) => [...asList(list), item],
  prepend: ([list, item = null]) => [item, ...asList(list)],
  concat: (lists) => lists.flatMap(asList),
  compact: ([list]) => asList(list).filter((item) => truthOf(item) ?? notKnown()),
  without: ([list, ...unwanted], call) => asList(list).filter((item) => !holds(unwanted, item, call)),
  toStrings: ([list], call) => strings(list, call),
  sortAlpha: ([list], call) => strings(list, call).map(asString).sort(),

  join([separator, list], call) {
    const glue = asString(separator);
    const items = strings(list, call);
    call.budget.spendOnText(glue.length * items.length);
    return items.join(glue);
  },

  uniq([list], call) {
    const kept: Value[] = [];
    for (const item of asList(list)) if (!holds(kept, item, call)) kept.push(item);
    return kept;
  },

  has([item = null, list], call) {
    if (list === null) return false;
    call.inputs.noteComparison([item, ...asList(list)]);
    return holds(asList(list), item, call);
  },

  slice([whole, start = 0n, end]) {
    const items = isList(whole) ? whole : asString(whole);
    return items.slice(asCount(start), end === undefined ? undefined : asCount(end));
  },

  len([value]) {
    if (value instanceof Dict) return BigInt(value.size);
    return BigInt(isList(value) ? value.length : Buffer.byteLength(asString(value)));
  },

  index: ([start = null, ...keys], call) => keys.reduce((value, key) => indexOnce(value, key, call), start),
};

function holds(list: readonly Value[], item: Value, { budget }: Call): boolean {
  return list.some((other) => deepEqual(chargedFor(item, budget), other));
}

function strings(value: Argument, call: Call): string[] {
  if (value instanceof Unknown) notKnown();
  return (isList(value) ? value : [value]).filter((item) => item !== null).map((item) => printed(item, call));
}

function indexOnce(value: Value, key: Value, { inputs }: Call): Value {
  if (value instanceof Dict) return inputs.read(value, asString(key));
  if (!isList(value)) return textOf(known(value)) ? notKnown() : broken(`index of ${typeOf(value)}`);
  const item = value[asCount(key)];
  return item === undefined ? broken("index out of range") : item;
}
