import { fileNameOf, UNKNOWN, resolvePath } from "../../model/index.js";
import type { Budget, Location } from "../../model/index.js";
import { entriesAt, entryOf, nodeAt, itemsAt, mapNode, scalarNode, textAt, unknownNode } from "../yaml/index.js";
import type { YamlEntry, YamlNode } from "../yaml/index.js";
import type { Context } from "./context.js";
import { edit } from "./edit.js";
import { everyId, idText, withIdRecorded, resourceOf, withNode } from "./resource.js";
import type { Resource } from "./resource.js";
import { strategicMerge } from "./strategic-merge.js";

/** Stands for the hash of a generated object's content. No name that somebody wrote by hand equals it. */
export const HASH_SUFFIX = "-contenthash";

const GENERATORS = { configMapGenerator: "ConfigMap", secretGenerator: "Secret" };

/** Adds the ConfigMaps and Secrets that a kustomization generates, or merges them into those of its bases. */
export function generate(
  resources: readonly Resource[],
  kustomization: YamlNode,
  context: Context,
): readonly Resource[] {
  for (const [field, kind] of Object.entries(GENERATORS)) {
    for (const entry of itemsAt(kustomization, field)) {
      context.budget.spend(resources.length);
      const made = generated(
        kind,
        entry,
        [nodeAt(kustomization, "generatorOptions"), nodeAt(entry, "options")],
        context,
      );
      const behavior = textAt(entry, "behavior") ?? "create";
      const base =
        behavior === "create"
          ? undefined
          : resources.find((old) => everyId(old).some((id) => idText(id) === idText(made.id)));
      resources = base
        ? resources.map((old) => (old === base ? mergeGenerated(base, made, behavior, context.budget) : old))
        : [...resources, made];
    }
  }
  return resources;
}

export function withHash(resource: Resource, budget: Budget): Resource {
  if (!resource.hashed) return resource;
  const change = (name: YamlNode) => scalarNode(resource.id.name + HASH_SUFFIX, name);
  return withNode(withIdRecorded(resource), edit(resource.node, ["metadata", "name"], { budget, change }));
}

function generated(kind: string, entry: YamlNode, options: (YamlNode | undefined)[], context: Context): Resource {
  const fromOptions = (field: string) =>
    mapNode(
      options.flatMap((option) => [...entriesAt(option, field)]),
      entry,
    );
  const node = mapOf(entry, {
    apiVersion: scalarNode("v1", entry),
    kind: scalarNode(kind, entry),
    metadata: mapOf(entry, {
      name: nodeAt(entry, "name"),
      namespace: nodeAt(entry, "namespace"),
      labels: fromOptions("labels"),
      annotations: fromOptions("annotations"),
    }),
    type: kind === "Secret" ? (nodeAt(entry, "type") ?? scalarNode("Opaque", entry)) : undefined,
    // Replacements and vars often take their values from a ConfigMap.
    data: kind === "ConfigMap" ? mapNode(dataOf(entry, context), entry) : unknownNode(entry),
  });
  return { ...resourceOf(node), hashed: !options.some((option) => textAt(option, "disableNameSuffixHash") === "true") };
}

function* dataOf(entry: YamlNode, { scan, folder, budget }: Context): Iterable<[string, YamlEntry]> {
  const pair = (text: string, at: Location): [string, YamlEntry] => {
    const [key = "", ...value] = text.split("=");
    return [key, entryOf(scalarNode(value.join("="), at))];
  };
  for (const name of [...itemsAt(entry, "envs"), ...[nodeAt(entry, "env") ?? []].flat()]) {
    const file = scan.read(resolvePath(folder, textAt(name) ?? "") ?? "");
    const lines = file?.text.split("\n") ?? [];
    budget.spend(lines.length);
    for (const [index, line] of lines.entries()) {
      if (file && !/^\s*(#|$)/.test(line)) yield pair(line.trimStart(), { path: file.path, line: index + 1 });
    }
  }
  for (const literal of itemsAt(entry, "literals"))
    yield pair((textAt(literal) ?? "").replace(/^([^=]*=)(["'])(.*)\2$/s, "$1$3"), literal);
  for (const file of itemsAt(entry, "files")) {
    const [key = ""] = (textAt(file) ?? "").split("=");
    yield pair(`${fileNameOf(key)}=${UNKNOWN}`, file);
  }
}

function mergeGenerated(base: Resource, made: Resource, behavior: string, budget: Budget): Resource {
  const [labels, annotations] = ["labels", "annotations"].map((field) => nodeAt(made.node, "metadata", field));
  const merger = { budget, hasSchema: true };
  const data = nodeAt(made.node, "data");
  const kept =
    behavior === "merge"
      ? base.node
      : strategicMerge(base.node, mapOf(made.node, { data: scalarNode(null, made.node) }), merger);
  const node = strategicMerge(
    kept,
    mapOf(made.node, { metadata: mapOf(made.node, { labels, annotations }), data }),
    merger,
  );
  return { ...withNode(base, node ?? base.node), hashed: base.hashed && made.hashed };
}

function mapOf(at: Location, fields: Record<string, YamlNode | undefined>): YamlNode {
  return mapNode(
    Object.entries(fields).flatMap(([key, value]) => (value ? [[key, entryOf(value)] as const] : [])),
    at,
  );
}
