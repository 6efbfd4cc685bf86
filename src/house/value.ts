// The values that expressions work on. Nothing here needs CEL's library to be loaded.
import type { CelList, CelMap, CelValue } from "@bufbuild/cel";

/**
 * Something that could not be resolved. In a list it stands for any number of items, and under `MORE_FIELDS` for any
 * number of further fields.
 */
export class Unknown {
  /** @param reason A clause about the subject: "its setup was not found". */
  constructor(readonly reason: string) {}
}

export const MORE_FIELDS = "$unknown";

export type Key = string | bigint | boolean;
export type List = readonly Value[];
/** A field that is costly is a function, which is called only when the field is read. */
export type Fields = ReadonlyMap<Key, Value | (() => Value)>;
export type Value = Exclude<CelValue, CelList | CelMap> | List | Fields | Unknown;

export function isList(value: unknown): value is List {
  return Array.isArray(value);
}

export function isFields(value: unknown): value is Fields {
  return value instanceof Map;
}

export function fieldsOf(record: Readonly<Record<string, Value | (() => Value)>>): Fields {
  return new Map(Object.entries(record));
}

/** Undefined only if the field is sure to be absent. */
export function fieldOf(fields: Fields, key: Key): Value | undefined {
  const field = fields.has(key) ? fields.get(key) : gapIn(fields);
  return typeof field === "function" ? field() : field;
}

/** What keeps a collection's size from being known. */
export function gapIn(collection: List | Fields): Unknown | undefined {
  const candidates = isList(collection) ? collection : [collection.get(MORE_FIELDS)];
  return candidates.find((each) => each instanceof Unknown);
}

/** As `ctrlvet facts` prints it. */
export function toJson(value: Value | undefined): unknown {
  if (value instanceof Unknown) return { [MORE_FIELDS]: value.reason };
  if (isList(value)) return value.map(toJson);
  if (!isFields(value)) return typeof value === "bigint" ? Number(value) : value;
  const gap = gapIn(value);
  const jsonAt = (key: Key) => (gap && key === MORE_FIELDS ? gap.reason : toJson(fieldOf(value, key)));
  return Object.fromEntries([...value.keys()].map((key) => [String(key), jsonAt(key)]));
}
