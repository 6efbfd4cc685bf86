import type { Location } from "./finding.js";
import type { Found, Unresolved } from "./found.js";
import type { Grants } from "./grant.js";
import type { YamlNode } from "./yaml-node.js";
import { nodeAt } from "./yaml-query.js";

/** Objects that are applied together: a kustomization, a chart under one set of values, a folder, or what a function creates. */
export interface Install extends RenderedInstall {
  /** What the ServiceAccount of a workload of this install may do. */
  grantsOf(workload: KubeObject): Grants;
}

/** What an install's own sources say. Its grants also depend on other installs. */
export interface RenderedInstall extends InstallOrigin {
  readonly source: "plain" | "kustomize" | "helm" | "typescript";
  readonly objects: InstallObjects;
  /** The names of the kustomize installs that build on this one. */
  readonly includedBy?: readonly string[];
}

export interface InstallObjects extends Found<KubeObject> {
  readonly unresolved: readonly InstallGap[];
}

export interface InstallOrigin {
  /** What messages call it, such as `config/default`. The renders of one chart share it. */
  readonly name: string;
  readonly at: Location;
  /** The non-default Helm values that give these objects, as `a.b=true, c=x`. They rule out an error. */
  readonly values?: string;
  /** The condition, in code or on the cluster, under which these objects are created together. It rules out no error. */
  readonly condition?: string;
}

export interface KubeObject {
  /** Empty for the core group. */
  readonly group: string;
  readonly version: string;
  /** Like any text of an object, it may hold `UNKNOWN`. */
  readonly kind: string;
  /** Empty if the API server generates it. */
  readonly name: string;
  /** The name in the source, which neither a prefix nor a suffix changes. */
  readonly writtenName: string;
  /** Undefined if whoever applies the install chooses it. A cluster-scoped object may have one, which means nothing. */
  readonly namespace: string | undefined;
  readonly at: Location;
  /** All of its fields, each with the line that wrote it. Read them with `textAt`, `itemsAt` and `entriesAt`. */
  readonly node: YamlNode;
  /** It, or a field of it, exists only under a condition that could not be evaluated. */
  readonly uncertain: boolean;
}

/**
 * A way in which the objects may differ from what is installed. Its `reason` completes "The install …".
 * It may hide an `object`, or a `field` of those that are listed.
 */
export interface InstallGap extends Unresolved {
  /** A source could not be read or evaluated. Otherwise the gap comes from where and how the install is applied. */
  readonly isUnread: boolean;
  /** Narrows the objects that it may hide. Without this, they may be of any kind. */
  readonly mayHideKind?: (kind: string) => boolean;
}

/** Whether a gap may hide an object of one of these kinds. */
export function mayHideKinds({ mayHide, mayHideKind }: InstallGap, kinds: readonly string[]): boolean {
  return mayHide.includes("object") && (!mayHideKind || kinds.some(mayHideKind));
}

/** The part of a workload that holds the `metadata` and `spec` of its pods. */
export function podTemplateOf({ kind, node }: KubeObject): YamlNode | undefined {
  if (kind === "Pod") return node;
  return nodeAt(kind === "CronJob" ? nodeAt(node, "spec", "jobTemplate") : node, "spec", "template");
}
