import type { ts } from "ts-morph";
import { PastLimit } from "../../model/index.js";

const MAX_STEPS_PER_TASK = 2_000_000;
/** After this many in all, each further task gets few. Files that exhaust the first limit then hide no small one. */
const AMPLE_STEPS = 10_000_000;
const MAX_STEPS_PER_LATE_TASK = 100_000;
/** Up to here a task follows every call. */
const CAREFREE_STEPS = 60_000;
/** A function that took no more than this is followed however often it is called. */
const CHEAP_STEPS = 120;

/**
 * Keeps the work near linear in the size of the code. Following every call is exponential, so a task (a
 * file to explore, or a handler to follow) that has grown large follows each costly function only once.
 */
export class Effort {
  #total = 0;
  #task = 0;
  #limit = MAX_STEPS_PER_TASK;
  #costs = new Map<ts.Node, number>();

  startTask(): void {
    this.#task = 0;
    this.#costs = new Map<ts.Node, number>();
    if (this.#total > AMPLE_STEPS) this.#limit = MAX_STEPS_PER_LATE_TASK;
  }

  spend(steps: number): void {
    this.#total += steps;
    this.#task += steps;
    if (this.#task > this.#limit) throw new PastLimit(`takes more than ${this.#limit} steps to follow`);
  }

  affords(node: ts.Node): boolean {
    return this.#task < CAREFREE_STEPS || (this.#costs.get(node) ?? 0) <= CHEAP_STEPS;
  }

  noteCost(node: ts.Node, steps: number): void {
    this.#costs.set(node, steps);
  }
}
