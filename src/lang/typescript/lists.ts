import type { ts } from "ts-morph";
import { call, type Invocation, invocationOf, positional } from "./calls.js";
import { addDependencies } from "./dependencies.js";
import { and, choice, equals, not, or } from "./logic.js";
import { itemsOf } from "./members.js";
import type { Run } from "./run.js";
import { invalidate } from "./scope.js";
import { join } from "./text.js";
import {
  exactItems,
  FALSE,
  type Item,
  type List,
  operation,
  outcomesOf,
  stringOf,
  UNDEFINED,
  unknown,
  type Value,
} from "./value.js";

/** Visits each item on the path on which it is there. One visit stands for all the items of an unknown list. */
export function forEachItem(source: Value, node: ts.Node, run: Run, visit: (item: Value, when: Value) => void): void {
  for (const item of itemsOf(source, run)) {
    if (!run.isReachable) return;
    const when = item.many ? and(item.when, hasItems(item.value)) : item.when;
    run.fork(when, node, () => visit(item.many ? operation("each", item.value) : item.value, when));
  }
}

function hasItems(list: Value): Value {
  const test = unknown();
  addDependencies(test, [list]);
  return test;
}

/** Methods that take a function. They are followed on an unknown list too, since the callback is the repository's. */
export function callIterator(owner: Value, name: string, { node, items }: Invocation, run: Run): Value | undefined {
  const callback = items[0]?.value;
  if (!callback || !/^(forEach|map|flatMap|filter|find|some|every)$/.test(name)) return undefined;
  if (callback.type !== "closure" && owner.type !== "list") return undefined;

  const visits: (Item & { result: Value })[] = [];
  forEachItem(owner, node, run, (value, when) => {
    visits.push({ value, when, result: call(callback, invocationOf(node, [value, unknown(), owner]), run) });
  });
  const list = (items: Item[]): List => ({
    type: "list",
    items: items.filter(({ when }) => when !== FALSE),
    born: run.path,
  });
  const any = (test: (result: Value) => Value) =>
    visits.reduceRight<Value>((rest, { when, result }) => or(and(when, test(result)), rest), FALSE);
  switch (name) {
    case "map":
      return list(visits.map(({ when, result }) => ({ value: result, when })));
    case "flatMap":
      return list(visits.flatMap(({ when, result }) => flatten({ value: result, when }, run)));
    case "filter":
      return list(visits.map(({ value, when, result }) => ({ value, when: and(when, not(not(result))) })));
    case "find":
      return visits.reduceRight<Value>(
        (rest, { value, when, result }) => choice(and(when, result), value, rest),
        UNDEFINED,
      );
    case "some":
      return any((result) => result);
    case "every":
      return not(any(not));
    default:
      return UNDEFINED;
  }
}

/** The methods of a known list, or of a choice between such, that take no function. */
export function callListMethod(owner: Value, name: string, invocation: Invocation, run: Run): Value | undefined {
  if (owner.type === "list" && /^(push|unshift|splice|pop|shift)$/.test(name))
    return mutateList(owner, name, invocation, run);
  const items = itemsOf(owner, run);
  const args = positional(invocation.items);
  const list = (kept: Item[]): List => ({ type: "list", items: kept, born: run.path });
  switch (name) {
    case "concat":
      return list([...items, ...invocation.items.flatMap((item) => flatten(item, run))]);
    case "flat":
      return list(items.flatMap((item) => flatten(item, run)));
    case "sort":
    case "toSorted":
    case "values":
      return list(items);
    case "slice": {
      const bounds = args.flatMap((arg) => (arg.type === "literal" ? [Number(arg.value)] : []));
      const isSure = exactItems(
        list(bounds.length === 1 && Number(bounds[0]) >= 0 ? items.slice(0, bounds[0]) : items),
      );
      return args.length === 0 || (isSure && bounds.length === args.length) ? list(items.slice(...bounds)) : undefined;
    }
    case "join": {
      const separator = args[0] ? stringOf(args[0]) : ",";
      return separator === undefined ? undefined : join(items, separator);
    }
    case "includes":
      return items.reduceRight<Value>((rest, { value, when, many }) => {
        const sought = args[0] ?? UNDEFINED;
        return or(and(when, many ? operation("includes", value, sought) : equals(value, sought)), rest);
      }, FALSE);
    case "reduce":
    case "reduceRight": {
      const [callback] = args;
      let total = args[1];
      if (!callback || !total || !exactItems(list(items))) return undefined;
      for (const { value } of name === "reduce" ? items : items.toReversed())
        total = call(callback, invocationOf(invocation.node, [total, value, unknown()]), run);
      return total;
    }
    default:
      return undefined;
  }
}

function mutateList(list: List, name: string, { items }: Invocation, run: Run): Value {
  const condition = run.conditionSince(list.born);
  const added = (name === "splice" ? items.slice(2) : items).map((item) => ({
    ...item,
    when: and(condition, item.when),
  }));
  run.spend(name === "push" ? added.length : list.items.length);
  if (name === "unshift") list.items = [...added, ...list.items];
  else for (const item of added) list.items.push(item);
  if (name !== "push" && name !== "unshift") {
    list.items = list.items.map((item) => ({ ...item, when: and(unknown(), item.when) }));
    invalidate(list);
  }
  return unknown();
}

/** The items of an item that is a list, or else the item. */
function flatten(item: Item, run: Run): Item[] {
  if (!outcomesOf(item.value).some((outcome) => outcome.type === "list")) return [item];
  return itemsOf(item.value, run).map((inner) => ({ ...inner, when: and(item.when, inner.when) }));
}
