import { UNKNOWN, type Budget } from "../../model/index.js";
import { nodeAt, itemsAt, scalarNode, textAt, unknownNode } from "../yaml/index.js";
import type { YamlNode } from "../yaml/index.js";
import { StepFailed } from "./context.js";
import type { Context } from "./context.js";
import { edit, read, splitFieldPath } from "./edit.js";
import { spendOnValue } from "./limits.js";
import { everyId, withNode } from "./resource.js";
import type { Resource } from "./resource.js";
import { matchesId, matchesMetadata, namesId, namesMetadata } from "./select.js";
import { withCanonicalKeys } from "./spelling.js";

const DEFAULT_PATH = "metadata.name";

/** An entry of `replacements`: one replacement, or the `path` of a file with any number. */
export function applyReplacements(
  resources: readonly Resource[],
  entry: YamlNode,
  context: Context,
): readonly Resource[] {
  const path = nodeAt(entry, "path");
  const documents = path ? context.load(path, "field").map(withCanonicalKeys) : [entry];
  for (const replacement of documents.flatMap((document) => (document.kind === "list" ? document.items : document))) {
    resources =
      context.attempt("replacement", replacement, () => replace(resources, replacement, context)) ?? resources;
  }
  return resources;
}

function replace(resources: readonly Resource[], replacement: YamlNode, context: Context): readonly Resource[] {
  const value =
    nodeAt(replacement, "sourceValue") ?? sourceValue(resources, nodeAt(replacement, "source") ?? replacement, context);
  for (const target of itemsAt(replacement, "targets")) {
    context.budget.spend(resources.length * (1 + itemsAt(target, "reject").length));
    resources = resources.map((resource) =>
      isTarget(target, resource) ? write(resource, target, value, context.budget) : resource,
    );
  }
  return resources;
}

function sourceValue(resources: readonly Resource[], source: YamlNode, context: Context): YamlNode {
  context.budget.spend(resources.length);
  const [resource, another] = resources.filter((candidate) => everyId(candidate).some((id) => matchesId(source, id)));
  if (!resource && context.lacksObjects) return unknownNode(source);
  if (!resource || another) throw new StepFailed(`its source selects ${resource ? "more than one" : "no"} object`);

  const path = textAt(source, "fieldPath") ?? DEFAULT_PATH;
  const value = read(resource.node, splitFieldPath(path), context.budget);
  if (!value) throw new StepFailed(`its source has no ${path}`);
  const delimiter = textAt(source, "options", "delimiter");
  const text = textAt(value) ?? "";
  if (!delimiter) return value;
  if (text.includes(UNKNOWN)) return unknownNode(value);
  const part = text.split(delimiter)[indexOf(source)];
  if (part === undefined) throw new StepFailed(`its source has no part ${indexOf(source)}`);
  return scalarNode(part, value);
}

function isTarget(target: YamlNode, resource: Resource): boolean {
  const select = nodeAt(target, "select");
  if (!select) throw new StepFailed("a target has no select");
  const hasId = (selector: YamlNode) => everyId(resource).some((id) => matchesId(selector, id));
  const rejects = (reject: YamlNode) =>
    (namesId(reject) && hasId(reject)) || (namesMetadata(reject) && matchesMetadata(reject, resource));
  return hasId(select) && matchesMetadata(select, resource) && !itemsAt(target, "reject").some(rejects);
}

function write(resource: Resource, target: YamlNode, value: YamlNode, budget: Budget): Resource {
  const paths = itemsAt(target, "fieldPaths");
  const creates = textAt(target, "options", "create") === "true";
  let { node } = resource;
  for (const path of paths.length > 0 ? paths : [scalarNode(DEFAULT_PATH, target)]) {
    let isFound = false;
    const change = (old: YamlNode) => {
      isFound = true;
      return replaced(old, target, value, budget);
    };
    node = edit(node, splitFieldPath(textAt(path) ?? ""), { budget, change, createAt: creates ? path : undefined });
    if (!isFound) throw new StepFailed(`${resource.id.kind} ${resource.id.name} has no ${textAt(path)}`);
  }
  return withNode(resource, node);
}

/** A text stays located where its placeholder was. */
function replaced(old: YamlNode, target: YamlNode, value: YamlNode, budget: Budget): YamlNode {
  const delimiter = textAt(target, "options", "delimiter");
  const text = textAt(value);
  if (text === undefined) return value;
  if (!delimiter) return scalarNode(text, old);

  const oldText = textAt(old) ?? "";
  spendOnValue(budget, oldText.length + text.length);
  const parts = oldText.split(delimiter);
  const index = indexOf(target);
  return scalarNode(parts.toSpliced(Math.max(index, 0), index < 0 ? 0 : 1, text).join(delimiter), old);
}

function indexOf(sourceOrTarget: YamlNode): number {
  return Number(textAt(sourceOrTarget, "options", "index") ?? 0);
}
