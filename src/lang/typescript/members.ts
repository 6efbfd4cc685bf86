import type { ts } from "ts-morph";
import { PastLimit } from "../../model/index.js";
import { declaredMember } from "./annotations.js";
import { isFieldAssigned } from "./mutations.js";
import { instanceMember, staticMember } from "./classes.js";
import { dependingOn, recordStore } from "./dependencies.js";
import { and, choice, isAbsent, mapOutcomes, MAX_OUTCOMES, not } from "./logic.js";
import { decide, narrow, rootOf } from "./path.js";
import { type Run } from "./run.js";
import { invalidate, readSlot } from "./scope.js";
import {
  type Class,
  exactItems,
  isOpaque,
  type Item,
  type List,
  literal,
  opaqueMember,
  operation,
  outcomesOf,
  type Struct,
  TRUE,
  UNDEFINED,
  unknown,
  type Value,
} from "./value.js";

const MAX_ITEMS = 100_000;

export function structOf(run: Run, instanceOf?: Class): Struct {
  return { type: "struct", slots: new Map(), born: run.path, class: instanceOf };
}

export function member(owner: Value, name: string, run: Run): Value {
  return mapOutcomes(narrow(owner, run.path), (value) => {
    run.spend();
    switch (value.type) {
      case "struct":
        return structMember(value, name, run);
      case "class":
        return staticMember(value, name, run);
      case "namespace":
        return value.module.exported(name, run) ?? opaqueMember(value, name);
      case "list":
        return listMember(value, name);
      case "literal":
        return value.value === undefined || value.value === null ? UNDEFINED : opaqueMember(value, name);
      case "import":
        // A default import, a namespace import and `require` all give the same library.
        return name === "default" ? value : opaqueMember(value, name);
      default:
        return isOpaque(value) ? declaredMember(value, name, run) : opaqueMember(value, name);
    }
  });
}

/** `owner[key]`. */
export function memberAt(owner: Value, key: Value, run: Run): Value {
  return mapOutcomes(key, (name) => {
    if (name.type === "literal") return member(owner, String(name.value), run);
    // `handlers[key]` with an unknown key may be any function in the table.
    const table = owner.type === "struct" && !owner.class ? [...owner.slots] : [];
    const functions = table.filter(([, { value }]) => value.type === "closure").slice(0, MAX_OUTCOMES - 1);
    return functions.reduce<Value>(
      (rest, [label, { value }]) => choice(operation("===", name, literal(label)), value, rest),
      operation("[]", owner, name),
    );
  });
}

/** `key in owner`. A field that is set to `undefined` counts as absent. */
export function hasMember(owner: Value, key: Value, run: Run): Value {
  return not(isAbsent(memberAt(owner, key, run)));
}

function structMember(struct: Struct, name: string, run: Run): Value {
  const slot = struct.slots.get(name);
  if (slot) return readSlot(slot, name, run);
  if (struct.class) return instanceMember(struct.class, struct, name, run);
  if (struct.rest) return member(struct.rest, name, run);
  const maySetLater = rootOf(struct.born) !== rootOf(run.path) && isFieldAssigned(name, run.program.scan);
  return maySetLater || name in Object.prototype ? opaqueMember(struct, name) : UNDEFINED;
}

function listMember(list: List, name: string): Value {
  if (name === "length") return exactItems(list) ? literal(list.items.length) : dependingOn(list.items);
  if (!/^\d+$/.test(name)) return opaqueMember(list, name);
  const start = exactItems({ ...list, items: list.items.slice(0, Number(name) + 1) });
  return start ? (start[Number(name)] ?? UNDEFINED) : dependingOn(list.items);
}

