import type { Budget, Location } from "../../model/index.js";
import { entryOf, listNode, mapNode, scalarNode, textAt, unknownNode } from "../yaml/index.js";
import type { YamlList, YamlMap, YamlNode } from "../yaml/index.js";
import { StepFailed } from "./context.js";
import { matchesPattern } from "./select.js";

export const MAX_PATH_STEPS = 100;
const ITEM_FILTER = /^\[([^=\]]*)=(.*)\]$/;

export interface Editor {
  readonly budget: Budget;
  /** Gives the new value of a field. One that is being created starts as null. */
  readonly change: (old: YamlNode) => YamlNode;
  /** Creates what is missing on the way, as if it were written here. */
  readonly createAt?: Location;
  /** Takes the value in `[key=value]` as it is, and not as a pattern. */
  readonly isExact?: boolean;
}

/** Splits a replacement's `metadata.annotations.[a.b/c]` or `containers.[name=x].args.0`. */
export function splitFieldPath(path: string): string[] {
  const steps = path.match(/\[[^[\]]*\]|(?:\\\.|[^.[])+/g) ?? [];
  return steps.map((step) => (ITEM_FILTER.test(step) ? step : step.replace(/^\[(.*)\]$/, "$1").replaceAll("\\.", ".")));
}

/**
 * A copy of a node with the fields at a path changed; all else is shared. At a list, a step is an
 * index, `*` or `[key=pattern]`, and any other step is taken in every item.
 */
export function edit(node: YamlNode, steps: readonly string[], editor: Editor): YamlNode {
  if (steps.length > MAX_PATH_STEPS) throw new StepFailed(`a path has more than ${MAX_PATH_STEPS} steps`);
  editor.budget.spend();
  const [step, ...rest] = steps;
  if (step === undefined) return editor.change(node);
  if (node.kind === "unknown") return unknownNode(editor.change(node));
  if (node.kind === "map") return editEntry(node, step, rest, editor);
  return node.kind === "list" ? editItems(node, step, rest, editor) : node;
}

/** The first node at a path. */
export function read(node: YamlNode, steps: readonly string[], budget: Budget): YamlNode | undefined {
  const found: YamlNode[] = [];
  const change = (old: YamlNode) => {
    found.push(old);
    return old;
  };
  edit(node, steps, { budget, change, isExact: true });
  return found[0];
}

function editEntry(map: YamlMap, key: string, rest: readonly string[], editor: Editor): YamlNode {
  const entry = map.entries.get(key);
  const old = entry?.value.kind === "scalar" && entry.value.value === null ? undefined : entry?.value;
  const value = old ? edit(old, rest, editor) : create(rest, editor);
  if (!value || value === old) return map;
  editor.budget.spend(map.entries.size);
  return mapNode([...map.entries, [key, entryOf(value, entry ?? editor.createAt)]], map);
}

function editItems(list: YamlList, step: string, rest: readonly string[], editor: Editor): YamlNode {
  editor.budget.spend(list.items.length);
  const [, key, pattern = ""] = ITEM_FILTER.exec(step) ?? [];
  const isIndex = /^\d+$/.test(step);
  const picks = (item: YamlNode, index: number) => {
    if (key === undefined) return step === "*" || index === Number(step);
    const text = (key ? textAt(item, key) : textAt(item)) ?? "";
    return editor.isExact ? text === pattern : matchesPattern(pattern, text, "anywhere");
  };
  const isItemStep = key !== undefined || isIndex || step === "*";
  const items = list.items.map((item, index) => {
    if (isItemStep) return picks(item, index) ? edit(item, rest, editor) : item;
    return item.kind === "map" ? editEntry(item, step, rest, editor) : item;
  });

  if (editor.createAt && key && !list.items.some(picks)) {
    const blank = mapNode([[key, entryOf(scalarNode(pattern, editor.createAt))]], editor.createAt);
    items.push(edit(blank, rest, editor));
  } else if (isIndex && Number(step) === items.length) {
    const item = create(rest, editor);
    if (item) items.push(item);
  }
  return items.every((item, index) => item === list.items[index]) ? list : listNode(items, list);
}

function create(steps: readonly string[], editor: Editor): YamlNode | undefined {
  const [step] = steps;
  if (!editor.createAt) return undefined;
  if (step === undefined) return editor.change(scalarNode(null, editor.createAt));
  const isList = /^\d+$/.test(step) || step === "*" || ITEM_FILTER.test(step);
  return edit(isList ? listNode([], editor.createAt) : mapNode([], editor.createAt), steps, editor);
}
