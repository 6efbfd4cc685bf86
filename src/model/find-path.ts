// Searches a flow for a path on which every branch agrees with the values that the path itself produced.
//
// A sweep forwards finds the steps that may be on such a path, judging each branch by itself. That answers most
// queries that have no path. From each goal that it meets, a search backwards looks for a path that satisfies all
// its branches together. Listing states forwards would double them with every flag that is tested later.
import { Budget } from "./budget.js";
import type { Flow, PathQuery, Provenance, Scenarios, Step } from "./flow.js";
import { once, remember } from "./remember.js";

const MAX_SEARCH_STEPS = 300_000;

export function flowOf(steps: readonly Step[]): Flow {
  const predecessors = once(() => predecessorsOf(steps));
  return {
    steps,
    findPath(query) {
      const from = query.from ?? steps[0];
      return from && new Search(steps, predecessors(), { ...query, from }).run();
    },
  };
}

type Predecessors = readonly (readonly Step[])[];

function predecessorsOf(steps: readonly Step[]): Predecessors {
  const predecessors = steps.map((): Step[] => []);
  for (const step of steps) for (const { index } of step.next) predecessors[index]?.push(step);
  // A copy keeps no room to grow.
  return predecessors.map((each) => each.slice());
}

/** One of these must hold on the path. */
type Requirement = readonly Provenance[];

/** The end of a path, from `step` to a goal, and what it asks of the part before it. */
interface Suffix {
  readonly step: Step;
  readonly scenarios: Scenarios;
  readonly requirements: readonly Requirement[];
  readonly rest?: Suffix;
}

class Search {
  /** By index, the scenarios in which a path may go on from each step. */
  readonly #open: Int32Array;
  readonly #possible = new Map<Provenance, Scenarios>();
  readonly #ids = new Map<Provenance, number>();
  readonly #tried = new Set<string>();
  readonly #budget = new Budget({ steps: MAX_SEARCH_STEPS });

  constructor(
    readonly steps: readonly Step[],
    readonly predecessors: Predecessors,
    readonly query: PathQuery & { readonly from: Step },
  ) {
    this.#open = new Int32Array(steps.length);
  }

  run(): Step[] | undefined {
    const { from, to, avoiding, through } = this.query;
    // The way to `from` counts too, since it decides what later branches can do.
    for (const step of this.#ancestorsOf(from)) this.#open[step.index] = this.#arriving(step);

    for (const step of this.steps.slice(from.index + 1)) {
      const scenarios = this.#arriving(step);
      if (!scenarios || avoiding?.(step)) continue;
      const path = to(step) ? this.#searchBack(step, scenarios) : undefined;
      if (path) return path;
      if (step.effect.type !== "unresolved" || through?.(step)) this.#open[step.index] = scenarios;
    }
    return undefined;
  }

  /** With the step itself, in the order of the flow. */
  #ancestorsOf(last: Step): Step[] {
    const isAncestor = new Uint8Array(last.index + 1).fill(1, last.index);
    for (let index = last.index; index > 0; index--) {
      if (isAncestor[index]) this.predecessors[index]?.forEach((step) => (isAncestor[step.index] = 1));
    }
    return this.steps.slice(0, last.index + 1).filter(({ index }) => isAncestor[index]);
  }

  #arriving(step: Step): Scenarios {
    let scenarios = step.index === 0 ? this.query.in : 0;
    for (const previous of this.predecessors[step.index] ?? []) scenarios |= this.#along(previous, step);
    return scenarios && scenarios & step.scenarios & this.#mayMeet(step.requires);
  }

  /** The scenarios in which a path may take an edge. None may leap over `from`. */
  #along(previous: Step, step: Step): Scenarios {
    const { index } = this.query.from;
    return previous.index < index && index < step.index ? 0 : (this.#open[previous.index] ?? 0);
  }

  #mayMeet(requirement: Requirement | undefined): Scenarios {
    return requirement?.reduce((all, provenance) => all | this.#mayHold(provenance), 0) ?? this.query.in;
  }

  #mayHold(provenance: Provenance): Scenarios {
    const { join, entries } = provenance;
    const isOpen = this.#open[join.index] !== 0;
    return remember(this.#possible, provenance, () =>
      entries.reduce((all, { from, given }) => {
        const along = isOpen ? this.#along(from, join) : 0;
        return all | (along && along & this.#mayMeet(given));
      }, 0),
    );
  }

  #searchBack(goal: Step, scenarios: Scenarios): Step[] | undefined {
    const stack: Suffix[] = [{ step: goal, scenarios, requirements: goal.requires ? [goal.requires] : [] }];
    for (let suffix = stack.pop(); suffix; suffix = stack.pop()) {
      if (suffix.step.index === 0) return this.#stepsOf(suffix);
      for (const previous of this.predecessors[suffix.step.index] ?? []) {
        const longer = this.#prepend(previous, suffix);
        if (longer && this.#isNew(longer)) stack.push(longer);
      }
    }
    return undefined;
  }

  #prepend(step: Step, rest: Suffix): Suffix | undefined {
    this.#budget.spend(1 + rest.requirements.length);
    const scenarios = rest.scenarios & this.#along(step, rest.step);
    if (!scenarios) return undefined;
    const carried = rest.requirements.map((requirement) => before(requirement, step, rest.step));
    const requirements = [...carried, step.requires].flatMap((requirement) =>
      requirement ? [requirement.filter((provenance) => this.#mayHold(provenance) & scenarios)] : [],
    );
    return requirements.some(({ length }) => length === 0) ? undefined : { step, scenarios, requirements, rest };
  }

  #isNew({ step, scenarios, requirements }: Suffix): boolean {
    // Suffixes can meet only where the code branches.
    if (step.next.length < 2) return true;
    const idOf = (provenance: Provenance) => remember(this.#ids, provenance, () => this.#ids.size);
    const wanted = new Set(requirements.map((requirement) => requirement.map(idOf).sort().join()));
    const key = `${step.index} ${scenarios} ${[...wanted].sort().join(" ")}`;
    return !this.#tried.has(key) && Boolean(this.#tried.add(key));
  }

  #stepsOf(whole: Suffix): Step[] {
    const steps: Step[] = [];
    for (let suffix: Suffix | undefined = whole; suffix; suffix = suffix.rest) steps.push(suffix.step);
    return steps.slice(steps.indexOf(this.query.from));
  }
}

/** What a requirement asks of a path up to `previous`, if that goes on to `step`. Undefined if that edge meets it. */
function before(requirement: Requirement, previous: Step, step: Step): Requirement | undefined {
  const remaining = new Set(requirement.filter(({ join }) => join.index <= previous.index));
  for (const { join, entries } of requirement) {
    for (const { from, given } of join === step ? entries : []) {
      if (from !== previous) continue;
      if (!given) return undefined;
      for (const provenance of given) remaining.add(provenance);
    }
  }
  return [...remaining];
}
