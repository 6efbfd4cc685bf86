// Following every call is exponential. This decides which calls of a function are followed, to keep a run linear.
import { remember, type Scenarios } from "../../../model/index.js";
import type { Func } from "../index.js";
import type { ObjectValue, Value } from "./values.js";

/** So many calls are followed whatever they are given. */
const FREE_VISITS = 3;
/** After those, one more is for each new set of constant arguments and types, up to this many. */
const MAX_SIGNATURES = 32;
/** A function that took no more steps than this, such as a getter, is followed every time. */
const CHEAP_STEPS = 48;

/** The calls of one function in one set of scenarios. */
export class History {
  #count = 0;
  #cost = 0;
  readonly #signatures = new Set<string>();
  /** Some visit recorded a step. */
  hadEffects = false;
  /** For a run that only lists, the results of the one visit with each signature. */
  readonly results = new Map<string, readonly Value[]>();

  /**
   * What to do with a further call: `follow` it, or leave it out as a `repeat` of one that was followed,
   * or because there are `too many` different ones.
   */
  decide(signatureOf: () => string): "follow" | "repeat" | "too many" {
    if (this.#count < FREE_VISITS || this.#cost <= CHEAP_STEPS) return "follow";
    const signature = signatureOf();
    if (this.#signatures.has(signature)) return "repeat";
    if (this.#signatures.size === MAX_SIGNATURES) return "too many";
    this.#signatures.add(signature);
    return "follow";
  }

  /** Following it again costs less than telling whether that is needed. */
  get isCheap(): boolean {
    return this.#count > 0 && this.#cost <= CHEAP_STEPS;
  }

  note(cost: number): void {
    this.#count++;
    this.#cost = Math.max(this.#cost, cost);
  }
}

export class Visits {
  /** The functions that are being followed, outermost first. A recursive one may stand here several times. */
  readonly stack: Func[] = [];
  /** How each literal shows in a signature. A reconciler with all its fields is in most of them. */
  readonly literals = new Map<ObjectValue, string>();
  readonly #histories = new Map<Func, Map<Scenarios, History>>();

  historyOf(func: Func, scenarios: Scenarios): History {
    const known = this.#histories.get(func)?.get(scenarios);
    if (known) return known;
    const byScenarios = remember(this.#histories, func, () => new Map<Scenarios, History>());
    return remember(byScenarios, scenarios, () => new History());
  }

  /** Lets functions be followed anew, because they may act differently now. */
  reset(funcs: Iterable<Func>): void {
    for (const func of funcs) if (!this.stack.includes(func)) this.#histories.delete(func);
  }
}
