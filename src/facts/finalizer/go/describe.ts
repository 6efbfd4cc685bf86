// Puts what a run found into the model.
import {
  flowOf,
  isDeletionOnly,
  once,
  PastLimit,
  type Controller,
  type FinalizerUse,
  type Flow,
  type Location,
  type Scan,
  type Step,
} from "../../../model/index.js";
import { attempt, controllerOf, distinctControllers, type GoController } from "../../controllers/go/index.js";
import { isWithin, type Candidate } from "./early-returns.js";
import type { FinalizerObserver } from "./finalizer-observer.js";
import { observe } from "./observe.js";
import { isAddedElsewhere } from "./other-adders.js";
import { pairsIn } from "./pairs.js";

export function describeAll(scan: Scan): FinalizerUse[] {
  /** For each reconciler, its adds and the calls that lead to them. */
  const addLines = new Map<GoController, Location[]>();
  return distinctControllers(scan).map((controller) => {
    const { result: observer, limit } = attempt(() => observe(controller));
    if (!observer) {
      // What a run has when a limit ends it proves nothing, since any step that is missing may be a save.
      scan.skip(controller.at.path, `holds ${controller.name}, and ${limit}`);
      return unjudged(controller, limit);
    }
    if (observer.isWrapped) return unjudged(controller, observer.doubt);
    addLines.set(
      controller,
      observer.adds.flatMap(({ step }) => [...step.via, step.at]),
    );
    return describe(controller, observer, addLines);
  });
}

function describe(
  source: GoController,
  observer: FinalizerObserver,
  addLines: ReadonlyMap<GoController, readonly Location[]>,
): FinalizerUse {
  const { opaque, setsOwnerAt } = observer;
  const { steps } = observer.run;
  const controller = controllerOf(source);
  const removals = observer.removals.filter(({ step }) => isDeletionOnly(step));
  let doubt = observer.doubt ?? doubtOfChanges(observer);
  const graph = flowOf(steps);
  const findPath: Flow["findPath"] = (query) => {
    try {
      return graph.findPath({ through: (step) => !opaque.has(step), ...query });
    } catch (error) {
      if (error instanceof PastLimit) doubt ??= `searching its paths ${error.message}`;
      throw error;
    }
  };

  return {
    controller,
    flow: { steps, findPath },
    adds: observer.adds.map((add) => ({
      ...add,
      // Later reconcilers have not been followed yet.
      get at() {
        return ownLineOf(add.step, source, addLines);
      },
      isAddedElsewhere: once(() => !!add.name && isAddedElsewhere(source, add.name, [...addLines.values()].flat())),
    })),
    removals,
    saves: new Map(
      observer.saves.map(({ error, ...save }) => {
        const dropped = error && !error.escapes ? { at: error.last.at, func: error.last.func } : undefined;
        return [save.step, { ...save, dropped }];
      }),
    ),
    opaque,
    pairs: pairsIn(steps),
    setsOwnerAt,
    earlyReturns: observer.earlyReturns.filter((each) => {
      const meansDone = each.isInHelper && !removals.some(({ step }) => isWithin(step, each.via));
      return !meansDone && !meansNotYet(each, steps, controller) && !meansObjectGone(each, steps);
    }),
    deadStores: observer.errors.deadStores,
    doubt: () => doubt,
  };
}

function doubtOfChanges({ adds, removals, hasLostObject }: FinalizerObserver): string | undefined {
  if (removals.some(({ step }) => isDeletionOnly(step))) return undefined;
  if (hasLostObject) return "it changes a finalizer, and whether that is its own object's can't be resolved";
  if (removals.length > 0) return "it changes its finalizers, but under no test of deletion that can be resolved";
  return adds.length > 0 ? "it adds a finalizer, but no removal was found on its deletion path" : undefined;
}

/** A function of the repository that deletes a watched kind may report one that is still there as an error. */
function meansNotYet({ because, via, call }: Candidate, steps: readonly Step[], { watches }: Controller): boolean {
  const mayBeWatched = ({ effect }: Step) => {
    if (effect.type !== "api" || !effect.call.verb.startsWith("delete")) return false;
    const { kind } = effect.call;
    return !kind || watches.unresolved.length > 0 || watches.items.some((watch) => watch.kind?.name === kind.name);
  };
  return because === "failed" && steps.some((step) => mayBeWatched(step) && isWithin(step, [...via, call.at]));
}

/** A function of the repository that reads or writes the object may find that gone. */
function meansObjectGone({ because, via, call }: Candidate, steps: readonly Step[]): boolean {
  const isOnObject = ({ effect }: Step) => effect.type === "api" && effect.call.onReconciled;
  return because === "gone" && steps.some((step) => isOnObject(step) && isWithin(step, [...via, call.at]));
}

/** The innermost line on the way to an add that no other reconciler passes. */
function ownLineOf(add: Step, own: GoController, addLines: ReadonlyMap<GoController, readonly Location[]>): Location {
  const others = [...addLines].flatMap(([{ name, file }, lines]) =>
    name === own.name && file === own.file ? [] : lines,
  );
  const isShared = ({ path, line }: Location) => others.some((other) => other.path === path && other.line === line);
  return [...add.via, add.at].findLast((at) => !isShared(at)) ?? add.at;
}

function unjudged(controller: GoController, doubt: string | undefined): FinalizerUse {
  return {
    controller: controllerOf(controller),
    flow: flowOf([]),
    adds: [],
    removals: [],
    saves: new Map(),
    opaque: new Set(),
    pairs: [],
    earlyReturns: [],
    deadStores: [],
    doubt: () => doubt,
  };
}
