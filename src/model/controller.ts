// The repository's controllers, in Kubernetes' terms. Nothing here is particular to one family of rules.
import type { Location } from "./finding.js";
import type { Flow, Premise, Step } from "./flow.js";
import type { Found, Unresolved } from "./found.js";
import type { Kind } from "./kind.js";

export type Verb = "get" | "list" | "watch" | "create" | "update" | "patch" | "delete" | "deletecollection";

/**
 * Where a call's client comes from. `cached` is the manager's own, whose reads need list and watch;
 * `direct` reaches the same cluster with no cache.
 */
export type ClientOrigin = "cached" | "direct" | "other-cluster" | "unknown";

/** Whose cluster a config is for: the pod's `own`, or an `other` whose kubeconfig the code is handed. */
export type ConfigOrigin = "own" | "other" | "unknown";

export interface ApiCall {
  readonly verb: Verb;
  /** Absent for an unstructured object, or one whose type can't be resolved. */
  readonly kind?: Kind;
  /** Empty if it has one whose name can't be resolved. */
  readonly subresource?: string;
  readonly client: ClientOrigin;
  /** The manager's options can't be resolved, so a `cached` read may in truth be a direct one. */
  readonly mayBypassCache?: boolean;
  /** The `id` of the manager that gave out the client. Such a client uses that manager's scheme. */
  readonly manager?: number;
  /** Its object is the one of the request. */
  readonly onReconciled: boolean;
  /** A write that can change only status, finalizers or owner references. Only a `Flow` tells: `apiCalls` says false. */
  readonly isBookkeeping: boolean;
  /** A patch helper sends it: to the resource, its status or both, wherever the object has changed. */
  readonly isPatchHelper?: boolean;
  /** A dry run, or a question that is put as a create, such as a SubjectAccessReview. */
  readonly storesNothing?: boolean;
  /** The library function that makes it, such as `CreateOrUpdate` or `GetOwnerCluster`. */
  readonly helper?: string;
  readonly at: Location;
  /** The calls that lead here, outermost first. */
  readonly via: readonly Location[];
  /** What start-up must have left in the fields that are tested on the way. `Manager.mayMake` decides it. */
  readonly premises?: readonly Premise[];
}

/** A permission that the code needs without making the request itself. */
export interface ImpliedCall extends ApiCall {
  /** A recorder sends an `event`. An `owner-reference` that blocks deletion needs the owner's finalizers. */
  readonly cause: "event" | "owner-reference";
}

export function isWrite({ verb, storesNothing }: ApiCall): boolean {
  return verb !== "get" && verb !== "list" && verb !== "watch" && !storesNothing;
}

/** The requests among some steps, and what may hide more. */
export function apiCallsIn(steps: readonly Step[]): Found<ApiCall> {
  const items: ApiCall[] = [];
  const unresolved: Unresolved[] = [];
  for (const { effect, at } of steps) {
    if (effect.type === "api") items.push(effect.call);
    if (effect.type === "unresolved" && effect.cause.mayHide.includes("call")) unresolved.push(effect.cause);
    if (effect.type === "external" && effect.getsClient) {
      unresolved.push({
        at,
        reason: `it hands a client to ${effect.name}, which can't be resolved`,
        mayHide: ["call"],
      });
    }
  }
  return { items, unresolved };
}

export function impliedCallsIn(steps: readonly Step[]): ImpliedCall[] {
  return steps.flatMap(({ effect }) => (effect.type === "implied" ? [effect.call] : []));
}

export interface Watch {
  readonly kind?: Kind;
  readonly role: "for" | "owns" | "watches";
  readonly at: Location;
}

/** A reconciler, with the watches that feed it. */
export interface Controller {
  /** The subject of its findings. */
  readonly name: string;
  /** Where the function that takes each request is declared. */
  readonly at: Location;
  /** What it reconciles. Absent if that can't be resolved. */
  readonly kind?: Kind;
  readonly watches: Found<Watch>;
  /** These are computed when first asked for. */
  apiCalls(): Found<ApiCall>;
  impliedCalls(): readonly ImpliedCall[];
  flow(): Flow;
}
