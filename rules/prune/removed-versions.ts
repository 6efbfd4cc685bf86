// The API versions that Kubernetes no longer serves, up to release 1.36.
import { builtInNamed, isSpellingOf, type Entry } from "./kinds.js";

/** Without kinds, a row holds for the whole version. Several versions came back later for other kinds. */
type Removal = readonly [groupVersion: string, release: string, kinds?: string];

/** The first row that matches decides. */
const REMOVALS: readonly Removal[] = [
  ["admissionregistration.k8s.io/v1alpha1", "1.32", "ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding"],
  ["admissionregistration.k8s.io/v1beta1", "1.22", "MutatingWebhookConfiguration ValidatingWebhookConfiguration"],
  ["admissionregistration.k8s.io/v1beta1", "1.34", "ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding"],
  ["apiextensions.k8s.io/v1beta1", "1.22"],
  ["apiregistration.k8s.io/v1beta1", "1.22"],
  ["apps/v1beta1", "1.16"],
  ["apps/v1beta2", "1.16"],
  ["auditregistration.k8s.io/v1alpha1", "1.19"],
  ["authentication.k8s.io/v1beta1", "1.22", "TokenReview"],
  ["authorization.k8s.io/v1beta1", "1.22"],
  ["autoscaling/v2beta1", "1.25"],
  ["autoscaling/v2beta2", "1.26"],
  ["batch/v1beta1", "1.25"],
  ["batch/v2alpha1", "1.21"],
  ["certificates.k8s.io/v1beta1", "1.22", "CertificateSigningRequest"],
  ["coordination.k8s.io/v1beta1", "1.22", "Lease"],
  ["discovery.k8s.io/v1alpha1", "1.21"],
  ["discovery.k8s.io/v1beta1", "1.25"],
  ["events.k8s.io/v1beta1", "1.25"],
  ["extensions/v1beta1", "1.16", "DaemonSet Deployment NetworkPolicy PodSecurityPolicy ReplicaSet"],
  ["extensions/v1beta1", "1.22"],
  ["flowcontrol.apiserver.k8s.io/v1alpha1", "1.21"],
  ["flowcontrol.apiserver.k8s.io/v1beta1", "1.26"],
  ["flowcontrol.apiserver.k8s.io/v1beta2", "1.29"],
  ["flowcontrol.apiserver.k8s.io/v1beta3", "1.32"],
  ["networking.k8s.io/v1beta1", "1.22", "Ingress IngressClass"],
  ["node.k8s.io/v1alpha1", "1.24", "RuntimeClass"],
  ["node.k8s.io/v1beta1", "1.25", "RuntimeClass"],
  ["policy/v1beta1", "1.25"],
  ["rbac.authorization.k8s.io/v1alpha1", "1.23"],
  ["rbac.authorization.k8s.io/v1beta1", "1.22"],
  ["resource.k8s.io/v1alpha1", "1.27"],
  ["resource.k8s.io/v1alpha2", "1.31"],
  ["resource.k8s.io/v1alpha3", "1.34", "DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice"],
  ["scheduling.k8s.io/v1alpha1", "1.23", "PriorityClass"],
  ["scheduling.k8s.io/v1beta1", "1.22", "PriorityClass"],
  ["settings.k8s.io/v1alpha1", "1.20"],
  ["storage.k8s.io/v1alpha1", "1.24", "CSIStorageCapacity VolumeAttachment"],
  ["storage.k8s.io/v1alpha1", "1.35", "VolumeAttributesClass"],
  ["storage.k8s.io/v1beta1", "1.22", "CSIDriver CSINode StorageClass VolumeAttachment"],
  ["storage.k8s.io/v1beta1", "1.27", "CSIStorageCapacity"],
];

/** The Kubernetes release since which the kind is not served at the entry's API version. */
export function removedIn({ group, version, kind }: Entry): string | undefined {
  const isListed = (kinds: string | undefined) => kinds?.split(" ").some((known) => isSpellingOf(kind, known)) ?? true;
  return REMOVALS.find(([groupVersion, , kinds]) => groupVersion === `${group}/${version}` && isListed(kinds))?.[1];
}

/** The entry that names the same objects today. */
export function successorOf({ group, kind }: Entry): Entry | undefined {
  const current = builtInNamed(kind);
  // Events are served by two groups.
  return current && group === "events.k8s.io" ? { ...current, group } : current;
}
