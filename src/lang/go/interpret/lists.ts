// Slices, and the elements of other collections.
import { elementOf } from "../index.js";
import type { Run } from "./run.js";
import { mapValue, union } from "./union.js";
import {
  ELEMENT,
  isCertain,
  ListValue,
  MAX_LIST_LENGTH,
  mayBeFunction,
  NO_ARGUMENTS,
  ObjectValue,
  onBranch,
  only,
  soleAtom,
  unknown,
  ZERO,
  type Alternative,
  type Atom,
  type Item,
  type Value,
} from "./values.js";

function isList({ atom }: Alternative): boolean {
  return atom instanceof ListValue;
}

/** The values in a list, or the value itself if it is no list. */
export function valuesIn(value: Value): Value[] {
  if (!value.some(isList)) return [value];
  const values = value.flatMap((each) =>
    each.atom instanceof ListValue ? each.atom.items.map((item) => item.value) : [[each]],
  );
  return [...new Set(values)];
}

/** Whether a value may be a function, or a list with one. */
export function holdsFunction(value: Value): boolean {
  return valuesIn(value).some(mayBeFunction);
}

/** The items of each list that a slice may be. One that is not known is a single item that stands for many. */
export function listsIn(slice: Item): (readonly Item[])[] {
  return slice.value.map(({ atom }) => itemsOf(atom, slice));
}

function itemsOf(atom: Atom, slice: Item): readonly Item[] {
  if (atom instanceof ListValue) return atom.items;
  return atom === ZERO
    ? []
    : [{ value: only(atom), at: slice.at, syntax: slice.syntax, isSpread: true, branch: slice.branch }];
}

/** The arguments of a call, with a final `...` spread out. An item that only some of its lists hold is optional. */
export function spreadItems(args: readonly Item[], isSpread: boolean): readonly Item[] {
  const last = isSpread ? args.at(-1) : undefined;
  if (!last) return args;
  const lists = listsIn(last);
  const items = new Map<Value, Item>();
  for (const list of lists) {
    for (const item of list) {
      const isInAll = lists.every((other) => other.some(({ value }) => value === item.value));
      if (!items.has(item.value)) items.set(item.value, isInAll ? item : onBranch(item, item.branch ?? list));
    }
  }
  return [...args.slice(0, -1), ...(lists.length === 1 ? lists.flat() : items.values())];
}

/** `append(slice, added...)`, where each of `added` is a slice too. */
export function concatenate(run: Run, [first, ...added]: readonly Item[]): Value {
  if (!first) return only(new ListValue([]));
  let result = mapValue(first.value, (atom) => only(new ListValue(itemsOf(atom, first))));
  for (const slice of added) {
    result = mapValue(result, (head) =>
      mapValue(slice.value, (tail) => listOf(run, [...itemsOf(head, first), ...itemsOf(tail, slice)])),
    );
  }
  return result;
}

/** A list of these items. Past a limit, one item stands for the rest. */
export function listOf(run: Run, items: readonly Item[]): Value {
  run.budget.spend(items.length >> 4);
  const firstCut = items[MAX_LIST_LENGTH];
  if (!firstCut) return only(new ListValue(items));
  const rest = { value: collectionOf(run, items.slice(MAX_LIST_LENGTH)), at: firstCut.at, isSpread: true };
  return only(new ListValue([...items.slice(0, MAX_LIST_LENGTH), rest]));
}

/** A slice that may hold any of these items, in any order. */
function collectionOf(run: Run, items: readonly Item[]): Value {
  const collection = new ObjectValue();
  collection.setField(ELEMENT, { initial: union(items.map((item) => elementAt(run, item))) });
  return only(collection);
}

/** `list[low:high]` */
export function sliceOf(run: Run, list: Value, low: Value | undefined, high: Value | undefined): Value {
  return mapValue(list, (atom) => {
    if (typeof atom === "string") return unknown();
    if (!(atom instanceof ListValue)) return only(atom);
    const start = low ? soleAtom(low) : 0;
    const end = high && soleAtom(high);
    const isExact =
      typeof start === "number" &&
      (!high || typeof end === "number") &&
      atom.items.slice(0, typeof end === "number" ? end : start).every(isCertain);
    if (!isExact) return collectionOf(run, atom.items);
    return only(new ListValue(atom.items.slice(start, typeof end === "number" ? end : undefined)));
  });
}

/** The value that a loop gets for an item. */
export function elementAt(run: Run, { value, isSpread }: Item): Value {
  return isSpread ? anyElementOf(run, value) : value;
}

/** Any one element of a slice or a map. */
export function anyElementOf(run: Run, collection: Value): Value {
  return mapValue(collection, (atom) => {
    if (atom instanceof ListValue && atom.items.length > 0)
      return union(atom.items.map((item) => elementAt(run, item)));
    if (!(atom instanceof ObjectValue)) return unknown();
    const { unresolved } = atom.origin;
    const element = unknown({ owner: atom, name: ELEMENT, type: () => elementOf(atom.type), unresolved });
    const known = atom.fields.get(ELEMENT);
    return known ? union([element, run.read(known)]) : element;
  });
}

export function lengthOf(atom: Atom): Value {
  if (atom === NO_ARGUMENTS) return only(0);
  if (atom instanceof ListValue) return unknown({ isSet: atom.items.some(isCertain) });
  if (atom instanceof ObjectValue) {
    const { parts, isSet, unresolved } = atom.origin;
    return unknown({ isSet: parts && isSet, unresolved });
  }
  return only(typeof atom === "string" ? atom.length : atom);
}
