import { UNKNOWN, type Budget } from "../../model/index.js";
import { entryOf, nodeAt, listNode, mapNode, scalarNode, splitApiVersion, textAt } from "../yaml/index.js";
import type { YamlNode } from "../yaml/index.js";
import type { Context } from "./context.js";
import { read, splitFieldPath } from "./edit.js";
import type { FieldSpec } from "./field-specs.js";
import { spendOnValue } from "./limits.js";
import { editFields } from "./metadata.js";
import { effectiveNamespace, everyId } from "./resource.js";
import type { Resource } from "./resource.js";

/** Ties an entry of `vars` to its object, which later layers may still rename. */
export function declareVar(resources: readonly Resource[], entry: YamlNode, context: Context): readonly Resource[] {
  context.budget.spend(resources.length);
  const object = nodeAt(entry, "objref");
  const [name, namespace, apiVersion] = ["name", "namespace", "apiVersion"].map((key) => textAt(object, key));
  const group = apiVersion ? splitApiVersion(apiVersion).group : (textAt(object, "group") ?? "");
  const [source, another] = resources.filter((resource) =>
    everyId(resource).some(
      (id) =>
        id.name === name &&
        id.kind === textAt(object, "kind") &&
        id.group === group &&
        (!namespace || effectiveNamespace(id) === namespace),
    ),
  );
  if (another || (!source && !context.lacksObjects)) {
    context.gap("field", entry, `has a var that selects ${source ? "more than one" : "no"} object`);
  }

  const path = textAt(entry, "fieldref", "fieldPath") ?? "metadata.name";
  const declared = { name: textAt(entry, "name") ?? "", path };
  return resources.map((resource) =>
    resource === source ? { ...resource, vars: [...(resource.vars ?? []), declared] } : resource,
  );
}

/** Fills in each `$(NAME)`. One that was never declared stays as it is, and one without its object is unknown. */
export function resolveVars(
  resources: readonly Resource[],
  names: ReadonlySet<string>,
  specs: readonly FieldSpec[],
  budget: Budget,
): readonly Resource[] {
  if (names.size === 0) return resources;
  const values = new Map([...names].map((name) => [name, UNKNOWN]));
  for (const { node, vars = [] } of resources) {
    for (const { name, path } of vars) values.set(name, textAt(read(node, splitFieldPath(path), budget)) ?? UNKNOWN);
  }

  const expand = (node: YamlNode): YamlNode => {
    budget.spend();
    if (node.kind !== "scalar" || !node.text.includes("$")) return node;
    let length = node.text.length;
    const text = node.text.replace(/\$\$|\$\(([^()$]*)\)/g, (whole, name?: string) => {
      const value = name === undefined ? "$" : (values.get(name) ?? whole);
      length += value.length;
      spendOnValue(budget, length);
      return value;
    });
    return scalarNode(text, node);
  };
  const change = (node: YamlNode): YamlNode => {
    if (node.kind === "list") return listNode(node.items.map(expand), node);
    if (node.kind !== "map") return expand(node);
    return mapNode(
      [...node.entries].map(([key, entry]) => [key, entryOf(expand(entry.value), entry)]),
      node,
    );
  };
  return resources.map((resource) => editFields(resource, specs, { budget, change }));
}
