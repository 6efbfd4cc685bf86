import { idOf } from "../yaml/index.js";
import type { ObjectId, YamlNode } from "../yaml/index.js";

/** An object on its way through the layers of a build. */
export interface Resource {
  readonly node: YamlNode;
  readonly id: ObjectId;
  /** The ids that it had before, oldest first. Patches and references may still use them. */
  readonly formerIds: readonly ObjectId[];
  readonly prefixes: readonly string[];
  readonly suffixes: readonly string[];
  /** A generator made it, and its name gets a hash of its content. */
  readonly hashed?: boolean;
  /** The `vars` that take their value from it, each with its field path. */
  readonly vars?: readonly { readonly name: string; readonly path: string }[];
}

/** Kustomize takes every kind that it does not know, such as a custom one, to have a namespace. */
const CLUSTER_SCOPED = new Set(
  [
    "APIService CSIDriver CSINode CertificateSigningRequest ClusterRole ClusterRoleBinding ComponentStatus",
    "CustomResourceDefinition FlowSchema IngressClass MutatingWebhookConfiguration Namespace Node PersistentVolume",
    "PodSecurityPolicy PriorityClass PriorityLevelConfiguration RuntimeClass StorageClass",
    "ValidatingWebhookConfiguration VolumeAttachment",
  ].flatMap((kinds) => kinds.split(" ")),
);

export function resourceOf(node: YamlNode): Resource {
  return { node, id: idOf(node), formerIds: [], prefixes: [], suffixes: [] };
}

export function withNode(resource: Resource, node: YamlNode): Resource {
  return node === resource.node ? resource : { ...resource, node, id: idOf(node) };
}

/** Call this before anything that may change the id. */
export function withIdRecorded(resource: Resource): Resource {
  return { ...resource, formerIds: [...resource.formerIds, resource.id] };
}

export function originalId({ formerIds, id }: Resource): ObjectId {
  return formerIds[0] ?? id;
}

export function everyId({ formerIds, id }: Resource): ObjectId[] {
  return [...formerIds, id];
}

/** Whether kustomize has the kind's schema, and so knows its scope and how its lists merge. */
export function isBuiltIn({ group }: ObjectId): boolean {
  return !group.includes(".") || (group.endsWith(".k8s.io") && !group.startsWith("gateway."));
}

export function isClusterScoped(id: ObjectId): boolean {
  return CLUSTER_SCOPED.has(id.kind) && isBuiltIn(id);
}

export function effectiveNamespace(id: ObjectId): string {
  return isClusterScoped(id) ? "" : (id.namespace ?? "default");
}

/** Equal for two ids exactly if kustomize takes them for one object. */
export function idText(id: ObjectId): string {
  return `${id.group}/${id.version} ${id.kind} ${effectiveNamespace(id)}/${id.name}`;
}
