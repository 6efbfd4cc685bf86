import type { Location } from "./finding.js";
import type { Found, Unresolved } from "./found.js";
import { remember } from "./remember.js";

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
  const byResource = remember(indexes, grants.items, () => indexByResource(grants.items));
  const isAllowedBy = (spelling: string) => byResource.get(spelling)?.some((grant) => allows(grant, request));
  if (spellingsOf(request.resource).some(isAllowedBy)) return "granted";
  return grants.unresolved.some(({ mayGrant }) => mayGrant?.(request) ?? true) ? "unknown" : "missing";
}

const indexes = new WeakMap<readonly Grant[], ReadonlyMap<string, readonly Grant[]>>();

function indexByResource(grants: readonly Grant[]): Map<string, Grant[]> {
  const index = new Map<string, Grant[]>();
  for (const grant of grants) for (const resource of grant.resources) remember(index, resource, () => []).push(grant);
  return index;
}

/** The ways in which a rule can name a resource. */
function spellingsOf(resource: string): string[] {
  const [, subresource] = resource.split("/");
  return subresource === undefined ? [resource, "*"] : [resource, "*", `*/${subresource}`];
}

/** Matches as the API server does, except that a rule for named objects is taken to name the right ones. */
export function allows(grant: Grant, { verb, group, resource, clusterWide }: AccessRequest): boolean {
  if (clusterWide && !grant.clusterWide) return false;
  // An object has no name yet when it is created.
  if (grant.names && verb === "create") return false;
  return (
    covers(grant.verbs, verb) &&
    covers(grant.groups, group) &&
    spellingsOf(resource).some((spelling) => grant.resources.includes(spelling))
  );
}

function covers(granted: readonly string[], wanted: string): boolean {
  return granted.includes(wanted) || granted.includes("*");
}
