// What Cluster API and its neighbours mean by pause, for the front ends of every language.
import { CORE_GROUP, isBuiltInGroup, isClusterApiGroup, isCoreKind, type Kind } from "./kind.js";
import type { Settings } from "./settings.js";

/** Its presence pauses one object, whatever its value. */
export const PAUSED_ANNOTATION = "cluster.x-k8s.io/paused";

/** The `annotation` above; the `cluster`'s `spec.paused`; or a `private` switch of the project's own. */
export type PauseSignal = "annotation" | "cluster" | "private";

/** The parts of an object that can hold a switch, and whose changes make no new generation. */
export const METADATA_PARTS = ["annotations", "labels"] as const;
export type MetadataPart = (typeof METADATA_PARTS)[number];

/**
 * How far the convention binds a kind.
 * - `contract`: a provider contract asks it to stop.
 * - `bound`: it belongs to one Cluster.
 * - `own`: the repository defines it, outside Cluster API.
 * - `exempt`: any other custom kind, such as a template or an identity.
 */
export type PauseObligation = "contract" | "bound" | "own" | "exempt" | "built-in" | "unknown";

export function obligationOf(
  kind: Kind,
  seen: {
    readonly own: boolean;
    readonly fetchesCluster: boolean;
    /** Its type and its reconciler were read, and only its name speaks of a contract. */
    readonly lacksContractProof?: boolean;
  },
): PauseObligation {
  if (isBuiltInGroup(kind.group) && !seen.own) return "built-in";
  if (isContractKind(kind)) return seen.lacksContractProof ? "own" : "contract";
  if (isCoreKind(kind, "Cluster") || isCoreKind(kind, "Machine")) return "bound";
  if (seen.fetchesCluster && !/templates?$/i.test(kind.name)) return "bound";
  return seen.own && !isClusterApiGroup(kind.group) ? "own" : "exempt";
}

function isContractKind({ group, name }: Kind): boolean {
  if (group === `ipam.${CORE_GROUP}`) return /^ipaddressclaims?$/i.test(name);
  if (group === `bootstrap.${CORE_GROUP}` && /configs?$/i.test(name)) return true;
  return (
    /^(infrastructure|controlplane|bootstrap)\.cluster\.x-k8s\.io$/.test(group) &&
    /(cluster|machine|machinepool|controlplane)s?$/i.test(name)
  );
}

/** Fields of `spec` that promise a way to pause an own kind. */
export const PAUSE_FIELDS: readonly string[] = ["paused", "pause", "suspend"];

/** Whether a field, annotation or function is named like a pause switch. */
export function isNamedLikePause(name: string): boolean {
  return /pause|suspend/i.test(name);
}

/** The signal that an annotation carries, if any. */
export function signalOfAnnotation(
  key: string,
  { switches, switchesOnly }: Settings["pause"],
): PauseSignal | undefined {
  if (key === PAUSED_ANNOTATION) return "annotation";
  const isSwitchByName = !switchesOnly && isNamedLikePause(key.slice(key.lastIndexOf("/") + 1));
  return isSwitchByName || switches.includes(key) ? "private" : undefined;
}

/** Whether Cluster API's two signals apply. */
export function belongsToCluster(obligation: PauseObligation): boolean {
  return obligation === "contract" || obligation === "bound";
}
