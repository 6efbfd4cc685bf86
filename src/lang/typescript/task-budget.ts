import type { ts } from "ts-morph";
import { Budget } from "../../model/index.js";

const LIMITS = { steps: 2_000_000 };
/** Up to this many steps, a task follows every call. */
const EXHAUSTIVE_STEPS = 60_000;
/** A function that took no more than this is followed however often it is called. */
const CHEAP_FUNCTION_STEPS = 120;

/**
 * Keeps the work near linear in the size of the code. Following every call is exponential, so a task (a
 * file to explore, or a handler to follow) that has grown large follows each costly function only once.
 */
export class TaskBudget {
  #budget = new Budget(LIMITS);
  #costs = new Map<ts.Node, number>();

  startTask(): void {
    this.#budget = new Budget(LIMITS);
    this.#costs = new Map<ts.Node, number>();
  }

  spend(steps: number): void {
    this.#budget.spend(steps);
  }

  canAfford(callee: ts.Node): boolean {
    return this.#budget.spent < EXHAUSTIVE_STEPS || (this.#costs.get(callee) ?? 0) <= CHEAP_FUNCTION_STEPS;
  }

  recordCost(callee: ts.Node, steps: number): void {
    this.#costs.set(callee, steps);
  }
}
