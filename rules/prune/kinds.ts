// What Kubernetes serves, as far as judging an allowlist entry needs it.

export interface Entry {
  /** `core` for the core group, however the entry spells it. */
  readonly group: string;
  readonly version: string;
  readonly kind: string;
}

/** Each built-in kind, under the group and version that serve it today. */
const CURRENT = {
  "core/v1": `Binding ComponentStatus ConfigMap Endpoints Event LimitRange Namespace Node PersistentVolume
    PersistentVolumeClaim Pod PodTemplate ReplicationController ResourceQuota Secret Service ServiceAccount`,
  "apps/v1": "ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet",
  "batch/v1": "CronJob Job",
  "autoscaling/v2": "HorizontalPodAutoscaler",
  "policy/v1": "Eviction PodDisruptionBudget",
  "admissionregistration.k8s.io/v1": `MutatingWebhookConfiguration ValidatingWebhookConfiguration
    ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding`,
  "apiextensions.k8s.io/v1": "CustomResourceDefinition",
  "apiregistration.k8s.io/v1": "APIService",
  "certificates.k8s.io/v1": "CertificateSigningRequest",
  "coordination.k8s.io/v1": "Lease",
  "discovery.k8s.io/v1": "EndpointSlice",
  "flowcontrol.apiserver.k8s.io/v1": "FlowSchema PriorityLevelConfiguration",
  "networking.k8s.io/v1": "IPAddress Ingress IngressClass NetworkPolicy ServiceCIDR",
  "node.k8s.io/v1": "RuntimeClass",
  "rbac.authorization.k8s.io/v1": "ClusterRole ClusterRoleBinding Role RoleBinding",
  "resource.k8s.io/v1": "DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice",
  "scheduling.k8s.io/v1": "PriorityClass",
  "storage.k8s.io/v1": "CSIDriver CSINode CSIStorageCapacity StorageClass VolumeAttachment VolumeAttributesClass",
};

const BUILT_IN: readonly Entry[] = Object.entries(CURRENT).flatMap(([groupVersion, kinds]) =>
  kinds.split(/\s+/).flatMap((kind) => parseEntry(`${groupVersion}/${kind}`) ?? []),
);

/** The groups whose every kind we know, each with those that it no longer has or serves only as a subresource. */
const CLOSED_GROUPS = new Map([
  ["core", []],
  ["apps", ["PetSet", "Scale"]],
  ["batch", ["JobTemplate", "ScheduledJob"]],
  ["autoscaling", ["Scale"]],
  ["policy", ["PodSecurityPolicy"]],
]);

const PRUNED_BY_DEFAULT = new Set(
  `ConfigMap CronJob DaemonSet Deployment Endpoints Ingress Job Namespace PersistentVolume PersistentVolumeClaim Pod
  ReplicaSet ReplicationController Secret Service StatefulSet`.split(/\s+/),
);

const RISKY = [
  { group: "core", kind: "Namespace", loss: "everything in it" },
  { group: "core", kind: "PersistentVolume", loss: "its claim's storage, and perhaps the data" },
  { group: "core", kind: "PersistentVolumeClaim", loss: "the data on its volume, unless that is retained" },
  { group: "apiextensions.k8s.io", kind: "CustomResourceDefinition", loss: "every object of that kind in the cluster" },
];

export function parseEntry(text: string): Entry | undefined {
  const [group, version, kind, ...more] = text.split("/");
  if (version === undefined || kind === undefined || more.length > 0) return undefined;
  return { group: group || "core", version, kind };
}

export function formatEntry({ group, version, kind }: Entry): string {
  return `${group}/${version}/${kind}`;
}

/** kubectl accepts a kind as it is declared, or all in lower case. */
export function isSpellingOf(written: string, kind: string): boolean {
  return written === kind || written === kind.toLowerCase();
}

/** The built-in kind that a name means, whatever its case and even in the plural. */
export function builtInNamed(name: string): Entry | undefined {
  const wanted = name.toLowerCase();
  const forms = (kind: string) => [kind, `${kind}s`, `${kind}es`, kind.replace(/y$/, "ies")];
  return BUILT_IN.find(({ kind }) => forms(kind.toLowerCase()).includes(wanted));
}

/** Whether Kubernetes is known never to have served the kind in that group. A dotted group may be anyone's. */
export function neverExisted({ group, kind }: Entry): boolean {
  const former = CLOSED_GROUPS.get(group);
  if (!former) return !group.includes(".") && group !== "extensions" && builtInNamed(kind) !== undefined;
  const present = BUILT_IN.filter((known) => known.group === group).map((known) => known.kind);
  return ![...present, ...former].some((known) => isSpellingOf(kind, known));
}

/** For a kind whose deletion destroys more than the object, what goes with it. */
export function riskOf({ group, kind }: Entry): { readonly kind: string; readonly loss: string } | undefined {
  return RISKY.find((risky) => risky.group === group && isSpellingOf(kind, risky.kind));
}

export function isPrunedByDefault({ group, kind }: Entry): boolean {
  return PRUNED_BY_DEFAULT.has(kind) && builtInNamed(kind)?.group === group;
}
