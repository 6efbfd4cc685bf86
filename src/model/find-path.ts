// Searches a flow for a path on which every branch agrees with the values that the path itself produced.
import { Budget } from "./budget.js";
import type { Flow, PathQuery, Provenance, Scenarios, Step } from "./flow.js";
import { remember } from "./remember.js";

const MAX_SEARCH_STEPS = 2_000_000;

export function flowOf(steps: readonly Step[]): Flow {
  let tested: TestedProvenances | undefined;
  return {
    steps,
    findPath(query) {
      tested ??= new TestedProvenances(steps);
      return search(steps, tested, query);
    },
  };
}

/** A path so far, as its last step and all that decides where it can go on. */
interface State {
  readonly step: Step;
  readonly scenarios: Scenarios;
  readonly holding: readonly Provenance[];
  /** It has passed the query's `from`. */
  readonly hasStarted: boolean;
  readonly previous?: State;
}

function search(steps: readonly Step[], tested: TestedProvenances, query: PathQuery): Step[] | undefined {
  const [start] = steps;
  if (!start) return undefined;
  const { from = start } = query;
  const budget = new Budget({ steps: MAX_SEARCH_STEPS });
  const seen = new Set<string>();
  // The way to `from` is searched too, since it decides what later branches can do.
  const queue: State[] = [{ step: start, scenarios: query.in, holding: [], hasStarted: from === start }];

  for (const state of queue) {
    for (const step of state.step.next) {
      budget.spend(1 + state.holding.length);
      const scenarios = state.scenarios & step.scenarios;
      if (!scenarios || !isMet(step.requires, state.holding)) continue;
      if (!state.hasStarted && step.index > from.index) continue;
      if (state.hasStarted && query.avoiding?.(step)) continue;

      const holding = tested.after(state.step, step, state.holding);
      const next = { step, scenarios, holding, hasStarted: state.hasStarted || step === from, previous: state };
      if (state.hasStarted && query.to(step)) return stepsOf(next);
      if (state.hasStarted && step.effect.type === "unresolved") continue;

      const key = `${step.index} ${scenarios} ${tested.keyOf(holding)}`;
      if (!seen.has(key)) queue.push(next);
      seen.add(key);
    }
  }
  return undefined;
}

function isMet(required: readonly Provenance[] | undefined, holding: readonly Provenance[]): boolean {
  return !required || required.some((provenance) => holding.includes(provenance));
}

function stepsOf(last: State): Step[] {
  const steps: Step[] = [];
  for (let state: State | undefined = last; state?.hasStarted; state = state.previous) steps.push(state.step);
  return steps.reverse();
}

/** The provenances that some branch asks about. Each is forgotten after its last use, so that paths merge again. */
class TestedProvenances {
  readonly #uses = new Map<Provenance, { readonly id: number; readonly lastIndex: number }>();
  readonly #byJoin = new Map<Step, Provenance[]>();

  constructor(steps: readonly Step[]) {
    // Backwards, so that the first use to be seen is the last on any path.
    for (const step of steps.toReversed()) {
      const given = this.#byJoin.get(step)?.flatMap(({ entries }) => entries.flatMap((entry) => entry.given ?? []));
      for (const provenance of [...(step.requires ?? []), ...(given ?? [])]) {
        if (this.#uses.has(provenance)) continue;
        this.#uses.set(provenance, { id: this.#uses.size, lastIndex: step.index });
        remember(this.#byJoin, provenance.join, () => []).push(provenance);
      }
    }
  }

  /** What holds on a path after it goes from one step to the next. */
  after(previous: Step, step: Step, holding: readonly Provenance[]): readonly Provenance[] {
    const kept = holding.filter((provenance) => (this.#uses.get(provenance)?.lastIndex ?? 0) > step.index);
    const gained = this.#byJoin
      .get(step)
      ?.filter(({ entries }) => entries.some(({ from, given }) => from === previous && isMet(given, holding)));
    return gained ? [...kept, ...gained] : kept;
  }

  keyOf(holding: readonly Provenance[]): string {
    return holding.map((provenance) => this.#uses.get(provenance)?.id).join();
  }
}
