// Where a shortfall is reported, the evidence for it, and the marker or rule that would mend it.
import {
  listed,
  allows,
  spellResource,
  type GeneratedRole,
  type Grant,
  type GroupResource,
  type RbacMarker,
  type Violation,
} from "../../src/model/index.js";
import type { Refusal, Shortfall } from "./shortfalls.js";

type Placed = Pick<Violation, "key" | "renamable" | "subject" | "at" | "cause" | "related">;

/** Findings about one resource have one cause, whichever rule reports them. */
export function causeOfResource(resource: GroupResource): string {
  return `access to ${spellResource(resource)}`;
}

/** A role that was not kept up with its markers, or with another copy, is one cause for all that it lacks. */
export function causeOfRole(path: string): string {
  return `the role in ${path}`;
}

/** @param callNote What the call does, for the evidence. */
export function explain(
  shortfall: Shortfall,
  generated: readonly GeneratedRole[],
  callNote: string,
): Placed & { readonly remedy: string } {
  const { key, subject, refusals, grantedBy } = shortfall;
  const [first] = refusals;
  const { call, caller } = first.need;
  const rule = ruleToExtend(first, generated);
  const role = generated.find(({ at }) => at.path === rule?.at.path);
  const marker = role?.markers.find((each) => asksFor(each, first));
  const isStale = marker !== undefined && !marker.ignoredIn;
  const laggingRule = grantedBy && rule;

  const path = [
    { at: caller.at, note: `${caller.name} starts here` },
    ...call.via.map((at, depth) => ({ at, note: depth === 0 ? "calls a helper" : "which calls another" })),
    { at: call.at, note: callNote },
  ];
  const lack = `${first.request.verb} on ${subject}`;
  const evidence = laggingRule
    ? [{ at: grantedBy.at, note: `${grantedBy.name} grants ${lack}` }]
    : [{ at: rule?.at ?? first.install.at, note: `${rule ? `the role ${rule.role}` : "the install"} lacks ${lack}` }];
  return {
    key,
    renamable: first.request.isOwnGroup === true && !laggingRule,
    subject,
    at: laggingRule?.at ?? call.at,
    cause: rule && (laggingRule ?? isStale) ? causeOfRole(rule.at.path) : causeOfResource(first.need),
    related: [...path, ...evidence],
    remedy: remedyFor(shortfall, rule, role, marker),
  };
}

/** Such as "config/default and charts/kiln do". */
export function installsDo({ refusals }: Shortfall): string {
  const names = [...new Set(refusals.map(({ install }) => install.name))];
  return `${listed(names)} ${names.length === 1 ? "does" : "do"}`;
}

function remedyFor({ refusals, verbs }: Shortfall, rule?: Grant, role?: GeneratedRole, marker?: RbacMarker): string {
  const { group, resource, clusterWide } = refusals[0].request;
  const written = `\`{apiGroups: ["${group}"], resources: [${resource}], verbs: [${verbs.join(", ")}]}\``;
  if (!rule || (clusterWide && !rule.clusterWide)) {
    return `Add the rule ${written} to a ClusterRole, and bind it with a ClusterRoleBinding`;
  }
  if (!role) return `Add the rule ${written} to the role in ${rule.at.path}:${rule.at.line}`;

  const regenerate = `generate ${role.at.path} again`;
  const place = marker && `${marker.at.path}:${marker.at.line}`;
  if (marker?.ignoredIn) return `Move the marker at ${place} to where controller-gen reads it, and ${regenerate}`;
  if (marker) return `The marker at ${place} asks for it: ${regenerate}`;
  const text = `// +kubebuilder:rbac:groups=${group || '""'},resources=${resource},verbs=${verbs.join(";")}`;
  return `Add the marker \`${text}\` and ${regenerate}`;
}

/** Only one that the role does not have yet: a role that is bound too narrowly is no marker's fault. */
function asksFor(marker: RbacMarker, { request, workload }: Refusal): boolean {
  const anywhere = { ...request, clusterWide: false };
  return (
    allows({ ...marker, clusterWide: true, role: "" }, anywhere) &&
    !workload.grants.items.some((each) => allows(each, anywhere))
  );
}

/** A rule of the role that the grant most likely belongs in. */
function ruleToExtend({ workload, need, request }: Refusal, generated: readonly GeneratedRole[]): Grant | undefined {
  const { items } = workload.grants;
  const [whole] = need.resource.split("/");
  const sizeOf = ({ role }: Grant) => items.filter((other) => other.role === role).length;
  const preferences: ((grant: Grant) => boolean)[] = [
    ({ clusterWide }) => clusterWide || !request.clusterWide,
    ({ role }) => /elect/.test(role) === (need.cause === "leader-election"),
    ({ groups, resources }) => groups.includes(need.group) && resources.some((each) => each === whole),
    ({ at }) => generated.some((role) => role.at.path === at.path),
  ];
  const best = preferences.reduce(
    (left, isPreferred) => (left.some(isPreferred) ? left.filter(isPreferred) : left),
    items,
  );
  return best.toSorted((a, b) => sizeOf(b) - sizeOf(a))[0];
}
