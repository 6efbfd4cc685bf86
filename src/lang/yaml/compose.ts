import { CORE_SCHEMA, EVENT_ID, SCALAR_STYLE, getScalarValue } from "js-yaml";
import type { AliasEvent, Event, MappingEvent, ScalarEvent, SequenceEvent } from "js-yaml";
import { UNKNOWN, lineOf, lineStarts } from "../../model/index.js";
import type { Location } from "../../model/index.js";
import { entryOf, unknownNode } from "../../model/index.js";
import type { ScalarStyle, ScalarValue, YamlEntry, YamlMap, YamlNode, YamlScalar } from "../../model/index.js";

export const MAX_DEPTH = 100;
/** How many nodes the aliases of one file may stand for. */
export const MAX_ALIASED_NODES = 200_000;
/** A long scalar costs whoever reads it as much as many nodes do. */
const CHARACTERS_PER_NODE = 200;

const STYLES: Record<ScalarEvent["style"], ScalarStyle> = {
  [SCALAR_STYLE.PLAIN]: "plain",
  [SCALAR_STYLE.SINGLE_QUOTED]: "single",
  [SCALAR_STYLE.DOUBLE_QUOTED]: "double",
  [SCALAR_STYLE.LITERAL_BLOCK]: "literal",
  [SCALAR_STYLE.FOLDED_BLOCK]: "folded",
};

export interface DuplicateKey extends Location {
  readonly key: string;
}

/** What the documents of one file share. */
export interface FileState {
  aliasedNodes: number;
  /** The first alias that was not expanded. */
  refusedAlias?: Location;
  readonly duplicateKeys: DuplicateKey[];
  /** Go's parser lets an anchor serve later documents too. */
  readonly anchors: Map<string, Anchored>;
}

interface Anchored {
  readonly node: YamlNode;
  readonly size: number;
  readonly height: number;
}

export class UnknownAlias extends Error {
  constructor(
    name: string,
    readonly at: Location,
  ) {
    super(`the alias *${name} names no earlier anchor`);
  }
}

/** Builds the nodes of a text from js-yaml's events. */
export class Composer {
  readonly #starts: number[];
  #next = 0;
  /** The last offset seen. An empty value has none of its own. */
  #offset = 0;
  #size = 0;
  #deepest = 0;

  /**
   * @param locate Where a line of `text` was written.
   * @param deferred Reads the value of the key on a line of `text`, for values that were cut from it.
   */
  constructor(
    private readonly text: string,
    private readonly events: readonly Event[],
    private readonly file: FileState,
    private readonly locate: (line: number) => Location,
    private readonly deferred?: Map<number, () => YamlNode>,
  ) {
    this.#starts = lineStarts(text);
  }

