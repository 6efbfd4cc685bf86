import { nodeAt, itemsAt, textAt } from "../yaml/index.js";
import type { YamlNode } from "../yaml/index.js";
import type { Context } from "./context.js";
import { OWN_LABELS, fieldSpecsAt } from "./field-specs.js";
import type { Configuration } from "./field-specs.js";
import { setImage, setReplicas } from "./images.js";
import { addAffix, addEntries, setNamespace } from "./metadata.js";
import { applyMergePatch, applyPatch } from "./patches.js";
import { applyReplacements } from "./replacements.js";
import type { Resource } from "./resource.js";

type Step = (resources: readonly Resource[], entry: YamlNode, context: Context) => readonly Resource[];

/** Runs a step for each entry of a list. */
export function applyEach(
  resources: readonly Resource[],
  entries: readonly YamlNode[],
  step: Step,
  context: Context,
): readonly Resource[] {
  return entries.reduce((current, entry) => step(current, entry, context), resources);
}

/** Applies a kustomization's own fields, in kustomize's order. */
export function transform(
  resources: readonly Resource[],
  kustomization: YamlNode,
  specs: Configuration,
  context: Context,
): readonly Resource[] {
  const { budget } = context;
  const field = (name: string) => nodeAt(kustomization, name);
  const entries = (name: string) => itemsAt(kustomization, name);
  const addLabels: Step = (current, entry) => {
    const includes = (what: string) => textAt(entry, `include${what}`) === "true";
    const standard = includes("Selectors")
      ? specs.commonLabels
      : includes("Templates")
        ? specs.templateLabels
        : [OWN_LABELS];
    return addEntries(current, nodeAt(entry, "pairs"), [...standard, ...fieldSpecsAt(entry, "fields")], budget);
  };

  resources = applyEach(resources, entries("patchesStrategicMerge"), applyMergePatch, context);
  resources = applyEach(resources, entries("patches"), applyPatchOrFile, context);
  resources = setNamespace(resources, field("namespace"), { specs: specs.namespace }, budget);
  resources = addAffix(resources, field("namePrefix"), { specs: specs.namePrefix, side: "prefixes" }, budget);
  resources = addAffix(resources, field("nameSuffix"), { specs: specs.nameSuffix, side: "suffixes" }, budget);
  resources = applyEach(resources, entries("labels"), addLabels, context);
  resources = addEntries(resources, field("commonLabels"), specs.commonLabels, budget);
  resources = addEntries(resources, field("commonAnnotations"), specs.commonAnnotations, budget);
  resources = applyEach(resources, entries("patchesJson6902"), applyPatch, context);
  resources = applyEach(resources, entries("replicas"), setReplicas, context);
  resources = applyEach(resources, entries("images"), setImage, context);
  return applyEach(resources, entries("replacements"), applyReplacements, context);
}

/** Before version 5, an entry of `patches` could be the bare name of a file. */
function applyPatchOrFile(resources: readonly Resource[], entry: YamlNode, context: Context): readonly Resource[] {
  return (entry.kind === "scalar" ? applyMergePatch : applyPatch)(resources, entry, context);
}

/** Applies a document of `transformers`. Those that are built in do what a kustomization's fields do. */
export function applyTransformer(
  resources: readonly Resource[],
  config: YamlNode,
  context: Context,
): readonly Resource[] {
  const { budget } = context;
  const kind = textAt(config, "kind");
  const specs = fieldSpecsAt(config, "fieldSpecs");
  switch (textAt(config, "apiVersion") === "builtin" && kind) {
    case "PatchTransformer":
    case "PatchJson6902Transformer":
      return applyPatch(resources, config, context);
    case "PatchStrategicMergeTransformer":
      return applyEach(
        resources,
        [...itemsAt(config, "paths"), ...[nodeAt(config, "patches") ?? []].flat()],
        applyMergePatch,
        context,
      );
    case "NamespaceTransformer":
      return setNamespace(
        resources,
        nodeAt(config, "metadata", "namespace"),
        { specs, unsetOnly: textAt(config, "unsetOnly") === "true" },
        budget,
      );
    case "PrefixTransformer":
    case "SuffixTransformer":
    case "PrefixSuffixTransformer":
      resources = addAffix(resources, nodeAt(config, "prefix"), { specs, side: "prefixes" }, budget);
      return addAffix(resources, nodeAt(config, "suffix"), { specs, side: "suffixes" }, budget);
    case "LabelTransformer":
    case "AnnotationsTransformer":
      return addEntries(resources, nodeAt(config, "labels") ?? nodeAt(config, "annotations"), specs, budget);
    case "ReplacementTransformer":
      return applyEach(resources, itemsAt(config, "replacements"), applyReplacements, context);
    case "ImageTagTransformer":
      return applyEach(resources, [nodeAt(config, "imageTag") ?? []].flat(), setImage, context);
    case "ReplicaCountTransformer":
      return applyEach(resources, [nodeAt(config, "replica") ?? []].flat(), setReplicas, context);
    default:
      context.gap("field", config, `has the transformer ${kind ?? "of no kind"}, which is never run`);
      return resources;
  }
}
