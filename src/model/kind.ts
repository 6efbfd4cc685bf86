export interface Kind {
  /** Empty for Kubernetes' core group. */
  readonly group: string;
  /** `AWSMachine`, or the plural `awsmachines` where the code gives no more. */
  readonly name: string;
  readonly version?: string;
  /** The import path of its Go type. */
  readonly package?: string;
}

/** The group of Cluster API's own kinds, such as Cluster and Machine. */
export const CORE_GROUP = "cluster.x-k8s.io";

/** The same for a kind's name and its plural, so that how the code spells it changes no finding's identity. */
export function kindKey({ group, name }: Kind): string {
  return `${group}/${name.toLowerCase().replace(/(ies|y|[es]+)$/, "")}`;
}

export function isCoreKind(kind: Kind, name: "Cluster" | "Machine" | "MachinePool"): boolean {
  return kind.group === CORE_GROUP && kind.name.toLowerCase().replace(/s$/, "") === name.toLowerCase();
}

export function isClusterApiGroup(group: string): boolean {
  return group === CORE_GROUP || group.endsWith(`.${CORE_GROUP}`);
}

/** Kubernetes serves these itself. Custom groups under k8s.io, such as the Gateway API's, are not among them. */
const BUILT_IN_GROUPS =
  /^(|apps|autoscaling|batch|extensions|policy|(admissionregistration|apiextensions|apiregistration|authentication|authorization|certificates|coordination|discovery|events|flowcontrol\.apiserver|networking|node|rbac\.authorization|resource|scheduling|storage)\.k8s\.io)$/;

export function isBuiltInGroup(group: string): boolean {
  return BUILT_IN_GROUPS.test(group);
}
