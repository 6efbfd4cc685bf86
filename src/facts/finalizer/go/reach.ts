// Which calls a run follows. Following them all would cost many times what the rest of a check does.
import type { GoFunction } from "../../../lang/go/index.js";
import { holdsFunction, type Run, type Value } from "../../../lang/go/interpret/index.js";
import { DELETING, NEW_OBJECT, spellLocation, type Step } from "../../../model/index.js";
import { mayAnswerDeletion, mayStoreInVain, mayTouchFinalizer, mayWrite } from "./marks.js";
import type { OwnObject } from "./own-object.js";
import type { Presence } from "./presence.js";

/**
 * `outline` is the functions that lead to a finalizer, and all that lies between a change and its save. `approach`
 * adds the way to each add, `deletion` all that happens to an object that is being deleted, and `whole` the rest.
 */
export type Depth = "outline" | "approach" | "deletion" | "whole";

export class Reach {
  /** The index of the step after the first call that was left out on the way of a new object. */
  firstSkip = Infinity;
  /** It has made a request, or been handed its object. Until then, any call may be the one that fetches it. */
  hasStarted = false;
  /** The lines of the adds that an earlier run met, and this one has yet to. */
  readonly #awaited: Set<string>;
  readonly #writers = new Set<GoFunction | undefined>();

  constructor(
    readonly run: Run,
    readonly depth: Depth,
    readonly object: OwnObject,
    readonly presence: Presence,
    earlierAdds: readonly Step[],
  ) {
    this.#awaited = new Set(earlierAdds.map(({ at }) => spellLocation(at)));
  }

  /** Notes a change of the object's finalizers, or a save. No later call that leads here may pass for a repeat. */
  noteWrite(step: Step): void {
    this.#awaited.delete(spellLocation(step.at));
    for (const { func } of this.run.frames) this.#writers.add(func);
  }

  /** On the way to an add, or between a change and its save, any call could change a verdict. */
  get isBeforeSave(): boolean {
    const isApproaching = this.#awaited.size > 0 && this.run.path.scenarios & NEW_OBJECT;
    return Boolean(isApproaching || this.presence.unsaved);
  }

  enters(func: GoFunction, args: readonly Value[]): boolean {
    const { run } = this;
    if (this.#writers.has(func) && func.syntax) run.visits.reset([func.syntax]);
    const enters = this.#entersAll || this.#mayMatter(func, args);
    if (!enters && run.path.scenarios & NEW_OBJECT) this.firstSkip = Math.min(this.firstSkip, run.steps.length);
    return enters;
  }

  get #entersAll(): boolean {
    const { run, depth } = this;
    if (depth === "whole" || (depth === "deletion" && run.path.scenarios & DELETING)) return true;
    return !run.isDeferred && (!this.hasStarted || this.isBeforeSave);
  }

  #mayMatter(func: GoFunction, args: readonly Value[]): boolean {
    const { object, run } = this;
    if (func.name === "Reconcile" || args.some((arg) => holdsFunction(arg) || object.reconciled.isFromRequest(arg))) {
      return true;
    }
    if (run.isDeferred) return mayWrite(func) || mayTouchFinalizer(func);
    // A live object that has its finalizer already can come to no harm, but for a lost error.
    if (!(run.path.scenarios & (DELETING | NEW_OBJECT))) return mayStoreInVain(func);
    const keepsObjectInSight = isGetter(func) || (/^new/i.test(func.name) && object.isHeldIn(args));
    return keepsObjectInSight || mayTouchFinalizer(func) || mayAnswerDeletion(func) || mayStoreInVain(func);
  }
}

/** `func (s *Scope) Object() client.Object { return s.Machine }` */
function isGetter(func: GoFunction): boolean {
  return func.mentions(/^func \([^)]*\) \w+\(\) (\w+\.)?[A-Z]\w* \{\s*return \w+\.\w+\s*\}/);
}
