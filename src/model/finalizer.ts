// What a reconciler does with the finalizers of its own object.
import type { Controller } from "./controller.js";
import type { Fix, Location } from "./finding.js";
import { DELETING, LIVE, type Flow, type Scenarios, type Step } from "./flow.js";

/** Among the live scenarios and among the deleting ones, that in which the object comes with no finalizer of ours. */
export const WITHOUT_FINALIZER: Scenarios = 0x11;
/** That in which it comes with all that the reconciler adds or removes. In the remaining ones it may have any. */
export const WITH_FINALIZER: Scenarios = 0x22;

/** A live object on its first pass. */
export const NEW_OBJECT: Scenarios = LIVE & WITHOUT_FINALIZER;
/** It is being deleted, and our finalizer holds it. */
export const HELD: Scenarios = DELETING & WITH_FINALIZER;
/** It is being deleted, and only another finalizer holds it. */
export const LINGERING: Scenarios = DELETING & WITHOUT_FINALIZER;

export interface FinalizerUse {
  readonly controller: Controller;
  /** It leaves out helpers that can't bear on a finalizer. Its paths pass all but the `opaque` steps. */
  readonly flow: Flow;
  readonly adds: readonly FinalizerAdd[];
  /** Those that only an object that is being deleted gets to. */
  readonly removals: readonly FinalizerChange[];
  readonly saves: ReadonlyMap<Step, Save>;
  /** Code that is not followed, and may do anything to the object. */
  readonly opaque: ReadonlySet<Step>;
  readonly pairs: readonly CreatePair[];
  /** Where code outside deletion first sets an owner reference. It is looked for only if there are `pairs`. */
  readonly setsOwnerAt?: Location;
  readonly earlyReturns: readonly EarlyReturn[];
  readonly deadStores: readonly DeadStore[];
  /** Why the rules may miss a fault, as a clause. A search of `flow` that ends at its limit gives one too. */
  doubt(): string | undefined;
}

export interface FinalizerChange {
  readonly step: Step;
  /** Absent if it can't be resolved, as for a filtered list. */
  readonly name?: string;
}

export interface FinalizerAdd extends FinalizerChange {
  /** The add, or the reconciler's own call of a helper that others share. */
  readonly at: Location;
  /** It sits under a condition other than the finalizer's presence or deletion. */
  readonly isConditional: boolean;
  /** Whether a webhook, or code that builds such objects, adds the same name. */
  isAddedElsewhere(): boolean;
  /** Puts a deletion test in front of the `!ContainsFinalizer(…)` around it. */
  guardFix(): Fix | undefined;
}

/** A call that writes the object, finalizers included. */
export interface Save {
  readonly step: Step;
  /** False for a call that can't be resolved, and only may. */
  readonly isSure: boolean;
  /** For a patch, the index of the first step whose changes it sends. Its base has the earlier ones already. */
  readonly since: number;
  /** The two sides of its outcome. */
  readonly succeeded?: Step;
  readonly failed?: Step;
  /** Present if its error can get no further than a logger: the outermost call that returns it. */
  readonly dropped?: InFunction;
}

export interface InFunction {
  readonly at: Location;
  readonly func: string;
}

/** Something that is created outside deletion, and that the deletion path deletes. */
export interface CreatePair {
  readonly create: Step;
  readonly delete: Step;
  /** `Secret`, or the `Instances` of `RunInstances`. */
  readonly resource: string;
}

/** A `return` of no error on the deletion path, because a call failed or found nothing. */
export interface EarlyReturn {
  /** The last step before it. */
  readonly step: Step;
  readonly at: Location;
  readonly because: "gone" | "failed";
  readonly call: { readonly name: string; readonly at: Location };
  /** Returns the error in place of `nil`. */
  readonly fix?: () => Fix | undefined;
}

/** A deferred function assigns the error of a save, or of a status write, to a variable that nothing reads again. */
export interface DeadStore extends InFunction {
  readonly write: Step;
  readonly variable: { readonly name: string; readonly at: Location };
  /** The variable hides a named result of the same name. */
  readonly shadowsResult: boolean;
}

/** Whether a save sends a change, if a path leads from the change to it. */
export function sendsChange({ since, step }: Pick<Save, "since" | "step">, change: FinalizerChange): boolean {
  return since <= change.step.index && change.step.index < step.index;
}
