// The rules of a Role or ClusterRole, and of those that it aggregates.
import { allows, entriesAt, isBuiltInGroup, isResolved, itemsAt, locationOf, readable } from "../../model/index.js";
import { nodeAt, textAt, UNKNOWN } from "../../model/index.js";
import type { Grant, GrantGap, Grants, KubeObject, Location, YamlNode } from "../../model/index.js";

export const RBAC_GROUP = "rbac.authorization.k8s.io";

/** Where a binding makes a role's rules hold. */
export type GrantScope = Pick<Grant, "clusterWide" | "namespace">;

type Rule = Pick<Grant, "groups" | "resources" | "verbs" | "names">;

/** Kubernetes' own roles that scaffolds bind. Any other that an install does not define is unresolved. */
export const BUILT_IN_ROLES: ReadonlyMap<string, readonly Rule[]> = new Map([
  [
    "system:auth-delegator",
    [
      { groups: ["authentication.k8s.io"], resources: ["tokenreviews"], verbs: ["create"] },
      { groups: ["authorization.k8s.io"], resources: ["subjectaccessreviews"], verbs: ["create"] },
    ],
  ],
  [
    "extension-apiserver-authentication-reader",
    [
      {
        groups: [""],
        resources: ["configmaps"],
        verbs: ["get", "list", "watch"],
        names: ["extension-apiserver-authentication"],
      },
    ],
  ],
]);

export function grantGap(at: Location, reason: string, mayGrant?: GrantGap["mayGrant"]): GrantGap {
  return { at: locationOf(at), reason, mayHide: ["field"], mayGrant };
}

export function mergeGrants(all: readonly Grants[]): Grants {
  return { items: all.flatMap(({ items }) => items), unresolved: all.flatMap(({ unresolved }) => unresolved) };
}

export function onlyGaps(...unresolved: GrantGap[]): Grants {
  return { items: [], unresolved };
}

/** @param clusterRoles Those that the role may aggregate. */
export function grantsOfRole(role: KubeObject, scope: GrantScope, clusterRoles: readonly KubeObject[]): Grants {
  const parts: Grants[] = [];
  const roles = new Set([role]);
  // A set visits what is added on the way, and roles that select each other end the loop too.
  for (const member of roles) {
    if (member.uncertain || entriesAt(member.node).has(UNKNOWN)) {
      parts.push(onlyGaps(grantGap(member.at, `has the ${describe(member)}, a part of which is unknown`)));
    }
    const selectors = itemsAt(member.node, "aggregationRule", "clusterRoleSelectors");
    if (selectors.length === 0) {
      parts.push(ownRules(member, scope));
      continue;
    }
    // Kubernetes overwrites the rules of an aggregated role with those of the roles that it selects.
    const selected = clusterRoles.filter(
      (other) => other !== member && selectors.some((selector) => maySelect(selector, other)),
    );
    for (const other of selected) roles.add(other);
    parts.push(onlyGaps(aggregationGap(member, selected)));
  }
  return mergeGrants(parts);
}

/** Other projects extend an aggregated role with their own API groups. One that selects nothing here is wholly theirs. */
function aggregationGap(role: KubeObject, selected: readonly KubeObject[]): GrantGap {
  if (selected.length === 0) return grantGap(role.at, `has the ${describe(role)}, which aggregates none of its roles`);
  return grantGap(
    role.at,
    `has the ${describe(role)}, which other installs may extend`,
    ({ group, isOwnGroup }) => !isOwnGroup && !isBuiltInGroup(group),
  );
}

/** A label that is unknown counts as a match, so that no grant is reported missing because of it. */
function maySelect(selector: YamlNode, role: KubeObject): boolean {
  const labels = entriesAt(role.node, "metadata", "labels");
  if (labels.has(UNKNOWN)) return true;
  const hasLabel = (key: string, values: readonly (string | undefined)[]) => {
    const label = textAt(labels.get(key)?.value);
    if (label === undefined) return !isResolved(key);
    return values.some((value = "") => value === label || !isResolved(value + label));
  };
  const meets = (expression: YamlNode) => {
    const key = textAt(expression, "key") ?? "";
    const values = itemsAt(expression, "values").map((value) => textAt(value));
    switch (textAt(expression, "operator")) {
      case "In":
        return hasLabel(key, values);
      case "NotIn":
        return !labels.has(key) || !values.includes(textAt(labels.get(key)?.value));
      case "Exists":
        return labels.has(key) || !isResolved(key);
      case "DoesNotExist":
        return !labels.has(key);
      default:
        return true;
    }
  };
  return (
    [...entriesAt(selector, "matchLabels")].every(([key, { value }]) => hasLabel(key, [textAt(value)])) &&
    itemsAt(selector, "matchExpressions").every(meets)
  );
}

function ownRules(role: KubeObject, scope: GrantScope): Grants {
  const rules = nodeAt(role.node, "rules");
  if (rules && !isListOrEmpty(rules)) return malformed(role, rules, "rules is not a list");
  return mergeGrants(itemsAt(rules).map((rule) => grantsOfRule(role, rule, scope)));
}

function grantsOfRule(role: KubeObject, rule: YamlNode, scope: GrantScope): Grants {
  const unknown = `has a rule in ${describe(role)} that is not fully known`;
  if (entriesAt(rule).has(UNKNOWN)) return onlyGaps(grantGap(rule, unknown));
  if (rule.kind !== "map") return malformed(role, rule, "a rule is not a map");
  for (const key of ["apiGroups", "resources", "verbs", "resourceNames"]) {
    const list = nodeAt(rule, key);
    const isValid = !list || (isListOrEmpty(list) && itemsAt(list).every(isText));
    if (!isValid) return malformed(role, list, `${key} is not a list of strings`);
  }
  if (itemsAt(rule, "nonResourceURLs").length > 0 && itemsAt(rule, "resources").length === 0) return onlyGaps();
  const lacking = ["apiGroups", "resources", "verbs"].find((key) => itemsAt(rule, key).length === 0);
  if (lacking) return malformed(role, rule, `a rule has no ${lacking}`);

  // A bare `-` is the empty string, and so the core group.
  const textsAt = (key: string) => itemsAt(rule, key).map((item) => textAt(item) ?? "");
  const names = textsAt("resourceNames");
  const grantWith = (read: (texts: string[]) => string[]): Grant => ({
    groups: read(textsAt("apiGroups")),
    resources: read(textsAt("resources")),
    verbs: read(textsAt("verbs")),
    names: names.length > 0 ? names : undefined,
    ...scope,
    role: role.name,
    at: locationOf(rule),
  });
  const certain = grantWith((texts) => texts.filter(isResolved));
  if (["apiGroups", "resources", "verbs"].flatMap(textsAt).every(isResolved))
    return { items: [certain], unresolved: [] };
  const widest = grantWith((texts) => (texts.every(isResolved) ? texts : ["*"]));
  return { items: [certain], unresolved: [grantGap(rule, unknown, (request) => allows(widest, request))] };
}

function isListOrEmpty(node: YamlNode): boolean {
  return node.kind === "list" || node.kind === "unknown" || (node.kind === "scalar" && node.value === null);
}

function isText(node: YamlNode): boolean {
  return node.kind === "scalar" || node.kind === "unknown";
}

function malformed(role: KubeObject, at: Location, cause: string): Grants {
  return onlyGaps(grantGap(at, `has the malformed ${describe(role)}: ${cause} at ${at.path}:${at.line}`));
}

export function describe({ kind, name }: Pick<KubeObject, "kind" | "name">): string {
  return `${kind} ${readable(name)}`;
}
