// The transformers that set namespaces, names, labels and annotations.
import type { Budget } from "../../model/index.js";
import { entriesAt, mapNode, scalarNode, textAt } from "../yaml/index.js";
import type { YamlNode } from "../yaml/index.js";
import { edit } from "./edit.js";
import type { Editor } from "./edit.js";
import { isOfKind } from "./field-specs.js";
import type { FieldSpec } from "./field-specs.js";
import { spendOnValue } from "./limits.js";
import { isClusterScoped, withIdRecorded, withNode } from "./resource.js";
import type { Resource } from "./resource.js";

const OWN_NAMESPACE: FieldSpec = { steps: ["metadata", "namespace"], create: true };
const STEPS_PER_COPY = 10;
const NEVER_RENAMED = ["CustomResourceDefinition", "APIService", "Namespace"];

/** Changes each field that the specs give for a resource, once. */
export function editFields(resource: Resource, specs: readonly FieldSpec[], editor: Editor): Resource {
  editor.budget.spend(STEPS_PER_COPY + specs.length / 10);
  const own = specs.filter((spec) => isOfKind(resource.id, spec));
  const distinct = new Map(
    own.toSorted((a, b) => Number(a.create) - Number(b.create)).map((spec) => [spec.steps.join("/"), spec]),
  );
  let { node } = resource;
  for (const { steps, create } of distinct.values()) {
    node = edit(node, steps, create ? editor : { budget: editor.budget, change: editor.change });
  }
  return withNode(resource, node);
}

export function setNamespace(
  resources: readonly Resource[],
  namespace: YamlNode | undefined,
  { specs, unsetOnly = false }: { specs: readonly FieldSpec[]; unsetOnly?: boolean },
  budget: Budget,
): readonly Resource[] {
  if (!namespace || !textAt(namespace)) return resources;
  const change = (old: YamlNode) => (unsetOnly && textAt(old) ? old : namespace);
  // Old scaffolds list metadata/namespace for every kind. Kustomize decides that one by scope alone.
  const elsewhere = specs.filter(({ steps }) => steps.join("/") !== "metadata/namespace");
  const everywhere = [OWN_NAMESPACE, ...elsewhere];
  return resources.map((resource) => {
    const editor = { budget, change, createAt: namespace };
    const moved = editFields(withIdRecorded(resource), isClusterScoped(resource.id) ? elsewhere : everywhere, editor);
    return /^(Cluster)?RoleBinding$/.test(moved.id.kind) ? withDefaultSubjectsMoved(moved, editor) : moved;
  });
}

/** A subject named `default` moves with the binding. Any other follows its ServiceAccount, if the build holds that. */
function withDefaultSubjectsMoved(binding: Resource, editor: Editor): Resource {
  const change = (subject: YamlNode) =>
    textAt(subject, "name") === "default" ? edit(subject, ["namespace"], editor) : subject;
  return withNode(binding, edit(binding.node, ["subjects", "*"], { budget: editor.budget, change }));
}

export function addAffix(
  resources: readonly Resource[],
  affix: YamlNode | undefined,
  { specs, side }: { specs: readonly FieldSpec[]; side: "prefixes" | "suffixes" },
  budget: Budget,
): readonly Resource[] {
  const text = textAt(affix);
  if (!affix || !text) return resources;
  const change = (old: YamlNode) => {
    const name = textAt(old) ?? "";
    spendOnValue(budget, name.length + text.length);
    return scalarNode(side === "prefixes" ? text + name : name + text, old);
  };
  return resources.map((resource) => {
    if (NEVER_RENAMED.includes(resource.id.kind)) return resource;
    const marked = { ...withIdRecorded(resource), [side]: [...resource[side], text] };
    return editFields(marked, specs, { budget, change, createAt: affix });
  });
}

/** Adds labels or annotations. */
export function addEntries(
  resources: readonly Resource[],
  pairs: YamlNode | undefined,
  specs: readonly FieldSpec[],
  budget: Budget,
): readonly Resource[] {
  const added = entriesAt(pairs);
  if (!pairs || added.size === 0) return resources;
  const change = (old: YamlNode) => {
    budget.spend(entriesAt(old).size + added.size);
    return mapNode([...entriesAt(old), ...added], old);
  };
  return resources.map((resource) => editFields(resource, specs, { budget, change, createAt: pairs }));
}
