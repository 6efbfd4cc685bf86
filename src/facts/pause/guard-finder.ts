// Finds a reconciler's guards, and what escapes them, in its steps. It serves every language.
import {
  DELETING,
  LIVE,
  remember,
  type DeletionBranch,
  type Divergence,
  type Guard,
  type Location,
  type Scenarios,
  type Step,
} from "../../model/index.js";
import { activityOf, isWriteStep } from "./activity.js";
import { Comparison, type CallSpeller } from "./comparison.js";
import { PAUSED_BY, PAUSED_PAIRS, pausedVariantsOf, signalsIn, UNPAUSED, whileDeleting } from "./scenarios.js";

const CLUSTER_API_SIGNALS = PAUSED_BY.annotation | PAUSED_BY.cluster;

/** A place in the code, as far as the finder needs it. */
type Position = Pick<Step, "scenarios" | "divergences">;

/** What a front end knows beyond its steps. */
interface Language {
  readonly spellCall?: CallSpeller;
  /** Whether the paused side of a test returns, for steps that don't show returns. */
  readonly returnsAt?: (divergence: Divergence) => boolean;
}

/** Work that a kind may do while it is paused. */
type Excuse = (step: Step) => boolean;

/** It may be asked while `steps` still grows, so that a front end can leave out what lies behind the guards. */
export class GuardFinder {
  readonly #comparisons = new Map<Divergence, Map<Scenarios, Comparison>>();
  readonly #all: Comparison[] = [];
  /** Work that is good evidence: through a Kubernetes client, or plainly through an SDK. */
  readonly #plainWork: Step[] = [];
  /** The steps that only an object that is being deleted gets to, each with the latest test of that. */
  readonly #deletionSteps: { readonly step: Step; readonly test: Location }[] = [];
  #deletionTest?: Location;
  #firstWrite?: Location;
  #readCount = 0;

  constructor(
    readonly steps: readonly Step[],
    readonly language: Language = {},
  ) {}

  get firstWrite(): Location | undefined {
    this.#catchUp();
    return this.#firstWrite;
  }

  /** In the order in which they are reached. */
  get guards(): Guard[] {
    const byPlace = new Map<string, Comparison[]>();
    for (const stop of this.#stops) {
      const { path, line } = stop.divergence.at;
      remember(byPlace, `${path}:${line}`, () => []).push(stop);
    }
    return [...byPlace.values()].flatMap((stops) =>
      stops.slice(0, 1).map(({ divergence: { at } }) => ({
        at,
        reads: signalsIn(pausedIn(stops)),
        requeues: stops.some(({ requeues }) => requeues),
        isOnlyOnDeletion: !(pausedIn(stops) & LIVE),
      })),
    );
  }

