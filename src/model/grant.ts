import type { Location } from "./finding.js";
import type { Found, Unresolved } from "./found.js";

/** One rule of a role, as one binding gives it to an account. */
export interface Grant {
  readonly groups: readonly string[];
  /** Such as `widgets`, `widgets/status` or `*`. */
  readonly resources: readonly string[];
  readonly verbs: readonly string[];
  /** The rule's `resourceNames`, if it has any. */
  readonly names?: readonly string[];
  /** A ClusterRoleBinding gives it. A RoleBinding grants in one namespace only. */
  readonly clusterWide: boolean;
  /** That of the RoleBinding, if the install sets one. */
  readonly namespace?: string;
  /** The name of the role. */
  readonly role: string;
  /** The rule, in its source file or template. */
  readonly at: Location;
}

export interface Grants extends Found<Grant> {
  readonly unresolved: readonly GrantGap[];
}

/** A way in which an account may have more grants. Its `reason` completes "The install …". */
export interface GrantGap extends Unresolved {
  /** Narrows what it may grant. Without this, it may grant anything. */
  readonly mayGrant?: (request: AccessRequest) => boolean;
}

export interface AccessRequest {
  readonly verb: string;
  readonly group: string;
  /** The plural, and then any subresource: `widgets/status`. */
  readonly resource: string;
  /** It spans all namespaces, as the watches of a manager's cache do by default. */
  readonly clusterWide?: boolean;
  /** The repository defines the group, so nobody else is expected to grant it. */
  readonly isOwnGroup?: boolean;
}

/** `missing` only where nothing that is unresolved could grant the request. */
export function accessTo(grants: Grants, request: AccessRequest): "granted" | "missing" | "unknown" {
  if (grants.items.some((grant) => allows(grant, request))) return "granted";
  return grants.unresolved.some(({ mayGrant }) => mayGrant?.(request) ?? true) ? "unknown" : "missing";
}

/** Matches as the API server does, except that a rule for named objects is taken to name the right ones. */
export function allows(grant: Grant, { verb, group, resource, clusterWide }: AccessRequest): boolean {
  if (clusterWide && !grant.clusterWide) return false;
  // An object has no name yet when it is created.
  if (grant.names && verb === "create") return false;
  const [, subresource] = resource.split("/");
  const resourceSpellings = subresource === undefined ? [resource] : [resource, `*/${subresource}`];
  return (
    covers(grant.verbs, verb) &&
    covers(grant.groups, group) &&
    resourceSpellings.some((spelling) => covers(grant.resources, spelling))
  );
}

function covers(granted: readonly string[], wanted: string): boolean {
  return granted.includes(wanted) || granted.includes("*");
}
