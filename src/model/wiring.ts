// What must agree between a repository's schemes, CRDs and webhooks.
import type { Edit, Location } from "./finding.js";
import type { Unresolved } from "./found.js";
import type { InstallGap } from "./install.js";
import type { Kind } from "./kind.js";
import type { Scheme } from "./scheme.js";

/** Any of its texts may hold `UNKNOWN`. */
export interface Crd {
  readonly group: string;
  /** Its Kind. */
  readonly name: string;
  readonly plural: string;
  readonly versions: readonly { readonly name: string; readonly isServed: boolean }[];
  readonly at: Location;
}

/** A kind whose Go type and CRD are both in the repository. It has the versions of every copy of that CRD. */
export interface OwnKind extends Crd {
  readonly types: readonly { readonly version: string | undefined; readonly package: string }[];
}

/** Group and Kind, as `kubectl` takes them: `Deployment.apps`. */
export function groupKindOf({ group, name }: Kind): string {
  return `${name}.${group}`;
}

/** A kustomization, or a chart with its default values. */
export interface WiredInstall {
  readonly name: string;
  readonly at: Location;
  readonly gaps: readonly InstallGap[];
  /** It holds a Deployment or a StatefulSet, and is no part that a kustomization has commented out. */
  readonly isDeployed: boolean;
  readonly crds: readonly InstalledCrd[];
  readonly webhooks: readonly AdmissionWebhook[];
  /** The other installs that build on it. */
  includedBy(): readonly WiredInstall[];
  /** It is a chart whose files could give this CRD under other values. */
  mayShip(kind: OwnKind): boolean;
  /** Lists the CRD's file, if that lies beside those which a kustomization lists. */
  editsToShip(kind: OwnKind): readonly Edit[] | undefined;
  /** Its module requires a Cluster API older than v0.3, which reads no labels. */
  readonly predatesContractLabels: boolean;
  /** A Makefile or a script that spells out a contract label, and so may add it later. */
  labellingScript(): string | undefined;
}

export interface InstalledCrd extends Crd {
  readonly labels: ReadonlyMap<string, { readonly value: string; readonly at: Location }>;
  readonly convertsByWebhook: boolean;
  /** It, or a field of it, depends on a condition that could not be evaluated. */
  readonly uncertain: boolean;
  /** The `resources` list that names its file, and the entry there. Absent in a chart. */
  listing(): { readonly list: Location; readonly entry: Location } | undefined;
}

/** What a webhook's manifest says, or the marker that it is generated from. */
export interface WebhookSource {
  readonly at: Location;
  /** Absent if it calls a URL. */
  readonly path: string | undefined;
  readonly rules: readonly WebhookRule[];
}

export interface WebhookRule {
  readonly groups: readonly string[];
  readonly versions: readonly string[];
  readonly resources: readonly string[];
}

export interface AdmissionWebhook extends WebhookSource {
  readonly name: string;
  readonly type: "mutating" | "validating";
  /** Its `failurePolicy` is `Ignore`. */
  readonly failsOpen: boolean;
  readonly uncertain: boolean;
  /** The `+kubebuilder:webhook` markers of its name and type. */
  readonly markers: readonly WebhookSource[];
  /** Why its path may be served although no route serves it, given the kinds that it is for. */
  mayBeServed(kinds: readonly Kind[]): Unresolved | undefined;
}

/** The own kinds that one command of a program has controllers `For`. */
export interface ReconciledKinds {
  /** What messages call the program. */
  readonly program: string;
  readonly controllers: readonly { readonly kind: OwnKind; readonly at: Location; readonly isAlways: boolean }[];
  /** Where the program may create CRDs itself. */
  createsCrdsAt(): Location | undefined;
}

/** The API packages that one manager needs in its scheme. */
export interface SchemeUses {
  readonly program: string;
  readonly at: Location;
  /** Absent if no way to a manager was found. */
  readonly scheme?: Scheme;
  readonly items: readonly SchemeUse[];
  /** The controllers, or the whole manager, that could not be followed. */
  readonly unresolved: readonly Unresolved[];
}

export interface SchemeUse {
  readonly package: string;
  /** Other packages with a type for the same group, version and kind. Any of them will do. */
  readonly alternatives?: readonly string[];
  readonly kind: string;
  readonly by: "watch" | "request" | "webhook" | "conversion";
  /** The library function that makes the request, such as `GetOwnerCluster`. */
  readonly helper?: string;
  readonly at: Location;
}
