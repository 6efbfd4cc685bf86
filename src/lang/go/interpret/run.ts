// One run of the interpreter: it follows Go code through all scenarios at once, and records steps on the way.
import {
  ALL_SCENARIOS,
  Budget,
  PastLimit,
  type Divergence,
  type Effect,
  type Location,
  type Provenance,
  type Scenarios,
  type Step,
  type Unresolved,
} from "../../../model/index.js";
import type { GoFile } from "../index.js";
import { Frame } from "./frame.js";
import { currentJournal } from "./isolation.js";
import { ifOwn, partsOfJoin, tracedUnion } from "./merge.js";
import type { Observer } from "./observer.js";
import {
  afterStep,
  divergencesAtBranch,
  divergencesAtJoin,
  inScenarios,
  link,
  sharedPremises,
  withStore,
  type OpenStep,
  type Path,
} from "./path.js";
import { combine, load, MAX_SLOTS, save, type Store } from "./store.js";
import { NO_SWITCHES, type Switches } from "./switches.js";
import { not, type Truth } from "./truth.js";
import { union } from "./union.js";
import { ListValue, type Cell, type Value } from "./values.js";
import { Visits } from "./visits.js";

/** The depth counts statements, expressions and calls together. */
const LIMITS = { steps: 600_000, depth: 600 };

/** Each run has its own, so that what unrelated code costs changes no verdict. */
export function newBudget(): Budget {
  return new Budget(LIMITS);
}

/** What outlives a run, so that a later one can go on with the objects that it built. */
export interface Heap {
  readonly globals: ReadonlyMap<string, Cell>;
  /** The cells that have a slot, but for those of calls that have ended. All runs on one heap number them together. */
  readonly cells: (Cell | undefined)[];
  readonly store: Store;
}

export interface RunOptions {
  /** By default a new one. */
  readonly budget?: Budget;
  readonly switches?: Switches;
  readonly heap?: Heap;
  /** Makes the steps exact enough to search for paths: values remember where they came from. It costs time. */
  readonly tracksPaths?: boolean;
  /** Only which steps there are matters, and not their order. A call like an earlier one then gets that one's results. */
  readonly onlyLists?: boolean;
}

const JOIN: Effect = { type: "join" };
const NO_STEPS: readonly Step[] = [];

export class Run {
  path: Path;
  frame: Frame;
  /** The line of the statement or call that is being followed. */
  line = 0;
  isDeferred = false;
  readonly budget: Budget;
  readonly switches: Switches;
  readonly tracksPaths: boolean;
  readonly onlyLists: boolean;
  readonly steps: Step[] = [];
  readonly visits = new Visits();
  readonly globals: Map<string, Cell>;
  /** What the enclosing loops range over, as far as it is known. */
  readonly loops: (Value | undefined)[] = [];
  /** Counts the steps that do something, so that a caller can tell whether some code did. */
  effectCount = 0;
  /** Counts reads of a switch likewise. The observer adds to it. */
  switchReads = 0;
  readonly #cells: Heap["cells"];

  constructor(
    readonly observer: Observer,
    file: GoFile,
    { budget = newBudget(), switches = NO_SWITCHES, heap, tracksPaths = false, onlyLists = false }: RunOptions = {},
  ) {
    this.budget = budget;
    this.switches = switches;
    this.tracksPaths = tracksPaths;
    this.onlyLists = onlyLists;
    this.globals = new Map(heap?.globals);
    this.#cells = heap?.cells ?? [];
    if (heap) currentJournal()?.push(releaseSlots.bind(undefined, heap.cells, heap.cells.length));
    this.frame = new Frame(file);
    const scenarios = ALL_SCENARIOS;
    const divergences = new Map<Scenarios, Divergence>();
    const last = this.#addStep(JOIN, this.at, scenarios, divergences);
    this.path = { scenarios, divergences, store: heap?.store, assumptions: undefined, premises: undefined, last };
  }

