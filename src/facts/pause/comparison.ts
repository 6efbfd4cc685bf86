// Compares one paused scenario with its unpaused counterpart, from a branch at which they go different ways.
import { remember, type Divergence, type Scenarios, type Step } from "../../model/index.js";
import type { Activity } from "./activity.js";

/**
 * - `stops`: the paused scenario surely skips the work.
 * - `skips-some`: it skips something that is no plain work, and does not end the pass.
 * - `unclear`: the test may as well be inverted.
 * - `goes-on`: the branch is no guard.
 */
export type Verdict = "stops" | "skips-some" | "unclear" | "goes-on";

/** The call, made after the divergence, that a step is a part of, as it is written. */
export type CallSpeller = (step: Step, divergence: Divergence) => string | undefined;

/** A paused branch may act, as by passing the pause on. One that does this many times what it skips looks inverted. */
const INVERTED_RATIO = 2;

export class Comparison {
  /** The paused scenario ends the pass before it meets its counterpart again. */
  leaves = false;
  requeues = false;
  /** What only the unpaused scenario does. */
  readonly #skipped: Record<Activity, Step[]> = { work: [], unclear: [], bookkeeping: [], return: [] };
  /** What only the paused one does. */
  readonly #done: Record<Activity, Step[]> = { work: [], unclear: [], bookkeeping: [], return: [] };
  #reachesWork = false;
  /** A run asks for the verdict at every call, so these are kept: the second only until the next step. */
  readonly #spellings = new Map<Step, string | undefined>();
  #verdict?: Verdict;

  constructor(
    readonly divergence: Divergence,
    readonly paused: Scenarios,
    readonly unpaused: Scenarios,
    readonly spellCall?: CallSpeller,
  ) {}

  /** Takes a step that lies behind the divergence. */
  add(step: Step, activity: Activity): void {
    this.#verdict = undefined;
    const isPaused = (step.scenarios & this.paused) !== 0;
    const isUnpaused = (step.scenarios & this.unpaused) !== 0;
    if (isPaused !== isUnpaused) (isPaused ? this.#done : this.#skipped)[activity].push(step);
    if (isPaused && activity === "work") this.#reachesWork = true;
    if (isPaused && activity === "return") this.leaves = true;
  }

  /** `if paused { log(…) }` followed by a write is not a guard, since the paused object still reaches the write. */
  noteLater({ scenarios }: Step, activity: Activity): void {
    if (this.leaves || activity === "return" || !(scenarios & this.paused)) return;
    this.#verdict = undefined;
    this.#skipped.return = [];
    if (activity !== "work" || !(scenarios & this.unpaused)) return;
    this.#skipped.unclear = [];
    this.#skipped.bookkeeping = [];
  }

  /** No later step on the unpaused side can keep it from being a guard. */
  get isSettled(): boolean {
    return this.#done.work.length === 0 ? this.leaves || this.#skipped.work.length > 0 : this.verdict === "stops";
  }

  get verdict(): Verdict {
    return (this.#verdict ??= this.#judge());
  }

  #judge(): Verdict {
    const { work, unclear, bookkeeping, return: returns } = this.#skippedCalls();
    const done = this.#done;
    if (work.length > 0) return done.work.length > INVERTED_RATIO * work.length ? "unclear" : "stops";
    if (done.work.length > 0) return unclear.length > 0 ? "unclear" : "goes-on";
    if (unclear.length > 0) return this.leaves ? "stops" : "skips-some";
    if (bookkeeping.length > 0) return this.leaves ? "stops" : "skips-some";
    if (!this.leaves || returns.length === 0 || this.#reachesWork) return "goes-on";
    return done.unclear.length > 0 ? "unclear" : "stops";
  }

  /** Nothing is skipped of a call that the paused branch makes too, unless that branch has edited the object. */
  #skippedCalls(): Record<Activity, Step[]> {
    const { work, unclear, bookkeeping } = this.#done;
    const skipped = this.#skipped;
    const spell = (step: Step) => remember(this.#spellings, step, () => this.spellCall?.(step, this.divergence));
    const isOwnEdit = (step: Step) => step.effect.type === "edit" && step.effect.part === "spec" && !spell(step);
    if (work.length === 0 || bookkeeping.some(isOwnEdit)) return skipped;

    const made = new Set([...work, ...unclear, ...bookkeeping].map(spell));
    made.delete(undefined);
    const rest = (steps: Step[]) => steps.filter((step) => !made.has(spell(step)));
    return {
      ...skipped,
      work: rest(skipped.work),
      unclear: rest(skipped.unclear),
      bookkeeping: rest(skipped.bookkeeping),
    };
  }
}
