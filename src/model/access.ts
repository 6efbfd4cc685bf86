// What code uses and what installs grant, so that a reviewer can see what a change does to either.
import type { Location } from "./finding.js";
import type { GroupResource } from "./rbac.js";

/** One verb on one resource. A grant may have `*` for any part. */
export interface Permission extends GroupResource {
  readonly verb: string;
  /** It is granted by a RoleBinding, and so in one namespace. */
  readonly isNamespaced?: boolean;
  /** It is granted for these objects only. */
  readonly names?: readonly string[];
  readonly at: Location;
}

/** All that one controller uses, or that one install grants to its workloads. */
export interface AccessList {
  readonly holder: "controller" | "install";
  readonly name: string;
  readonly path: string;
  /** What a controller reconciles. It survives renaming the controller. */
  readonly kind?: string;
  readonly permissions: readonly Permission[];
  /** Why there may be more. */
  readonly gaps: readonly string[];
}

export interface AccessEntry extends Location {
  readonly verb: string;
  /** As `kubectl describe role` prints it. */
  readonly resource: string;
}

export interface CallEntry extends AccessEntry {
  readonly controller: string;
}

export interface GrantEntry extends AccessEntry {
  readonly install: string;
  readonly namespaced?: true;
  readonly names?: readonly string[];
}

export interface Difference<Entry> {
  readonly added: readonly Entry[];
  /** Their places are in the base. */
  readonly removed: readonly Entry[];
}

/** It is information, and never a finding. */
export interface AccessChange {
  readonly calls: Difference<CallEntry>;
  readonly grants: Difference<GrantEntry>;
}
