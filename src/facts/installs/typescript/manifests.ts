// Converts TypeScript values to YAML nodes, so that rules read objects from code and from manifests alike.
import {
  decide,
  isOpaque,
  linksSince,
  locate,
  nameOf,
  narrow,
  outcomesOf,
  OVERRIDES,
  type Path,
  UNDEFINED,
  type Value,
} from "../../../lang/typescript/index.js";
import {
  entriesAt,
  entryOf,
  nodeAt,
  listNode,
  mapNode,
  scalarNode,
  textAt,
  unknownNode,
  type YamlEntry,
  type YamlNode,
} from "../../../lang/yaml/index.js";
import { type Location, UNKNOWN } from "../../../model/index.js";
import type { Kinds } from "../../typescript/kinds.js";
import type { Manifest } from "../objects.js";
import type { Creation } from "./creations.js";

const MAX_DEPTH = 16;
const MAX_NODES = 20_000;

/** The value on a path. A field is taken to keep what it was given, although an unknown was spread over it. */
export function valueOnPath(value: Value, path: Path): Value {
  value = narrow(value, path);
  while (value.type === "choice" && value.test.type === "operation" && value.test.operator === OVERRIDES) {
    value = narrow(value.otherwise, path);
  }
  return value;
}

/** Whether code on `taken` runs whenever code on `path` does. Undefined if that depends on more. */
export function isImplied(taken: Path, path: Path): boolean | undefined {
  const truths = linksSince(path, taken).map((link) => {
    const truth = decide(link.test, path);
    return truth === undefined ? undefined : truth === link.holds;
  });
  return truths.includes(false) ? false : truths.includes(undefined) ? undefined : true;
}

/** Writes out objects as they are on one path. */
export class ManifestWriter {
  /** An unknown is written as a `${variable}`, which equals only itself: one `namespace` is the same in each object. */
  readonly #variables = new Map<Value, string>();
  readonly #names = new Set<string>();
  #nodes = 0;

  constructor(
    private readonly path: Path,
    private readonly kinds: Kinds,
  ) {}

  /** Undefined if the object, or its kind, is unknown. */
  manifestOf(creation: Creation): Manifest | undefined {
    const at = locate(creation.node);
    this.#nodes = 0;
    const body = this.#render(creation.body, at, 0);
    if (body?.kind !== "map") return undefined;
    const kind = this.kinds.resolve(creation.kind);
    if (!kind && textAt(body, "kind") === undefined) return undefined;

    const added = (creation.added ?? []).flatMap(({ key, value, node, path }) =>
      isImplied(path, this.path) ? this.#entry(key, value, locate(node), 0) : [],
    );
    const written = [...entriesAt(body, "metadata", "annotations"), ...added];
    const patched = creation.hasUnknownAnnotations
      ? written.map(([key, entry]) => [key, entryOf(unknownNode(entry))] as const)
      : written;
    const annotations = mapNode(patched, nodeAt(body, "metadata") ?? at);
    const metadata = [
      ...(creation.name ? this.#entry("name", creation.name, at, 0) : []),
      ...entriesAt(body, "metadata"),
      ["annotations", entryOf(annotations)] as const,
    ];
    const implied: Record<string, string> = kind
      ? { apiVersion: kind.group ? `${kind.group}/v1` : "v1", kind: singular(kind.name) }
      : {};
    const node = mapNode(
      [
        ...Object.entries(implied).map(([key, text]) => [key, entryOf(scalarNode(text, at))] as const),
        ...body.entries,
        ["metadata", entryOf(mapNode(metadata, at))],
      ],
      at,
    );
    const namespace = creation.namespace && textAt(this.#entry("namespace", creation.namespace, at, 0)[0]?.[1].value);
    return { node, namespace, uncertain: creation.isPatched };
  }

  #render(given: Value, at: Location, depth: number): YamlNode | undefined {
    const value = valueOnPath(given, this.path);
    if (depth > MAX_DEPTH || ++this.#nodes > MAX_NODES) return unknownNode(at);
    if (value.type === "literal") return value.value === undefined ? undefined : scalarNode(value.value, at);
    if (value.type === "text") return scalarNode(value.parts.map((part) => this.#text(part)).join(""), at);
    if (value.type === "list") {
      const items = value.items.flatMap(({ value: item, when, many }) => {
        const isThere = decide(when, this.path);
        if (isThere === false) return [];
        return isThere && !many && !isOpaque(item) ? (this.#render(item, at, depth + 1) ?? []) : unknownNode(at);
      });
      return listNode(items, at);
    }
    if (value.type !== "struct") return unknownNode(at);
    const entries = [...value.slots].flatMap(([key, slot]) => this.#entry(key, slot.value, locate(slot.node), depth));
    return mapNode(value.rest ? [...entries, [UNKNOWN, entryOf(unknownNode(at))]] : entries, at);
  }

  #entry(key: string, given: Value, at: Location, depth: number): (readonly [string, YamlEntry])[] {
    const value = valueOnPath(given, this.path);
    const isOpen = value.type === "choice";
    // An annotation that is there only under another condition must not count as there.
    if (isOpen && key.includes("/") && outcomesOf(value).includes(UNDEFINED))
      return [[UNKNOWN, entryOf(unknownNode(at))]];
    const isName = /name(space)?$/i.test(key) && (isOpen || isOpaque(value));
    const node = isName ? scalarNode(this.#text(value), at) : this.#render(value, at, depth + 1);
    return node ? [[key, entryOf(node, at)]] : [];
  }

  #text(given: Value): string {
    const value = valueOnPath(given, this.path);
    if (value.type === "literal") return String(value.value);
    if (value.type === "text") return value.parts.map((part) => this.#text(part)).join("");
    let name = this.#variables.get(value);
    if (name === undefined) {
      name = (nameOf(value) ?? "value").replace(/\W+/g, "_");
      if (this.#names.has(name)) name += this.#names.size;
      this.#names.add(name);
      this.#variables.set(value, name);
    }
    return `\${${name}}`;
  }
}

/** A custom object's client gives only the plural. */
function singular(name: string): string {
  return ["Certificate", "Issuer", "ClusterIssuer"].find((kind) => `${kind.toLowerCase()}s` === name) ?? name;
}
