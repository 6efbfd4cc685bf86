import type { Location } from "./finding.js";

/**
 * A value and where it was written. Aliases are resolved and share their nodes, but a tree is always
 * small and shallow enough to walk recursively: an alias that would break that becomes an unknown.
 */
export type YamlNode = YamlScalar | YamlMap | YamlList | YamlUnknown;

export type ScalarValue = string | number | boolean | null;
export type ScalarStyle = "plain" | "single" | "double" | "literal" | "folded";

/** The `line` of a block scalar is that of its first line of content. */
export interface YamlScalar extends Location {
  readonly kind: "scalar";
  /** By YAML 1.2's core schema, in which `off` and `yes` are strings. It may hold `UNKNOWN`. */
  readonly value: ScalarValue;
  /** The value before it got a type: "1.10" for the number 1.1. */
  readonly text: string;
  readonly style: ScalarStyle;
  /** The source between the quotes or below the block header, if it spans several lines. */
  readonly raw?: string;
}

/** Its location is that of the key. */
export interface YamlEntry extends Location {
  readonly value: YamlNode;
}

/** A key that holds `UNKNOWN` stands for any number of further entries. */
export interface YamlMap extends Location {
  readonly kind: "map";
  readonly entries: ReadonlyMap<string, YamlEntry>;
}

export interface YamlList extends Location {
  readonly kind: "list";
  readonly items: readonly YamlNode[];
}

/** A value of which not even the shape is known. In a list it stands for any number of items. */
export interface YamlUnknown extends Location {
  readonly kind: "unknown";
}

export function locationOf({ path, line }: Location): Location {
  return { path, line };
}

export function scalarNode(value: ScalarValue, { path, line }: Location): YamlScalar {
  return { kind: "scalar", path, line, value, text: value === null ? "" : String(value), style: "double" };
}

export function unknownNode({ path, line }: Location): YamlUnknown {
  return { kind: "unknown", path, line };
}

export function listNode(items: readonly YamlNode[], { path, line }: Location): YamlList {
  return { kind: "list", path, line, items };
}

export function mapNode(entries: Iterable<readonly [string, YamlEntry]>, { path, line }: Location): YamlMap {
  return { kind: "map", path, line, entries: new Map(entries) };
}

/** An entry whose key is taken to stand where its value does, unless `at` says otherwise. */
export function entryOf(value: YamlNode, { path, line }: Location = value): YamlEntry {
  return { path, line, value };
}
