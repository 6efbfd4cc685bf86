// Work is bounded by counting steps, not seconds, so that a verdict never depends on the machine.

/** Ends work that has outgrown a limit. Its message is a clause: "takes more than the limit of 100 steps". */
export class PastLimit extends Error {}

export interface Limits {
  readonly steps: number;
  /** How deep the work may nest. It keeps a recursive evaluator within the JavaScript stack. */
  readonly depth?: number;
}

/** Text counts too, so that one limit bounds both time and memory. */
const CHARACTERS_PER_STEP = 32;

/** The work that one task may do: expanding a script, building an overlay, following a reconciler. */
export class Budget {
  #spent = 0;
  #depth = 0;

  constructor(readonly limits: Limits) {}

  get spent(): number {
    return this.#spent;
  }

  spend(steps = 1): void {
    this.#spent += steps;
    if (this.#spent > this.limits.steps) throw new PastLimit(`takes more than the limit of ${this.limits.steps} steps`);
  }

  spendOnText(length: number): void {
    this.spend(1 + Math.floor(length / CHARACTERS_PER_STEP));
  }

  /** Spends a step, and does some work one level deeper. */
  nested<T>(work: () => T): T {
    this.descend();
    try {
      return work();
    } finally {
      this.ascend();
    }
  }

  /** With `ascend`, this is `nested` for a hot path, in a task that ends at its first `PastLimit`. */
  descend(): void {
    const { depth = Infinity } = this.limits;
    this.spend();
    if (this.#depth >= depth) throw new PastLimit(`nests deeper than the limit of ${depth} levels`);
    this.#depth++;
  }

  ascend(): void {
    this.#depth--;
  }
}

/**
 * Bounds many tasks together. Once they have spent the total, each further task gets only the reserve:
 * costly files then end soon, and still hide no small one.
 */
export class BudgetPool {
  #spentBefore = 0;
  #current?: Budget;

  constructor(readonly limits: Limits & { readonly total: number; readonly reserve: number }) {}

  get isExhausted(): boolean {
    return this.#spent >= this.limits.total;
  }

  get #spent(): number {
    return this.#spentBefore + Math.min(this.#current?.spent ?? 0, this.limits.steps);
  }

  /** The budget of the next task. What the previous one spends from now on is not counted. */
  next(): Budget {
    const { steps, reserve, depth } = this.limits;
    this.#spentBefore = this.#spent;
    this.#current = new Budget({ steps: this.#spentBefore >= this.limits.total ? reserve : steps, depth });
    return this.#current;
  }
}
