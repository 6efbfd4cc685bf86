import { nodeAt, itemsAt, locationOf, textAt } from "../../lang/yaml/index.js";
import type { FieldPath, YamlEntry, YamlNode } from "../../lang/yaml/index.js";
import type { LocatedText } from "../../model/index.js";

/** The text at the end of a path, unless it is missing or empty. */
export function fieldAt(node: YamlNode | undefined, ...path: FieldPath): LocatedText | undefined {
  const found = nodeAt(node, ...path);
  const text = textAt(found);
  return found && text ? { text, at: locationOf(found) } : undefined;
}

/** The texts of the list at the end of a path. */
export function fieldsAt(node: YamlNode | undefined, ...path: FieldPath): LocatedText[] {
  return itemsAt(node, ...path).flatMap((item) => fieldAt(item) ?? []);
}

export function textsByKey(entries: ReadonlyMap<string, YamlEntry>): Map<string, string> {
  return new Map([...entries].map(([key, { value }]) => [key, textAt(value) ?? ""]));
}
