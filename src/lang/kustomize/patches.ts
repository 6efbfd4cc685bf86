import { nodeAt, idOf, mapNode, objectsIn, textAt } from "../yaml/index.js";
import type { YamlNode } from "../yaml/index.js";
import { StepFailed } from "./context.js";
import type { Context } from "./context.js";
import { edit } from "./edit.js";
import { applyJsonPatch } from "./json-patch.js";
import { everyId, idText, isBuiltIn, withIdRecorded, withNode } from "./resource.js";
import type { Resource } from "./resource.js";
import { isPatchTarget } from "./select.js";
import { strategicMerge } from "./strategic-merge.js";

/** An entry of `patches` or `patchesJson6902`: a file or a text, of either kind, with or without a target. */
export function applyPatch(resources: readonly Resource[], entry: YamlNode, context: Context): readonly Resource[] {
  const path = nodeAt(entry, "path");
  const text = nodeAt(entry, "patch") ?? nodeAt(entry, "jsonOp");
  const target = nodeAt(entry, "target");
  const documents = path ? context.load(path, "field") : text ? context.inline(text) : [];
  const [first] = documents;

  const patched = context.attempt("patch", entry, () => {
    if (!path && !text) throw new StepFailed("it has neither a path nor a text");
    if (!first) return resources;
    if (target?.kind !== "map") return mergeById(resources, documents, context);
    if (documents.length > 1) throw new StepFailed("it has a target and several documents");
    context.budget.spend(resources.length);
    return resources.flatMap((resource) => {
      if (!isPatchTarget(target, resource)) return resource;
      if (first.kind !== "list") return merge(resource, first, context, nodeAt(entry, "options"));
      return withNode(
        withIdRecorded(resource),
        applyJsonPatch(annotated(resource.node, context), first.items, context.budget),
      );
    });
  });
  return patched ?? resources;
}

/** Kustomize keeps notes of its own in every object's annotations, so a patch may always add to them. */
function annotated(node: YamlNode, { budget }: Context): YamlNode {
  const change = (old: YamlNode) => (old.kind === "scalar" ? mapNode([], old) : old);
  return edit(node, ["metadata", "annotations"], { budget, change, createAt: node });
}

/** An entry of `patchesStrategicMerge`. */
export function applyMergePatch(
  resources: readonly Resource[],
  entry: YamlNode,
  context: Context,
): readonly Resource[] {
  return mergeById(resources, context.loadOrInline(entry), context);
}

function mergeById(
  resources: readonly Resource[],
  documents: readonly YamlNode[],
  context: Context,
): readonly Resource[] {
  for (const document of documents) {
    const patches = objectsIn([document]);
    if (patches.length === 0) context.gap("field", document, "has a patch with neither a kind nor a target");
    for (const patch of patches) {
      resources = context.attempt("patch", patch, () => mergeOne(resources, patch, context)) ?? resources;
    }
  }
  return resources;
}

function mergeOne(resources: readonly Resource[], patch: YamlNode, context: Context): readonly Resource[] {
  context.budget.spend(resources.length);
  const id = idOf(patch);
  const [target, another] = resources.filter((resource) =>
    everyId(resource).some((own) => own.name === id.name && idText(own) === idText(id)),
  );
  if (another) throw new StepFailed(`more than one object is ${id.kind} ${id.name}`);
  if (!target && !context.lacksObjects) throw new StepFailed(`no object is ${id.kind} ${id.name}`);
  return resources.flatMap((resource) => (resource === target ? merge(resource, patch, context) : resource));
}

function merge(resource: Resource, patch: YamlNode, { budget }: Context, options?: YamlNode): Resource[] {
  const [allowsNameChange, allowsKindChange] = ["allowNameChange", "allowKindChange"].map(
    (option) => textAt(options, option) === "true",
  );
  const content = without(
    patch,
    allowsKindChange ? ["apiVersion"] : ["apiVersion", "kind"],
    allowsNameChange ? ["namespace"] : ["name", "namespace"],
  );
  const node = strategicMerge(resource.node, content, { budget, hasSchema: isBuiltIn(resource.id) });
  return node ? [withNode(allowsNameChange || allowsKindChange ? withIdRecorded(resource) : resource, node)] : [];
}

/** A patch without the fields that only say what it is for. */
function without(patch: YamlNode, fields: readonly string[], metadataFields: readonly string[]): YamlNode {
  if (patch.kind !== "map") return patch;
  const entries = new Map([...patch.entries].filter(([key]) => !fields.includes(key)));
  const metadata = entries.get("metadata");
  if (metadata) entries.set("metadata", { ...metadata, value: without(metadata.value, metadataFields, []) });
  return mapNode(entries, patch);
}
