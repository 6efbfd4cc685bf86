// What the RBAC rules compare: the requests of a workload's code with its grants, and markers with their role.
import type { ApiCall } from "./controller.js";
import type { Location } from "./finding.js";
import type { Unresolved } from "./found.js";
import type { AccessRequest, Grant, Grants } from "./grant.js";
import type { InstallOrigin } from "./install.js";

/** An install of a repository that has a program with a manager. */
export interface ManagerInstall extends InstallOrigin {
  /** The names of the installs that build on it. */
  readonly includedBy: readonly string[];
  /** Why a part of it was not rendered, if so. */
  readonly unread?: Unresolved;
  readonly workloads: readonly InstalledWorkload[];
}

/** A Deployment or StatefulSet. */
export interface InstalledWorkload {
  readonly name: string;
  /** Its name in the source, which no overlay changes. */
  readonly writtenName: string;
  readonly grants: Grants;
  readonly code: WorkloadCode | Unjudged;
}

export interface Unjudged {
  readonly state: "exempt" | "unknown";
  readonly why: string;
}

/** The managers that a workload's containers start, given their arguments. */
export interface WorkloadCode {
  /** The `main` of each program. */
  readonly mains: readonly Location[];
  /** What all workloads that start the same managers have in common. */
  readonly key: string;
  readonly needs: readonly Need[];
  readonly unresolved: readonly Unresolved[];
}

/** A resource, as a role names it. */
export interface GroupResource {
  readonly group: string;
  /** The plural, and then any subresource: `widgets/status`. */
  readonly resource: string;
}

/** What one call asks of a role. */
export interface Need extends GroupResource {
  /** Each of these must be granted… */
  readonly requests: readonly AccessRequest[];
  /** …unless this one is, where the call can be served in another way. */
  readonly alternative?: AccessRequest;
  readonly cause: "call" | "event" | "owner-reference" | "leader-election";
  /**
   * `optional`: start-up gets to the code only under a condition that we can't decide.
   * `untraced`: its client may be another cluster's.
   */
  readonly certainty: "certain" | "optional" | "untraced";
  readonly call: ApiCall;
  readonly caller: Caller;
}

/** A controller, or a program for all that it does outside its reconcilers. */
export interface Caller {
  readonly name: string;
  /** Its `Reconcile` or `main`. */
  readonly at: Location;
}

/** A role that controller-gen writes, with the markers of the packages that it is run on. */
export interface GeneratedRole {
  readonly name: string;
  readonly at: Location;
  /** The command in a build file. */
  readonly generator: Location;
  /** The rules of every role in its file. */
  readonly grants: Grants;
  readonly markers: readonly RbacMarker[];
}

/** `+kubebuilder:rbac:…` */
export interface RbacMarker extends Pick<Grant, "groups" | "resources" | "verbs" | "at"> {
  /** Present if it stands where controller-gen does not look. */
  readonly ignoredIn?: "doc comment" | "declaration";
}

export function codeOf({ code }: InstalledWorkload): WorkloadCode | undefined {
  return "needs" in code ? code : undefined;
}

/** As `kubectl describe role` prints it: `secrets`, `pods/status`, `widgets.example.com/status`. */
export function spellResource({ group, resource }: GroupResource): string {
  return group === "" ? resource : resource.replace(/\/|$/, (slash) => `.${group}${slash}`);
}