/** `owner[key] = value`, where `when` holds: by default, on the current path. */
export function setMember(owner: Value, key: Value, value: Value, node: ts.Node, run: Run, when?: Value): void {
  for (const outcome of outcomesOf(narrow(owner, run.path))) {
    run.spend();
    const target = outcome.type === "class" ? outcome.statics : outcome;
    if (target.type !== "struct" || key.type !== "literal") {
      invalidate(target);
      if (target.type === "struct") recordStore(target.rest, [value], run.path);
      continue;
    }
    const name = String(key.value);
    const slot = target.slots.get(name);
    const condition = when ?? run.conditionSince(target.born);
    const before = slot?.value ?? (condition === TRUE || !target.class ? UNDEFINED : unknown());
    target.slots.set(name, { value: choice(condition, value, before), node, assignedOn: run.path });
  }
}

/** `{ ...source }` and `Object.assign`. */
export function spreadInto(target: Struct, source: Value, node: ts.Node, run: Run, when: Value = TRUE): void {
  run.spend(target.slots.size);
  if (source.type === "choice" && source.outcomes <= MAX_OUTCOMES) {
    spreadInto(target, source.then, node, run, and(when, source.test));
    spreadInto(target, source.otherwise, node, run, and(when, not(source.test)));
  } else if (source.type === "struct") {
    if (source.rest) spreadInto(target, source.rest, node, run, when);
    for (const [name, slot] of source.slots) {
      const value = readSlot(slot, name, run);
      // A conditional field overrides the earlier value only where it is present.
      const present = value.type === "choice" && target.slots.has(name) ? not(isAbsent(value)) : TRUE;
      setMember(target, literal(name), value, slot.node, run, and(when, present));
    }
  } else if (source.type !== "literal") {
    for (const [name, slot] of target.slots) {
      slot.value = choice(operation(OVERRIDES, source, literal(name)), opaqueMember(source, name), slot.value);
    }
    target.rest = target.rest ? choice(unknown(), source, target.rest) : source;
  }
}

/** The operator of the test whether an unknown that was spread over a field has that field too. */
export const OVERRIDES = "overrides";

/** What spreading a value into a list adds. */
export function itemsOf(value: Value, run: Run): Item[] {
  const items = mergedItems(narrow(value, run.path), run).flatMap((item) => {
    const isPresent = decide(item.when, run.path);
    if (isPresent === undefined || item.when === TRUE) return [item];
    return isPresent ? [{ ...item, when: TRUE }] : [];
  });
  run.spend(items.length);
  if (items.length > MAX_ITEMS) throw new PastLimit(`builds a list of more than ${MAX_ITEMS} items`);
  return items;
}

/** The items of a list, or of a choice between lists. Anything else stands for any number of items. */
export function mergedItems(value: Value, run?: Run, done = new Map<Value, readonly Item[]>()): readonly Item[] {
  if (value.type === "list") return value.items;
  if (value.type === "literal" && !value.value) return [];
  if (value.type !== "choice") return [{ value, when: TRUE, many: true }];
  let items = done.get(value);
  if (!items) {
    const then = mergedItems(value.then, run, done);
    const otherwise = mergedItems(value.otherwise, run, done);
    items = mergeArms(value.test, then, otherwise);
    done.set(value, items);
    run?.spend(items.length);
  }
  return items;
}

/** Merges two lists into one: their common prefix and suffix once, and the rest of each under its condition. */
function mergeArms(test: Value, then: readonly Item[], otherwise: readonly Item[]): Item[] {
  const shortest = Math.min(then.length, otherwise.length);
  let start = 0;
  let end = 0;
  while (start < shortest && isSame(then[start], otherwise[start])) start++;
  while (start + end < shortest && isSame(then.at(-end - 1), otherwise.at(-end - 1))) end++;
  const own = (items: readonly Item[], when: Value) =>
    items.slice(start, items.length - end).map((item) => ({ ...item, when: and(when, item.when) }));
  return [...then.slice(0, start), ...own(then, test), ...own(otherwise, not(test)), ...then.slice(then.length - end)];
}

function isSame(a: Item | undefined, b: Item | undefined): boolean {
  if (!a || !b || (a.when === TRUE) !== (b.when === TRUE)) return false;
  const isSameLiteral = a.value.type === "literal" && b.value.type === "literal" && a.value.value === b.value.value;
  return a.value === b.value || (a.when === TRUE && isSameLiteral);
}
