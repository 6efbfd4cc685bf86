import { UNKNOWN } from "./unknown-text.js";
import type { ScalarValue, YamlEntry, YamlNode, YamlScalar } from "./yaml-node.js";

/** Keys of maps and indexes of lists, from the outside in. */
export type FieldPath = readonly (string | number)[];

/** The node at the end of a path. Whatever lies inside an unknown is that unknown. */
export function nodeAt(node: YamlNode | undefined, ...path: FieldPath): YamlNode | undefined {
  for (const step of path) {
    if (node?.kind === "map") node = node.entries.get(String(step))?.value;
    else if (node?.kind === "list") node = typeof step === "number" ? node.items[step] : undefined;
    else if (node?.kind !== "unknown") return undefined;
  }
  return node;
}

/** The text of the scalar at the end of a path: `UNKNOWN` for an unknown, and undefined for null or a collection. */
export function textAt(node: YamlNode | undefined, ...path: FieldPath): string | undefined {
  const found = nodeAt(node, ...path);
  if (found?.kind === "unknown") return UNKNOWN;
  return found?.kind === "scalar" && found.value !== null ? found.text : undefined;
}

/** The items of the list at the end of a path. An unknown is its own only item. */
export function itemsAt(node: YamlNode | undefined, ...path: FieldPath): readonly YamlNode[] {
  const found = nodeAt(node, ...path);
  if (found?.kind === "unknown") return [found];
  return found?.kind === "list" ? found.items : [];
}

const NO_ENTRIES: ReadonlyMap<string, YamlEntry> = new Map();

/** The entries of the map at the end of a path. An unknown has one, keyed `UNKNOWN`. */
export function entriesAt(node: YamlNode | undefined, ...path: FieldPath): ReadonlyMap<string, YamlEntry> {
  const found = nodeAt(node, ...path);
  if (found?.kind === "unknown") return new Map([[UNKNOWN, { path: found.path, line: found.line, value: found }]]);
  return found?.kind === "map" ? found.entries : NO_ENTRIES;
}

/** The line of the key or item at the end of a path, or of the last one on the way that exists. */
export function keyLine(root: YamlNode, path: readonly PropertyKey[]): number {
  let node = root;
  let line = root.line;
  for (const step of path) {
    const entry = node.kind === "map" ? node.entries.get(String(step)) : undefined;
    const next = entry?.value ?? (node.kind === "list" ? node.items[Number(step)] : undefined);
    if (!next) break;
    node = next;
    line = (entry ?? next).line;
  }
  return line;
}

/** Every scalar below a node, in order. Keys are not included. */
export function* scalarsIn(node: YamlNode | undefined): Generator<YamlScalar> {
  if (node?.kind === "scalar") yield node;
  else if (node?.kind === "list") for (const item of node.items) yield* scalarsIn(item);
  else if (node?.kind === "map") for (const { value } of node.entries.values()) yield* scalarsIn(value);
}

export type Plain = ScalarValue | Plain[] | { [key: string]: Plain };

/** A node as JSON would hold it. An unknown is the string `UNKNOWN`; `__proto__` is an ordinary own key. */
export function toPlain(node: YamlNode): Plain {
  switch (node.kind) {
    case "scalar":
      return node.value;
    case "unknown":
      return UNKNOWN;
    case "list":
      return node.items.map(toPlain);
    case "map":
      return Object.fromEntries([...node.entries].map(([key, { value }]) => [key, toPlain(value)]));
  }
}
