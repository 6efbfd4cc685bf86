import type { Budget } from "../../model/index.js";
import { entryOf, listNode, mapNode, textAt } from "../yaml/index.js";
import type { YamlList, YamlMap, YamlNode } from "../yaml/index.js";

/** The lists of built-in kinds whose items merge, and the fields that may identify an item. */
const MERGE_KEYS = new Map([
  ["containers", ["name"]],
  ["initContainers", ["name"]],
  ["ephemeralContainers", ["name"]],
  ["env", ["name"]],
  ["imagePullSecrets", ["name"]],
  ["volumes", ["name"]],
  ["webhooks", ["name"]],
  ["volumeMounts", ["mountPath"]],
  ["ports", ["containerPort", "port"]],
]);

interface Merger {
  readonly budget: Budget;
  /** Without a schema, as for any custom resource, a patch's list replaces the old one. */
  readonly hasSchema: boolean;
}

/** The patched node, or undefined if the patch deletes it. What the patch sets is located in the patch. */
export function strategicMerge(
  old: YamlNode | undefined,
  patch: YamlNode,
  merger: Merger,
  field = "",
): YamlNode | undefined {
  merger.budget.spend();
  if (patch.kind === "scalar") return patch.value === null ? undefined : patch;
  if (patch.kind === "map") return mergeMap(old, patch, merger);
  const keys = merger.hasSchema ? MERGE_KEYS.get(field) : undefined;
  return patch.kind === "list" && keys ? mergeList(old, patch, keys, merger) : patch;
}

function mergeMap(old: YamlNode | undefined, patch: YamlMap, merger: Merger): YamlNode | undefined {
  const directive = textAt(patch, "$patch");
  if (directive === "delete") return undefined;
  const base = old?.kind === "map" && directive !== "replace" ? old : undefined;
  const entries = new Map(base?.entries);
  merger.budget.spend(entries.size);
  for (const [key, entry] of patch.entries) {
    if (key === "$patch") continue;
    const value = strategicMerge(entries.get(key)?.value, entry.value, merger, key);
    if (value) entries.set(key, entryOf(value, entry));
    else entries.delete(key);
  }
  return mapNode(entries, base ?? patch);
}

/** The patch's items come first, which decides what a later JSON patch's index means. */
function mergeList(old: YamlNode | undefined, patch: YamlList, keys: string[], merger: Merger): YamlNode | undefined {
  const isDirective = (item: YamlNode) => item.kind === "map" && item.entries.size === 1 && item.entries.has("$patch");
  const directive = textAt(patch.items.find(isDirective), "$patch");
  if (directive === "delete") return undefined;

  const identity = (item: YamlNode) => keys.map((key) => textAt(item, key)).find((text) => text !== undefined);
  const oldItems = old?.kind === "list" && directive !== "replace" ? old.items : [];
  merger.budget.spend(oldItems.length);
  const byIdentity = new Map(oldItems.map((item) => [identity(item), item]));
  const patches = patch.items.filter((item) => !isDirective(item));
  const patched = new Set(patches.map(identity));
  const items = [
    ...patches.flatMap((item) => strategicMerge(byIdentity.get(identity(item)), item, merger) ?? []),
    ...oldItems.filter((item) => !patched.has(identity(item))),
  ];
  return listNode(items, old ?? patch);
}
