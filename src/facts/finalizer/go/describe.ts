// Puts what a run found into the model.
import { isolated } from "../../../lang/go/interpret/index.js";
import {
  flowOf,
  isDeletionOnly,
  isWrite,
  once,
  PastLimit,
  type ApiCall,
  type Controller,
  type FinalizerUse,
  type Flow,
  type Scan,
  type Step,
} from "../../../model/index.js";
import {
  attempt,
  controllerOf,
  distinctControllers,
  perController,
  type GoController,
} from "../../controllers/go/index.js";
import { AddLines } from "./add-lines.js";
import { isWithin, type Candidate } from "./early-returns.js";
import { observe } from "./observe.js";
import { isAddedElsewhere } from "./other-adders.js";
import { pairsIn } from "./pairs.js";
import { keptOf, type Kept, type RunRecord } from "./record.js";

export function describeAll(scan: Scan): FinalizerUse[] {
  const addLines = new AddLines();
  return distinctControllers(scan).map((controller) => {
    const observed = once(() => isolated(() => keptOf(observe(controller))));
    const { result: run, limit } = perController(controller, ["finalizer"], () => attempt(() => observed().record));
    if (!run) {
      // What a run has when a limit ends it proves nothing, since any step that is missing may be a save.
      scan.skip(controller.at.path, `holds ${controller.name}, and ${limit}`);
      return unjudged(controller, limit);
    }
    if (run.isWrapped) return unjudged(controller, run.doubt);
    for (const { step } of run.adds) addLines.note(step, controller);
    return describe(controller, run, observed, addLines);
  });
}

/** @param observed Only a fix needs it. If the record is a reused one, it takes the run after all. */
function describe(source: GoController, run: RunRecord, observed: () => Kept, addLines: AddLines): FinalizerUse {
  const { steps, saves, opaque, setsOwnerAt, deadStores } = run;
  const controller = controllerOf(source);
  const removals = run.removals.filter(({ step }) => isDeletionOnly(step));
  let doubt = run.doubt ?? doubtOfChanges(run);
  const graph = flowOf(steps);
  const findPath: Flow["findPath"] = (query) => {
    try {
      return graph.findPath({ through: (step) => !opaque.has(step), ...query });
    } catch (error) {
      if (error instanceof PastLimit) doubt ??= `searching its paths ${error.message}`;
      throw error;
    }
  };

  const earlyReturns = run.earlyReturns.map(({ hasFix, ...each }, position) => ({
    ...each,
    fix: hasFix ? () => observed().returnFixes[position]?.() : undefined,
  }));

  return {
    controller,
    flow: { steps, findPath },
    adds: run.adds.map((add, position) => ({
      ...add,
      guardFix: () => observed().guardFixes[position]?.(),
      // Later reconcilers have not been followed yet.
      get at() {
        return addLines.ownLineOf(add.step, source);
      },
      isAddedElsewhere: once(() => !!add.name && isAddedElsewhere(source, add.name, addLines)),
    })),
    removals,
    saves,
    opaque,
    pairs: pairsIn(steps),
    setsOwnerAt,
    earlyReturns: earlyReturns.filter((each) => {
      const meansDone = each.isInHelper && !removals.some(({ step }) => isWithin(step, each.via));
      return !meansDone && !meansNotYet(each, steps, controller) && !meansObjectGone(each, steps);
    }),
    deadStores,
    doubt: () => doubt,
  };
}

function doubtOfChanges({ adds, removals, hasLostObject }: RunRecord): string | undefined {
  if (removals.some(({ step }) => isDeletionOnly(step))) return undefined;
  if (hasLostObject) return "it changes a finalizer, and whether that is its own object's can't be resolved";
  if (removals.length > 0) return "it changes its finalizers, but under no test of deletion that can be resolved";
  return adds.length > 0 ? "it adds a finalizer, but no removal was found on its deletion path" : undefined;
}

/** A function of the repository may report as an error that a watched kind is still there, or is not ready. */
function meansNotYet(candidate: Candidate, steps: readonly Step[], { watches }: Controller): boolean {
  const { because, via, call, mayBeVerdict } = candidate;
  const mayWaitAfter = (request: ApiCall) => request.verb.startsWith("delete") || (mayBeVerdict && !isWrite(request));
  const mayBeWatched = ({ effect }: Step) => {
    if (effect.type !== "api" || !mayWaitAfter(effect.call)) return false;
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
