// Carries the renames of a whole build into the fields that refer to the renamed objects.
import type { Budget } from "../../model/index.js";
import { entryOf, itemsAt, listNode, mapNode, scalarNode, textAt } from "../yaml/index.js";
import type { YamlMap, YamlNode } from "../yaml/index.js";
import { edit } from "./edit.js";
import { isOfKind } from "./field-specs.js";
import type { ReferenceSpec } from "./field-specs.js";
import { effectiveNamespace, isClusterScoped, originalId, withNode } from "./resource.js";
import type { Resource } from "./resource.js";

export function followRenames(
  resources: readonly Resource[],
  specs: readonly ReferenceSpec[],
  budget: Budget,
): readonly Resource[] {
  const byFormerName = new Map<string, Set<Resource>>();
  for (const resource of resources) {
    for (const { name } of resource.formerIds)
      byFormerName.set(name, (byFormerName.get(name) ?? new Set()).add(resource));
  }
  const writtenNamespaces = new Set(resources.map((resource) => effectiveNamespace(originalId(resource))));

  const referent = (referrer: Resource, { to }: ReferenceSpec, name = "", namespace?: string) => {
    const named = [...(byFormerName.get(name) ?? [])];
    budget.spend(named.length);
    const idThen = namespace && writtenNamespaces.has(namespace) ? originalId : (resource: Resource) => resource.id;
    const candidates = named
      .filter((candidate) => isOfKind(candidate.id, to) && canReference(referrer, candidate))
      .filter((candidate) => namespace === undefined || effectiveNamespace(idThen(candidate)) === namespace);
    return closest(referrer, candidates);
  };

  return resources.map((referrer) => {
    budget.spend(specs.length / 10);
    let { node } = referrer;
    for (const spec of specs.filter((spec) => appliesTo(referrer, spec))) {
      const follow = (old: YamlNode): YamlNode => {
        if (old.kind === "map")
          return pointedAt(old, referent(referrer, spec, textAt(old, "name"), textAt(old, "namespace")));
        const target = referent(referrer, spec, textAt(old));
        return target ? scalarNode(target.id.name, old) : old;
      };
      const change = (old: YamlNode) => (old.kind === "list" ? listNode(old.items.map(follow), old) : follow(old));
      node = edit(node, spec.steps, { budget, change });
    }
    return withNode(referrer, node);
  });
}

/** A binding's `roleRef` says for itself whether it means a Role or a ClusterRole. */
function appliesTo({ id, node }: Resource, spec: ReferenceSpec): boolean {
  return isOfKind(id, spec) && (spec.steps[0] !== "roleRef" || textAt(node, "roleRef", "kind") === spec.to.kind);
}

function canReference({ id: from, node }: Resource, { id: to }: Resource): boolean {
  if (from.kind === "RoleBinding" && to.kind === "ServiceAccount") {
    const namespaces = itemsAt(node, "subjects").map((subject) => textAt(subject, "namespace"));
    if (namespaces.includes(effectiveNamespace(to))) return true;
  }
  return isClusterScoped(from) || isClusterScoped(to) || effectiveNamespace(from) === effectiveNamespace(to);
}

/** Where one base is included twice, a reference means the copy that went through the same layers. */
function closest(referrer: Resource, candidates: readonly Resource[]): Resource | undefined {
  if (candidates.length <= 1) return candidates[0];
  const sharing = (emptyMatches: boolean) =>
    candidates.filter(
      ({ prefixes, suffixes }) =>
        haveSameEnding(prefixes, referrer.prefixes, emptyMatches) &&
        haveSameEnding(suffixes, referrer.suffixes, emptyMatches),
    );
  const loosely = sharing(true);
  return loosely.length > 1 ? sharing(false)[0] : loosely[0];
}

function haveSameEnding(a: readonly string[], b: readonly string[], emptyMatches: boolean): boolean {
  const shared = Math.min(a.length, b.length);
  if (shared === 0) return emptyMatches || a.length === b.length;
  return a.slice(-shared).join("\n") === b.slice(-shared).join("\n");
}

function pointedAt(reference: YamlMap, target: Resource | undefined): YamlNode {
  const entries = new Map(reference.entries);
  for (const key of ["name", "namespace"] as const) {
    const text = target?.id[key];
    if (text) entries.set(key, entryOf(scalarNode(text, entries.get(key) ?? reference)));
  }
  return mapNode(entries, reference);
}
