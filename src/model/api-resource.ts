// From a kind to the resource that the API server serves it as.
import type { Location } from "./finding.js";
import { CORE_GROUP, type Kind } from "./kind.js";
import { remember } from "./remember.js";
import type { YamlNode } from "./yaml-node.js";

export interface ApiResource {
  /** Empty for the core group. */
  readonly group: string;
  readonly kind: string;
  readonly plural: string;
  readonly isNamespaced: boolean;
}

/** One that the repository holds a CRD or a Go type for. */
export interface OwnResource extends ApiResource {
  /** Every copy outside tests and docs that can be read without rendering it. The first gives the names. */
  readonly crds: readonly YamlNode[];
  /** Its Go type, in each version that has one. A copy of another project's CRD has none. */
  readonly types: readonly Location[];
}

/** The kinds of each group. A cluster-scoped one ends in `*`. */
const BUILT_IN_KINDS = {
  "": `Binding ComponentStatus* ConfigMap Endpoints Event LimitRange Namespace* Node* PersistentVolume*
    PersistentVolumeClaim Pod PodTemplate ReplicationController ResourceQuota Secret Service ServiceAccount`,
  apps: "ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet",
  autoscaling: "HorizontalPodAutoscaler",
  batch: "CronJob Job",
  extensions: "DaemonSet Deployment Ingress NetworkPolicy PodSecurityPolicy* ReplicaSet",
  policy: "PodDisruptionBudget PodSecurityPolicy*",
  "admissionregistration.k8s.io": `MutatingAdmissionPolicy* MutatingAdmissionPolicyBinding*
    MutatingWebhookConfiguration* ValidatingAdmissionPolicy* ValidatingAdmissionPolicyBinding*
    ValidatingWebhookConfiguration*`,
  "apiextensions.k8s.io": "CustomResourceDefinition*",
  "apiregistration.k8s.io": "APIService*",
  "authentication.k8s.io": "SelfSubjectReview* TokenReview*",
  "authorization.k8s.io":
    "LocalSubjectAccessReview SelfSubjectAccessReview* SelfSubjectRulesReview* SubjectAccessReview*",
  "certificates.k8s.io": "CertificateSigningRequest* ClusterTrustBundle*",
  "coordination.k8s.io": "Lease LeaseCandidate",
  "discovery.k8s.io": "EndpointSlice",
  "events.k8s.io": "Event",
  "flowcontrol.apiserver.k8s.io": "FlowSchema* PriorityLevelConfiguration*",
  "networking.k8s.io": "IPAddress* Ingress IngressClass* NetworkPolicy ServiceCIDR*",
  "node.k8s.io": "RuntimeClass*",
  "rbac.authorization.k8s.io": "ClusterRole* ClusterRoleBinding* Role RoleBinding",
  "resource.k8s.io": "DeviceClass* ResourceClaim ResourceClaimTemplate ResourceSlice*",
  "scheduling.k8s.io": "PriorityClass*",
  "storage.k8s.io": "CSIDriver* CSINode* CSIStorageCapacity StorageClass* VolumeAttachment* VolumeAttributesClass*",
};

const CLUSTER_API_KINDS = {
  [CORE_GROUP]:
    "Cluster ClusterClass Machine MachineDeployment MachineDrainRule MachineHealthCheck MachinePool MachineSet",
  [`addons.${CORE_GROUP}`]: "ClusterResourceSet ClusterResourceSetBinding",
  [`bootstrap.${CORE_GROUP}`]: "KubeadmConfig KubeadmConfigTemplate",
  [`clusterctl.${CORE_GROUP}`]: "Provider",
  [`controlplane.${CORE_GROUP}`]: "KubeadmControlPlane KubeadmControlPlaneTemplate",
  [`exp.${CORE_GROUP}`]: "MachinePool",
  [`ipam.${CORE_GROUP}`]: "IPAddress IPAddressClaim",
  [`runtime.${CORE_GROUP}`]: "ExtensionConfig*",
};

/** With those that only older releases of Kubernetes serve. */
export const BUILT_IN_RESOURCES: readonly ApiResource[] = resourcesIn(BUILT_IN_KINDS);
const CLUSTER_API_RESOURCES: readonly ApiResource[] = resourcesIn(CLUSTER_API_KINDS);

/**
 * The repository's own resource for a kind, or else that of Kubernetes or Cluster API. Nothing is guessed for other
 * projects' kinds.
 */
export function resourceOf({ group, name }: Kind, own: readonly OwnResource[]): ApiResource | undefined {
  const byName = remember(indexes, own, () => {
    // The first to have a name keeps it.
    const all = [...own, ...BUILT_IN_RESOURCES, ...CLUSTER_API_RESOURCES].reverse();
    return new Map(all.flatMap((each) => [each.kind, each.plural].map((one) => [`${each.group} ${one}`, each])));
  });
  return byName.get(`${group} ${name}`);
}

const indexes = new WeakMap<readonly OwnResource[], ReadonlyMap<string, ApiResource>>();

/** English's regular rules, which all of Kubernetes' own kinds but one follow. */
export function regularPluralOf(kind: string): string {
  const singular = kind.toLowerCase();
  if (/(s|x|z|ch|sh)$/.test(singular)) return `${singular}es`;
  return /[^aeiou]y$/.test(singular) ? `${singular.slice(0, -1)}ies` : `${singular}s`;
}

function resourcesIn(table: Readonly<Record<string, string>>): ApiResource[] {
  return Object.entries(table).flatMap(([group, entries]) =>
    entries.split(/\s+/).map((entry) => {
      const kind = entry.replace("*", "");
      const plural = kind === "Endpoints" ? "endpoints" : regularPluralOf(kind);
      return { group, kind, plural, isNamespaced: entry === kind };
    }),
  );
}
