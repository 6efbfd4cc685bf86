// Combines values, and keeps the number of their alternatives small.
import { ALL_SCENARIOS, remember, type Provenance } from "../../../model/index.js";
import {
  alternativeOf,
  FunctionValue,
  isNonZero,
  ListValue,
  MAX_LIST_LENGTH,
  ObjectValue,
  onBranch,
  unresolvedIn,
  within,
  withProvenance,
  type Alternative,
  type Atom,
  type Item,
  type Value,
} from "./values.js";

const MAX_ALTERNATIVES = 12;
/** Each function that is kept can still be followed, so more of them are. */
const MAX_FUNCTIONS = 64;

/** A value that may be any of these. */
export function union(values: readonly Value[]): Value {
  if (values.length === 1 && values[0]) return values[0];
  const distinct = distinctAlternatives(values);
  const lists = distinct.reduce((count, { atom }) => count + Number(atom instanceof ListValue), 0);
  const alternatives = lists > 1 ? foldExtendedLists(distinct) : distinct;
  return alternatives.length > MAX_ALTERNATIVES ? widen(alternatives) : alternatives;
}

/** Up to this many, a search is faster than a map. */
const MAX_SEARCHED = 16;

function distinctAlternatives(values: readonly Value[]): Alternative[] {
  const distinct: Alternative[] = [];
  const count = values.reduce((sum, value) => sum + value.length, 0);
  const positions = count > MAX_SEARCHED ? new Map<Atom, number>() : undefined;
  const add = (each: Alternative) => {
    const position = positions ? (positions.get(each.atom) ?? -1) : positionOf(each.atom, distinct);
    const known = position === -1 ? undefined : distinct[position];
    if (known) distinct[position] = either(known, each, each.atom);
    else {
      positions?.set(each.atom, distinct.length);
      distinct.push(each);
    }
  };
  // Most exits of a function leave a variable as the one before did.
  values.forEach((value, index) => (index === 0 || value !== values[index - 1]) && value.forEach(add));
  return distinct;
}

function positionOf(atom: Atom, alternatives: readonly Alternative[]): number {
  let position = alternatives.length - 1;
  while (position >= 0 && alternatives[position]?.atom !== atom) position--;
  return position;
}

/** Applies a function to each thing that a value may be. */
export function mapValue(value: Value, change: (atom: Atom, alternative: Alternative) => Value): Value {
  const sole = value.length === 1 ? value[0] : undefined;
  if (sole?.scenarios === ALL_SCENARIOS) return change(sole.atom, sole);
  return union(
    value.map((source) => {
      const { atom, scenarios, provenance } = source;
      const changed = within(change(atom, source), scenarios);
      return provenance ? changed.map((each) => withProvenance(each, each.provenance ?? provenance)) : changed;
    }),
  );
}

function either(a: Alternative, b: Alternative, atom: Atom): Alternative {
  if (a === b && a.atom === atom) return a;
  return alternativeOf(atom, a.scenarios | b.scenarios, a.at, a.isSet && b.isSet, anyOf(a.provenance, b.provenance));
}

/** Where either of two lists of provenances holds. An absent one holds everywhere. */
export function anyOf(
  a: readonly Provenance[] | undefined,
  b: readonly Provenance[] | undefined,
): readonly Provenance[] | undefined {
  return a === b ? a : a && b && [...new Set([...a, ...b])];
}

/** After `if x { args = append(args, y) }` there is one list with an optional item, and not two lists. */
function foldExtendedLists(alternatives: readonly Alternative[]): Alternative[] {
  const kept: Alternative[] = [];
  for (const each of alternatives) {
    const { atom, scenarios } = each;
    const index = kept.findIndex((other) => other.scenarios === scenarios && isExtension(other.atom, atom));
    const other = kept[index];
    if (other) kept[index] = foldLists(other, each);
    else kept.push(each);
  }
  return kept;
}

/** Whether both are lists, and one is the other with items put in at one place. */
function isExtension(a: Atom, b: Atom): boolean {
  if (!(a instanceof ListValue && b instanceof ListValue)) return false;
  const { start, end } = sharedEnds(a.items, b.items);
  return start + end === Math.min(a.items.length, b.items.length);
}

function foldLists(a: Alternative, b: Alternative): Alternative {
  const itemsOf = ({ atom }: Alternative) => (atom instanceof ListValue ? atom.items : []);
  const { prefix, onlyInFirst, onlyInSecond, suffix } = align(itemsOf(a), itemsOf(b));
  const optional = (items: readonly Item[]) => items.map((item) => (item.branch ? item : onBranch(item, items)));
  const items = [...prefix, ...optional(onlyInFirst), ...optional(onlyInSecond), ...suffix];
  // Each fold may double a list, so past the limit it becomes one of which nothing is known.
  const isKept = items.length <= MAX_LIST_LENGTH && a.atom instanceof ListValue;
  return either(a, b, isKept ? new ListValue(items) : new ObjectValue());
}

function isSame(a: Item | undefined, b: Item | undefined): boolean {
  return a?.value === b?.value && a?.syntax === b?.syntax;
}

/** How many items two lists share at each end. */
function sharedEnds(first: readonly Item[], second: readonly Item[]): { start: number; end: number } {
  const shortest = Math.min(first.length, second.length);
  let start = 0;
  while (start < shortest && isSame(first[start], second[start])) start++;
  let end = 0;
  while (start + end < shortest && isSame(first[first.length - 1 - end], second[second.length - 1 - end])) end++;
  return { start, end };
}

/** Splits two lists into what they share at both ends, and what lies between. */
function align(first: readonly Item[], second: readonly Item[]) {
  const { start, end } = sharedEnds(first, second);
  // An item that is optional in either list stays so.
  const shared = (item: Item, other: Item | undefined) => (other?.branch ? other : item);
  return {
    prefix: first.slice(0, start).map((item, index) => shared(item, second[index])),
    onlyInFirst: first.slice(start, first.length - end),
    onlyInSecond: second.slice(start, second.length - end),
    suffix: first.slice(first.length - end).map((item, index) => shared(item, second.at(index - end))),
  };
}

/** Replaces the largest groups of like alternatives by one each. What tells scenarios or zero apart survives. */
function widen(alternatives: readonly Alternative[]): Value {
  const groups = new Map<string, Alternative[]>();
  for (const each of alternatives) {
    const { atom, scenarios } = each;
    const sort = atom instanceof ListValue ? "list" : atom instanceof FunctionValue ? "function" : isNonZero(each);
    remember(groups, `${scenarios} ${sort}`, () => []).push(each);
  }
  let count = alternatives.length;
  return [...groups.values()]
    .sort((a, b) => b.length - a.length)
    .flatMap((group) => {
      const [first] = group;
      const isKept = first?.atom instanceof FunctionValue && group.length <= MAX_FUNCTIONS;
      if (!first || isKept || count <= MAX_ALTERNATIVES || group.length === 1) return group;
      count -= group.length - 1;
      if (first.atom instanceof ListValue) return group.reduce(foldLists);
      const isSet = isNonZero(first);
      const atom = isSet === false ? first.atom : new ObjectValue({ isSet, unresolved: unresolvedIn(group) });
      return group.reduce((a, b) => either(a, b, atom));
    });
}
