// What a reconciler does with one request, and in which order.
import type { ApiCall, ImpliedCall } from "./controller.js";
import type { Location } from "./finding.js";
import type { Unresolved } from "./found.js";

/** A set of the cases that one run of an interpreter follows together, one bit each. */
export type Scenarios = number;

export const ALL_SCENARIOS: Scenarios = -1;

/** A request's object is live, being deleted or not found. The first two have spare bits for a family's switches. */
export const LIVE: Scenarios = 0x0f;
export const DELETING: Scenarios = 0xf0;
export const NOT_FOUND: Scenarios = ALL_SCENARIOS & ~(LIVE | DELETING);

/** Whether a step or a path is on the deletion path: it runs only while the object is being deleted. */
export function isDeletionOnly({ scenarios }: { readonly scenarios: Scenarios }): boolean {
  return (scenarios & DELETING) !== 0 && (scenarios & LIVE) === 0;
}

export type Effect =
  | { readonly type: "api"; readonly call: ApiCall }
  | { readonly type: "implied"; readonly call: ImpliedCall }
  /** A change in memory, which only a later `api` step can save. Of other objects, only changes of owners show. */
  | { readonly type: "edit"; readonly part: ObjectPart; readonly onReconciled: boolean }
  /** The reconciled object gains or loses a finalizer, in memory. */
  | { readonly type: "finalizer"; readonly change: "add" | "remove"; readonly name?: string }
  /** The code reads whether the reconciled object is being deleted, whatever it makes of the answer. */
  | { readonly type: "deletion-test" }
  | External
  /** One side of a condition. */
  | { readonly type: "branch"; readonly taken: Scenarios; readonly notTaken: Scenarios }
  /** The start of the flow, or a place where paths meet. */
  | { readonly type: "join" }
  | Return
  /** What the controller gets back, after all deferred calls. */
  | { readonly type: "exit"; readonly error: boolean | "unknown"; readonly requeues: boolean | "unknown" }
  | { readonly type: "unresolved"; readonly cause: Unresolved };

export type ObjectPart = "spec" | "status" | "metadata" | "owners";

/** A call that leaves the repository, other than to the API server. */
export interface External {
  readonly type: "external";
  readonly name: string;
  /** The field or the call that gave its receiver: `Droplets` in `c.Droplets.Create(…)`. */
  readonly receiver?: string;
  /** A guess from its name. */
  readonly writes: boolean | "unknown";
  /** It is given a context, or has a verb that helpers in memory seldom have, such as `Create` or `Terminate`. */
  readonly looksRemote?: boolean;
  /** It is given the reconciled object or a struct that holds it, also as its receiver. */
  readonly getsReconciled?: boolean;
  /** It is given a Kubernetes client, so it may make requests. */
  readonly getsClient?: boolean;
}

/** A `return` of a result for the controller, or a deferred call that changes one. */
export interface Return {
  readonly type: "return";
  /** It ends the whole pass, and not only a helper. */
  readonly isFinal: boolean;
  /** The scenarios in which its values may bring the request back, by a requeue or an error of its own making. */
  readonly mayRetry: Scenarios;
  /** Those in which it is sure to requeue. */
  readonly requeues: Scenarios;
}

export interface Step {
  /** Its place in `Flow.steps`. */
  readonly index: number;
  readonly effect: Effect;
  readonly at: Location;
  /** The calls that lead here, outermost first. */
  readonly via: readonly Location[];
  /** The scenarios that get here. */
  readonly scenarios: Scenarios;
  readonly deferred: boolean;
  readonly next: readonly Step[];
  /** A path gets here only if one of these holds on it. */
  readonly requires?: readonly Provenance[];
  /** For each scenario with a switch on, the branch at which it last left the same scenario with the switch off. */
  readonly divergences: ReadonlyMap<Scenarios, Divergence>;
}

/** A branch that a switch decides. */
export interface Divergence {
  readonly at: Location;
  /** The index of the first step after it. */
  readonly index: number;
}

/**
 * The paths on which a variable has one particular value, as an SSA phi would tell. It is what keeps a
 * helper's `return err` from leading to the success side of its caller's `if err != nil`.
 */
export interface Provenance {
  readonly join: Step;
  /** It holds on a path that enters the join `from` one of these, if one of that entry's `given` held there. */
  readonly entries: readonly { readonly from: Step; readonly given?: readonly Provenance[] }[];
}

/** The paths of an earlier run, such as start-up, on which a value that it left lets a branch be taken. One must hold. */
export type Premise = readonly Provenance[];

export interface PathQuery {
  /** By default the start of the flow. */
  readonly from?: Step;
  readonly to: (step: Step) => boolean;
  readonly avoiding?: (step: Step) => boolean;
  /** The unresolved steps that can't hide what the query is about. */
  readonly through?: (step: Step) => boolean;
  /** The path must be open to one and the same of these scenarios, all the way. */
  readonly in: Scenarios;
}

/** A reconciler's effects as a graph without cycles: helpers are inlined, and loops unrolled. */
export interface Flow {
  /** Each comes before those that it leads to. */
  readonly steps: readonly Step[];
  /**
   * One path that answers the query, or undefined. Between its ends it passes no unresolved step, but for `through`.
   * Throws `PastLimit` if there are too many ways to try.
   */
  findPath(query: PathQuery): Step[] | undefined;
}
