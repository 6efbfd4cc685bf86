// Most reconcilers take one short run. Only where that shows a possible fault does a deeper one follow.
import { ObjectValue } from "../../../lang/go/interpret/index.js";
import {
  ALL_SCENARIOS,
  DELETING,
  flowOf,
  isDeletionOnly,
  NEW_OBJECT,
  sendsChange,
  type FinalizerChange,
  type Step,
} from "../../../model/index.js";
import type { GoController } from "../../controllers/go/index.js";
import { FinalizerObserver } from "./finalizer-observer.js";
import { createsIn, pairsIn } from "./pairs.js";
import type { Depth } from "./reach.js";

/** Gives the last run. */
export function observe(controller: GoController): FinalizerObserver {
  // A setup that wraps its reconciler only in some cases is judged by the others.
  const bare = controller.reconciler.filter(({ atom }) => !(atom instanceof ObjectValue && atom.origin.call));
  let observer: FinalizerObserver | undefined;
  let depth: Depth | undefined = "outline";
  do {
    observer = new FinalizerObserver(controller, depth, observer);
    observer.follow(bare.length > 0 ? bare : controller.reconciler);
    depth = nextDepth(observer);
  } while (depth);
  return observer;
}

/** Undefined once nothing that the run left out could change a verdict. */
function nextDepth(observer: FinalizerObserver): Depth | undefined {
  const { reach, adds, setsOwnerAt, run } = observer;
  if (reach.depth === "whole") return undefined;
  if (reach.depth === "deletion") {
    const mayBeOwned = !setsOwnerAt && pairsIn(run.steps).some(({ create }) => create.effect.type === "api");
    return mayBeOwned ? "whole" : undefined;
  }
  if (isSuspect(observer)) return "deletion";
  const hasSkippedBeforeAdd = adds.some(({ step }) => reach.firstSkip <= step.index);
  return reach.depth === "outline" && hasSkippedBeforeAdd ? "approach" : undefined;
}

/** Whether some rule may have a finding. Its proof takes all that happens to an object that is being deleted. */
function isSuspect({ adds, removals, saves, earlyReturns, run: { steps } }: FinalizerObserver): boolean {
  const onDeletion = removals.filter(({ step }) => isDeletionOnly(step));
  if (onDeletion.length === 0) return adds.length > 0 && removals.length === 0;
  if (earlyReturns.length > 0 || adds.some(({ step }) => step.scenarios & DELETING)) return true;

  const flow = flowOf(steps);
  const through = () => true;
  const savesOf = (change: FinalizerChange) => saves.filter((save) => sendsChange(save, change));
  const hasCheckedSave = (change: FinalizerChange) => {
    const to = (step: Step) => savesOf(change).some((save) => save.step === step && save.error?.escapes);
    return flow.findPath({ from: change.step, to, through, in: ALL_SCENARIOS });
  };
  if (![...adds, ...onDeletion].every(hasCheckedSave)) return true;

  const creates = new Set(adds.length > 0 ? createsIn(steps) : []);
  const savesOfAdds = new Set(adds.flatMap(savesOf).map(({ step }) => step));
  const query = { to: (step: Step) => creates.has(step), avoiding: (step: Step) => savesOfAdds.has(step) };
  return flow.findPath({ ...query, through, in: NEW_OBJECT }) !== undefined;
}
