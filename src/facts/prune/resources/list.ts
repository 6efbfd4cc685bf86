import { isKnown } from "../../../lang/shell/unknown.js";
import { entriesAt, nodeAt, idOf, itemsAt, locationOf, textAt, type YamlNode } from "../../../lang/yaml/index.js";
import type { PruneList, Scan } from "../../../model/index.js";
import { holdsPlaceholder } from "../placeholders.js";
import { findSourceText } from "../source-text.js";
import { isPatchedWith } from "./patches.js";

/** A key that may be the list of a kind that we know nothing about. */
const LIST_LIKE = /^prune.*(list|kinds|resources|types)$/i;

export function hasListLikeKey(object: YamlNode, enabled: readonly string[]): boolean {
  return [...entriesAt(object, ...enabled.slice(0, -1)).keys()].some((key) => LIST_LIKE.test(key));
}

/** Whether a template or a variable supplies the list, or may add its key. */
export function isTemplated(object: YamlNode, fieldPath: readonly string[]): boolean {
  const value = textAt(object, ...fieldPath) ?? "";
  if (value.startsWith("$") || !isKnown(value)) return true;
  return fieldPath.some((key, depth) => {
    const holder = nodeAt(object, ...fieldPath.slice(0, depth));
    return (
      depth > 0 && holder?.kind === "map" && !holder.entries.has(key) && ![...holder.entries.keys()].every(isKnown)
    );
  });
}

/** Whether the object, or a kustomize patch of it, puts anything in the list. */
export function isGiven(scan: Scan, object: YamlNode, fieldPath: readonly string[]): boolean {
  const isFilled =
    itemsAt(object, ...fieldPath).length > 0 ||
    entriesAt(object, ...fieldPath).size > 0 ||
    textAt(object, ...fieldPath);
  return Boolean(isFilled) || isPatchedWith(scan, idOf(object), fieldPath.at(-1) ?? "");
}

export function literalEntries(scan: Scan, object: YamlNode, fieldPath: readonly string[]): PruneList["entries"] {
  return itemsAt(object, ...fieldPath).flatMap((item) => {
    const text = textAt(item);
    const at = locationOf(item);
    if (text === undefined || !isKnown(text) || text.includes("$") || holdsPlaceholder(scan, text, at)) return [];
    return findSourceText(scan, text, { at })[0];
  });
}