  /** The paused scenarios that some guard stops. */
  get stopped(): Scenarios {
    return pausedIn(this.#stops);
  }

  /** A test of pause that may be a guard, or as well an inverted one. */
  get unclearTest(): Location | undefined {
    const { stopped } = this;
    return this.#all.find(({ paused, verdict }) => paused & ~stopped && verdict === "unclear")?.divergence.at;
  }

  /** Whether the first guard stops all the work that follows it, by a return or because it encloses all there is. */
  get guardEndsPass(): boolean {
    const stops = this.#stops;
    const first = stops.find(({ paused }) => paused & LIVE) ?? stops[0];
    if (!first) return false;
    const { paused, unpaused, divergence, leaves } = first;
    const shared = this.#plainWork.filter(({ scenarios }) => scenarios & paused && scenarios & unpaused);
    if (shared.some(({ index }) => index >= divergence.index)) return false;
    const enclosesAll = shared.length === 0 && (paused & LIVE) !== 0;
    return leaves || enclosesAll || this.language.returnsAt?.(divergence) === true;
  }

  /** Work on a live object, paused or not, before the first guard for one. */
  writeBeforeGuard(isExcused?: Excuse): Location | undefined {
    const stops = this.#stops;
    const first = stops.find(({ paused }) => paused & LIVE);
    const atFirst = first ? stops.filter(({ divergence }) => divergence === first.divergence) : [];
    const regardless = (UNPAUSED | (first ? pausedIn(atFirst) : pausedIn(stops) >> 4)) & LIVE;
    const isEarly = ({ index, scenarios }: Step) =>
      index < (first?.divergence.index ?? Infinity) && (scenarios & regardless) === regardless;
    return stops.length > 0 ? this.#plainWork.find((step) => isEarly(step) && !isExcused?.(step))?.at : undefined;
  }

  /** Whether a guard that came only now would be a late one. */
  get hasWorkedRegardless(): boolean {
    this.#catchUp();
    return this.#plainWork.some(({ scenarios }) => (scenarios & LIVE) === LIVE);
  }

  /** The index of the first step that works on a live object whatever is paused. */
  firstWorkIndex(isExcused: Excuse): number {
    this.#catchUp();
    return this.#plainWork.find((step) => (step.scenarios & LIVE) === LIVE && !isExcused(step))?.index ?? Infinity;
  }

  /** Work on an object that is being deleted, which a paused Cluster does not stop. */
  get teardown(): Location | undefined {
    this.#catchUp();
    return this.#teardownIn(PAUSED_BY.cluster)?.step.at;
  }

  #teardownIn(paused: Scenarios, isExcused?: Excuse) {
    return this.#deletionSteps.find(
      ({ step }) => activityOf(step) === "work" && step.scenarios & paused && !isExcused?.(step),
    );
  }

  deletion(isExcused?: Excuse): DeletionBranch | undefined {
    const whenLive = this.stopped & LIVE;
    // A private switch that leaves deletion alone is no fault where Cluster API's own signals are read.
    const held = whileDeleting(whenLive & CLUSTER_API_SIGNALS || whenLive);
    const unguarded = this.#teardownIn(held, isExcused);
    if (unguarded) return { at: unguarded.test, workWhilePaused: unguarded.step.at };
    const blocked = this.#deletionSteps.findLast(({ step }) => held && !(step.scenarios & held));
    return blocked && { at: blocked.test, blockedBy: this.#stops.find(({ paused }) => paused & held)?.divergence.at };
  }

  /** Whether a place lies behind guards for both of Cluster API's signals, so nothing there can change the verdict. */
  isBehindGuards(position: Position): boolean {
    if (position.scenarios & CLUSTER_API_SIGNALS) return false;
    const awaited = pausedVariantsOf(position.scenarios) & CLUSTER_API_SIGNALS;
    return this.#settledAt(position, awaited) === awaited;
  }

  isBehindAnyGuard(position: Position): boolean {
    return this.#settledAt(position, pausedVariantsOf(position.scenarios) & ~position.scenarios) !== 0;
  }

  #settledAt(position: Position, paused: Scenarios): Scenarios {
    this.#catchUp();
    return pausedIn(this.#comparisonsAt(position, paused).filter(({ isSettled }) => isSettled));
  }

  get #stops(): Comparison[] {
    this.#catchUp();
    const sure = pausedIn(this.#all.filter(({ verdict }) => verdict === "stops"));
    // A branch that merely picks a message on the way to a real guard is not a second one.
    return this.#all
      .filter(({ verdict, paused }) => verdict === "stops" || (verdict === "skips-some" && !(paused & sure)))
      .sort((a, b) => a.divergence.index - b.divergence.index);
  }

  #catchUp(): void {
    if (this.#readCount === this.steps.length) return;
    for (const step of this.steps.slice(this.#readCount)) this.#read(step);
    this.#readCount = this.steps.length;
  }

  #read(step: Step): void {
    const { effect, scenarios, at } = step;
    if (isWriteStep(step)) this.#firstWrite ??= at;
    if (effect.type === "branch" && !(effect.taken & LIVE) && effect.notTaken & LIVE && effect.taken & DELETING) {
      this.#deletionTest = at;
    }
    if (effect.type === "return") {
      for (const each of this.#comparisonsAt(step, scenarios & effect.mayRetry)) each.requeues = true;
      // The reconciler's own requeue counts whatever the helper that holds the guard had returned.
      for (const each of this.#all) if (each.paused & scenarios & effect.requeues) each.requeues = true;
    }

    const activity = activityOf(step);
    if (!activity) return;
    if (activity === "work" && (effect.type !== "external" || effect.looksRemote)) this.#plainWork.push(step);
    if (this.#deletionTest && !(scenarios & LIVE) && scenarios & DELETING & UNPAUSED) {
      this.#deletionSteps.push({ step, test: this.#deletionTest });
    }
    for (const each of this.#comparisonsAt(step, scenarios | pausedVariantsOf(scenarios))) each.add(step, activity);
    for (const each of this.#all) each.noteLater(step, activity);
  }

  /** For each of these paused scenarios, the comparison from its latest divergence on the way to a place. */
  #comparisonsAt({ divergences }: Position, paused: Scenarios): Comparison[] {
    if (divergences.size === 0 || !paused) return [];
    return PAUSED_PAIRS.flatMap(({ on, off }) => {
      const divergence = on & paused ? divergences.get(on) : undefined;
      if (!divergence) return [];
      const byScenario = remember(this.#comparisons, divergence, () => new Map<Scenarios, Comparison>());
      return remember(byScenario, on, () => {
        const comparison = new Comparison(divergence, on, off, this.language.spellCall);
        this.#all.push(comparison);
        return comparison;
      });
    });
  }
}

function pausedIn(comparisons: readonly Comparison[]): Scenarios {
  return comparisons.reduce((all, { paused }) => all | paused, 0);
}