  roots(): YamlNode[] {
    const roots: YamlNode[] = [];
    while (this.events[this.#next++]?.type === EVENT_ID.DOCUMENT) {
      while (!this.#closes()) roots.push(this.#node(0));
    }
    return roots;
  }

  #closes(): boolean {
    const closes = (this.events[this.#next]?.type ?? EVENT_ID.POP) === EVENT_ID.POP;
    if (closes) this.#next++;
    return closes;
  }

  #at(offset: number): Location {
    if (offset >= 0) this.#offset = offset;
    return this.locate(lineOf(this.#starts, this.#offset));
  }

  #node(depth: number): YamlNode {
    const event = this.events[this.#next++] as AliasEvent | MappingEvent | ScalarEvent | SequenceEvent;
    if (event.type === EVENT_ID.ALIAS) return this.#alias(event, depth);

    const sizeBefore = this.#size++;
    const deepestBefore = this.#deepest;
    this.#deepest = depth;
    let node: YamlNode;
    if (event.type === EVENT_ID.SCALAR) node = this.#scalar(event);
    else node = event.type === EVENT_ID.MAPPING ? this.#map(event, depth) : this.#list(event, depth);

    // An anchor counts only once its node is whole, so no cycle can form.
    if (event.anchorStart >= 0) {
      const anchored = { node, size: this.#size - sizeBefore, height: this.#deepest - depth };
      this.file.anchors.set(this.text.slice(event.anchorStart, event.anchorEnd), anchored);
    }
    this.#deepest = Math.max(this.#deepest, deepestBefore);
    return node;
  }

  #alias({ anchorStart, anchorEnd }: AliasEvent, depth: number): YamlNode {
    const name = this.text.slice(anchorStart, anchorEnd);
    const at = this.#at(anchorStart);
    const anchored = this.file.anchors.get(name);
    if (!anchored) throw new UnknownAlias(name, at);
    if (this.file.aliasedNodes + anchored.size > MAX_ALIASED_NODES || depth + anchored.height > MAX_DEPTH) {
      this.file.refusedAlias ??= at;
      this.#size++;
      return unknownNode(at);
    }
    this.file.aliasedNodes += anchored.size;
    this.#size += anchored.size;
    this.#deepest = Math.max(this.#deepest, depth + anchored.height);
    return anchored.node;
  }

  #scalar(event: ScalarEvent): YamlNode {
    const { path, line } = this.#at(event.valueStart);
    const text = getScalarValue(this.text, event);
    const style = STYLES[event.style];
    if (text.startsWith(UNKNOWN) && text.replaceAll(UNKNOWN, "").trim() === "") return { kind: "unknown", path, line };
    this.#size += Math.floor(text.length / CHARACTERS_PER_NODE);

    const isTyped =
      style === "plain" && (event.tagStart < 0 || this.text.slice(event.tagStart, event.tagEnd) !== "!!str");
    const value = isTyped ? (CORE_SCHEMA.resolveImplicitScalarTag(text).value as ScalarValue) : text;
    const scalar: YamlScalar = { kind: "scalar", path, line, value, text, style };
    const raw = event.fast ? "" : this.text.slice(event.valueStart, event.valueEnd);
    return raw.includes("\n") ? { ...scalar, raw } : scalar;
  }

  #list(event: SequenceEvent, depth: number): YamlNode {
    const { path, line } = this.#at(event.start);
    const items: YamlNode[] = [];
    while (!this.#closes()) items.push(this.#node(depth + 1));
    // GitLab puts another part of the pipeline, perhaps of another file, in the place of such a list.
    const isReference = event.tagStart >= 0 && this.text.slice(event.tagStart, event.tagEnd) === "!reference";
    return isReference ? { kind: "unknown", path, line } : { kind: "list", path, line, items };
  }

  #map(event: MappingEvent, depth: number): YamlMap {
    const { path, line } = this.#at(event.start);
    const entries = new Map<string, YamlEntry>();
    const merged: YamlNode[] = [];
    while (!this.#closes()) {
      const key = this.#node(depth + 1);
      const read = this.deferred?.size ? this.#takeDeferred() : undefined;
      const value = this.#node(depth + 1);
      const name = key.kind === "scalar" ? key.text : UNKNOWN;
      if (name === "<<" && key.kind === "scalar" && key.style === "plain") {
        merged.push(value);
        continue;
      }
      if (entries.has(name) && !name.includes(UNKNOWN)) {
        this.file.duplicateKeys.push({ path: key.path, line: key.line, key: name });
      }
      entries.set(name, read ? lazyEntry(key, read) : entryOf(value, key));
    }
    for (const source of merged) mergeInto(entries, source);
    return { kind: "map", path, line, entries };
  }

  #takeDeferred(): (() => YamlNode) | undefined {
    const line = lineOf(this.#starts, this.#offset);
    const read = this.deferred?.get(line);
    this.deferred?.delete(line);
    return read;
  }
}

function lazyEntry({ path, line }: Location, read: () => YamlNode): YamlEntry {
  let value: YamlNode | undefined;
  return {
    path,
    line,
    get value() {
      return (value ??= read());
    },
  };
}

/** A map's own keys win over merged ones, and an earlier source over a later one. */
function mergeInto(entries: Map<string, YamlEntry>, source: YamlNode): void {
  if (source.kind === "list") for (const item of source.items) mergeInto(entries, item);
  if (source.kind === "unknown") entries.set(UNKNOWN, entryOf(source));
  if (source.kind !== "map") return;
  for (const [key, entry] of source.entries) if (!entries.has(key)) entries.set(key, entry);
}
