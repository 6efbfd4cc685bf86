// Finds a custom resource's prune fields in its CRD, or in the keys of a manifest.
import { entriesAt, nodeAt, itemsAt, locationOf, objectsIn, textAt, type YamlNode } from "../../../lang/yaml/index.js";
import { isYamlOrJsonSource, perScan, remember } from "../../../model/index.js";
import { mayHoldSites } from "../files.js";
import type { PruneFields } from "../prune-fields.js";
import { parseRenderings } from "../templated-yaml.js";

const LIST_KEY = /^prune[-_]?(allow|white)[-_]?list$/i;

const CRD = "CustomResourceDefinition";

export interface Schema {
  readonly group: string;
  readonly version?: string;
  readonly kind: string;
  readonly root: YamlNode;
}

/** The schemas of the repository's CRDs, read only for the kinds that are asked for. */
export const schemasOf = perScan((scan) => {
  const files = scan.find((path) => isYamlOrJsonSource(path) && mayHoldSites(path), ["openAPIV3Schema"]);
  const known = new Map<string, Schema[]>();
  return (kind: string): Schema[] =>
    remember(known, kind, () =>
      files
        .filter((file) => file.mentions(kind) && file.mentions(CRD))
        .flatMap((file) => objectsIn(parseRenderings(file, CRD)[0]?.documents ?? []))
        .filter((object) => textAt(object, "kind") === CRD && textAt(object, "spec", "names", "kind") === kind)
        .flatMap((crd) => schemasIn(crd, kind)),
    );
});

function schemasIn(crd: YamlNode, kind: string): Schema[] {
  const group = textAt(crd, "spec", "group") ?? "";
  return [nodeAt(crd, "spec"), ...itemsAt(crd, "spec", "versions")].flatMap((holder) => {
    const root = nodeAt(holder, "schema", "openAPIV3Schema") ?? nodeAt(holder, "validation", "openAPIV3Schema");
    return root ? { group, version: textAt(holder, "name"), kind, root } : [];
  });
}

/** Each boolean `prune` that stands beside a list named like `pruneAllowlist`. */
export function* fieldsFromSchema(
  schema: Schema,
  node = schema.root,
  fieldPath: readonly string[] = [],
): Iterable<PruneFields> {
  const properties = entriesAt(node, "properties");
  const hasSwitch = textAt(node, "properties", "prune", "type") === "boolean";
  for (const [key, entry] of node.kind === "map" ? properties : []) {
    if (hasSwitch && LIST_KEY.test(key) && textAt(entry.value, "type") === "array") {
      yield { ...schema, enabled: [...fieldPath, "prune"], allowlist: [...fieldPath, key], at: locationOf(entry) };
    }
    yield* fieldsFromSchema(schema, entry.value, [...fieldPath, key]);
  }
}

export function hasDefault({ root }: Schema, fieldPath: readonly string[]): boolean {
  return itemsAt(root, ...fieldPath.flatMap((key) => ["properties", key]), "default").length > 0;
}

/** What an object's own keys suggest: each `prune` under its spec, and a list beside it if it has one. */
export function* fieldsFromKeys(
  kind: string,
  node: YamlNode | undefined,
  fieldPath: readonly string[] = ["spec"],
): Iterable<PruneFields> {
  // An object inside this one, or a chart's values, is read by another controller.
  if (node?.kind !== "map" || (fieldPath.length > 1 && node.entries.has("apiVersion"))) return;
  if (node.entries.has("prune")) {
    const list = [...node.entries.keys()].find((key) => LIST_KEY.test(key));
    yield { kind, enabled: [...fieldPath, "prune"], allowlist: list === undefined ? undefined : [...fieldPath, list] };
  }
  for (const [key, { value }] of node.entries) {
    if (!/^(values|syncPolicy)$/.test(key)) yield* fieldsFromKeys(kind, value, [...fieldPath, key]);
  }
}
