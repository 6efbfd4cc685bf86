// The state of one way through the code.
import type { Divergence, Location, Premise, Scenarios, Step } from "../../../model/index.js";
import type { Store } from "./store.js";
import type { Switches } from "./switches.js";
import type { Truth } from "./truth.js";
import type { Cell, Value } from "./values.js";

/** A step that later ones can still be linked to. */
export interface OpenStep extends Step {
  next: readonly Step[];
}

/** A list that is pushed to keeps room for sixteen more, which would be most of what a flow weighs. */
export function link(from: OpenStep, to: Step): void {
  from.next = from.next.concat([to]);
}

/** What a condition has shown of a variable. It counts for as long as the variable holds `value`. */
export interface Assumption {
  readonly cell: Cell;
  readonly value: Value;
  readonly narrowed: Value;
  readonly previous: Assumption | undefined;
}

export interface Path {
  /** The scenarios that get here. None does after a `return`. */
  readonly scenarios: Scenarios;
  /** A scenario's entry goes when it meets its counterpart again. */
  readonly divergences: ReadonlyMap<Scenarios, Divergence>;
  readonly store: Store;
  readonly assumptions: Assumption | undefined;
  /** Those of the branches that every way here has taken. */
  readonly premises: readonly Premise[] | undefined;
  readonly last: OpenStep;
}

// These spell out every field. A spread would give each copy a shape of its own, which V8 reads many times slower.

export function inScenarios({ divergences, store, assumptions, premises, last }: Path, scenarios: Scenarios): Path {
  return { scenarios, divergences, store, assumptions, premises, last };
}

export function withStore({ scenarios, divergences, assumptions, premises, last }: Path, store: Store): Path {
  return { scenarios, divergences, store, assumptions, premises, last };
}

export function withAssumptions(path: Path, assumptions: Assumption | undefined): Path {
  const { scenarios, divergences, store, premises, last } = path;
  return { scenarios, divergences, store, assumptions, premises, last };
}

export function afterStep({ scenarios, divergences, store, assumptions, premises }: Path, last: OpenStep): Path {
  return { scenarios, divergences, store, assumptions, premises, last };
}

/** The path again, with what was assigned and recorded on the way to `later`. */
export function resumed({ scenarios, divergences, assumptions, premises }: Path, { store, last }: Path): Path {
  return { scenarios, divergences, store, assumptions, premises, last };
}

/** The divergences of both sides of a branch. */
export function divergencesAtBranch(
  { scenarios, divergences }: Path,
  { yes, no }: Truth,
  switches: Switches,
  at: Location,
  index: number,
): Path["divergences"] {
  if (!switches.on) return divergences;
  const differing = (yes ^ switches.variantsOf(yes)) | (no ^ switches.variantsOf(no));
  const diverging = differing & switches.comparable(scenarios);
  if (!diverging) return divergences;
  const divergence = { at, index };
  const latest = new Map(divergences);
  for (const { on } of switches.pairs) if (on & diverging) latest.set(on, divergence);
  return latest;
}

/** A scenario that still travels apart keeps its latest divergence. One that has met its counterpart forgets it. */
export function divergencesAtJoin(
  origin: Path,
  paths: readonly Path[],
  scenarios: Scenarios,
  switches: Switches,
): Path["divergences"] {
  if (paths.every(({ divergences }) => divergences === origin.divergences)) return origin.divergences;
  const merged = new Map<Scenarios, Divergence>();
  for (const { on, off } of switches.pairs) {
    const haveMet = scenarios & on && scenarios & off;
    const known = (haveMet ? [origin] : paths).flatMap((path) => path.divergences.get(on) ?? []);
    const [latest] = known.sort((a, b) => b.index - a.index);
    if (latest) merged.set(on, latest);
  }
  return merged;
}

/** The premises that hold after a join. */
export function sharedPremises(paths: readonly Path[]): Path["premises"] {
  return paths[0]?.premises?.filter((each) => paths.every(({ premises }) => premises?.includes(each)));
}