  get heapSnapshot(): Heap {
    return { globals: this.globals, cells: this.#cells, store: this.path.store };
  }

  get at(): Location {
    return { path: this.frame.file.path, line: this.line };
  }

  /** The frames of the calls that lead to the code at hand, innermost first. */
  get frames(): Frame[] {
    const frames: Frame[] = [];
    for (let frame: Frame | undefined = this.frame; frame; frame = frame.caller) frames.push(frame);
    return frames;
  }

  /** Whether the code at hand runs only when some switch is on. */
  get needsSwitch(): boolean {
    return (this.path.scenarios & ~this.switches.on) === 0;
  }

  inFrame<T>(frame: Frame, follow: () => T): T {
    const { frame: caller, line } = this;
    this.frame = frame;
    const result = follow();
    this.frame = caller;
    this.line = line;
    return result;
  }

  read({ slot, initial }: Cell): Value {
    return (slot === undefined ? undefined : load(this.path.store, slot)) ?? initial;
  }

  write(cell: Cell, value: Value): void {
    cell.slot ??= this.#cells.push(cell) - 1;
    if (cell.slot >= MAX_SLOTS) throw new PastLimit(`assigns more than the limit of ${MAX_SLOTS} variables`);
    this.path = withStore(this.path, save(this.path.store, cell.slot, value));
  }

  /** Lets later joins pass over the variables of a call that has ended. */
  forget({ locals, deferred }: Frame): void {
    const drop = ({ slot }: Cell) => {
      if (slot !== undefined) this.#cells[slot] = undefined;
    };
    locals.forEach(drop);
    deferred.forEach(({ isRegistered }) => drop(isRegistered));
  }

  /** Adds a step to the current path. */
  record(effect: Effect, at = this.at): Step {
    if (effect.type !== "return" && effect.type !== "implied") this.effectCount++;
    const step = this.#addStep(effect, at, this.path.scenarios, this.path.divergences);
    link(this.path.last, step);
    this.path = afterStep(this.path, step);
    this.observer.recorded?.(step);
    return step;
  }

  /** Leaves a trace of code that is not followed. */
  recordUnresolved(reason: string, mayHide: Unresolved["mayHide"]): void {
    this.record({ type: "unresolved", cause: { at: this.at, reason, mayHide } });
  }

  endPath(): void {
    this.path = inScenarios(this.path, 0);
  }

  refine(truth: Truth): Truth {
    return this.observer.refineCondition?.(truth, this.path.scenarios) ?? truth;
  }

  /** The paths on which a condition at `line` holds and fails. */
  branch(condition: Truth, line: number): [Path, Path] {
    const truth = this.refine(condition);
    const at = this.frame.file.at({ line });
    const divergences = divergencesAtBranch(this.path, truth, this.switches, at, this.steps.length);
    return [this.#side(truth, at, divergences), this.#side(not(truth), at, divergences)];
  }

  /** The path on which one of several things happens. */
  choose(condition: Truth): Path {
    const { at } = this;
    const truth = this.refine(condition);
    const divergences = divergencesAtBranch(this.path, truth, this.switches, at, this.steps.length);
    return this.#side(truth, at, divergences);
  }

  #side({ yes, no, yesIf }: Truth, at: Location, divergences: Path["divergences"]): Path {
    const { path: origin } = this;
    const scenarios = origin.scenarios & yes;
    const isPremise = yesIf?.every(({ join }) => this.steps[join.index] !== join);
    const premises = yesIf && isPremise ? [...(origin.premises ?? []), yesIf] : origin.premises;
    let { last } = origin;
    if (scenarios && !this.onlyLists) {
      const effect = { type: "branch", taken: scenarios, notTaken: origin.scenarios & no } as const;
      last = this.#addStep(effect, at, scenarios, divergences, ifOwn(this.steps, yesIf));
      link(origin.last, last);
    }
    return { scenarios, divergences, store: origin.store, assumptions: origin.assumptions, premises, last };
  }

  /** Goes on from where the branches that left `origin` meet again. Gives them as the observer's policy left them. */
  join(origin: Path, branches: readonly Path[], isReturn = false): readonly Path[] {
    const refined = this.observer.refineJoin?.(branches, isReturn) ?? branches;
    const paths = refined.filter(isTaken);
    if (paths.length <= 1) {
      this.path = paths[0] ?? inScenarios(origin, 0);
      return refined;
    }

    const scenarios = paths.reduce((all, path) => all | path.scenarios, 0);
    const divergences = divergencesAtJoin(origin, paths, scenarios, this.switches);
    const last = this.onlyLists ? origin.last : this.#addStep(JOIN, this.at, scenarios, divergences);
    if (!this.onlyLists) for (const step of new Set(paths.map((path) => path.last))) link(step, last);
    const premises = sharedPremises(paths);
    this.path = { scenarios, divergences, store: undefined, assumptions: origin.assumptions, premises, last };
    this.path = withStore(this.path, this.#mergeStores(paths));
    return refined;
  }

  #mergeStores(paths: readonly Path[]): Store {
    const stores = paths.map(({ store }) => store);
    if (stores.every((each) => each === stores[0])) return stores[0];
    return combine(stores, (slot, assigned) => {
      const cell = this.#cells[slot];
      if (!cell) return undefined;
      this.budget.spend();
      const values = assigned.map((value) => value ?? cell.initial);
      return this.mergeValues(values, paths);
    });
  }

  /** One value from those on each of the paths that have just been joined. */
  mergeValues(values: readonly Value[], paths: readonly Path[]): Value {
    const refined = this.observer.refineValues?.(values, paths) ?? values;
    const isPlain = !this.tracksPaths && paths.every(isInAllScenarios);
    const parts = isPlain ? refined : partsOfJoin(this.path.scenarios, refined, paths);
    const merged = this.tracksPaths ? tracedUnion(this, parts, paths) : union(parts);
    for (const { atom } of merged) if (atom instanceof ListValue) this.budget.spend(atom.items.length >> 2);
    return merged;
  }

  #addStep(
    effect: Effect,
    at: Location,
    scenarios: Scenarios,
    divergences: Path["divergences"],
    requires?: readonly Provenance[],
  ): OpenStep {
    const { steps, frame, isDeferred: deferred } = this;
    const step = {
      index: steps.length,
      effect,
      at,
      via: frame.via,
      scenarios,
      deferred,
      next: NO_STEPS,
      requires,
      divergences,
    };
    steps.push(step);
    return step;
  }
}

function releaseSlots(cells: Heap["cells"], first: number): void {
  for (const cell of cells.splice(first)) if (cell) cell.slot = undefined;
}

function isInAllScenarios({ scenarios }: Path): boolean {
  return scenarios === ALL_SCENARIOS;
}

function isTaken({ scenarios }: Path): boolean {
  return scenarios !== 0;
}
