// What the pause rules know of each Go controller.
import { loadGo } from "../../../lang/go/index.js";
import { isolated } from "../../../lang/go/interpret/index.js";
import { METADATA_PARTS, once, type MetadataPart, type Reconciler, type Scan } from "../../../model/index.js";
import {
  attempt,
  perController,
  surveyControllers,
  type GoController,
  type Survey,
} from "../../controllers/go/index.js";
import { describe, type Described } from "./describe.js";
import { doubtOfWorker } from "./doubts.js";
import { libraryReconcilersIn } from "./embedded.js";
import { PauseObserver } from "./pause-observer.js";
import { wiringOf, type ResolvedWiring } from "./wiring.js";

export function reconcilersIn(scan: Scan): Reconciler[] {
  const survey = surveyControllers(scan);
  const doubtOfSetups = once(() => isolated(() => doubtOfSetup(survey)));
  const wholes = survey.controllers.map((controller) => {
    const { name, at, setup, worker } = controller;
    const { result, limit } = attempt(() => {
      const doubt = setup ? undefined : worker ? doubtOfWorker(controller, worker) : doubtOfSetups();
      return reconcilerOf(scan, controller, doubt);
    });
    if (limit) scan.skipPastLimit(at.path, `holds ${name}, and ${limit}`);
    return result ?? { name, at, obligation: "unknown" as const, guards: [], doubt: limit };
  });
  const parts = survey.parts.map(({ part: { name, at }, whole }) => ({
    name,
    at,
    obligation: "exempt" as const,
    guards: [],
    judgedWith: whole.name,
  }));
  const listed = distinct([...wholes, ...parts]);
  return [...listed, ...libraryReconcilersIn(loadGo(scan), listed)];
}

/** @param doubt For one without a setup, why it may have a filter that we can't see. */
function reconcilerOf(scan: Scan, controller: GoController, doubt: string | undefined): Reconciler {
  const followed = once(() => isolated(() => follow(scan, controller, doubt)));
  const { hasFix, callsToWrites, ...facts } = perController(controller, ["pause", doubt], () => {
    const { addGuard, ...plain } = followed();
    return { ...plain, hasFix: addGuard !== undefined };
  });
  // A fix is seldom asked for. For a reused result it takes the run after all.
  const addGuard = hasFix ? () => followed().addGuard?.() : undefined;
  return { ...facts, callsTo: (write) => callsToWrites.get(write) ?? [], addGuard };
}

function follow(scan: Scan, controller: GoController, doubt: string | undefined): Described {
  const { setup, reconciler } = controller;
  const resolved: ResolvedWiring = setup ? wiringOf(setup) : { doubt };
  const condition = resolved.wiring?.filter !== undefined || resolved.wiring?.clusterWatch === "unpaused";
  const deletion = scan.settings.pause.deletion === "allow";
  const observe = (onlySwitchesIn?: MetadataPart, earlyWork = condition): PauseObserver => {
    const observer = new PauseObserver(controller, { condition, deletion, earlyWork }, { onlySwitchesIn });
    observer.follow(reconciler);
    return observer.hasMissedWork ? observe(onlySwitchesIn, true) : observer;
  };
  const observer = observe();
  const described = describe(controller, observer, resolved);

  // All private switches share one scenario, so it takes another run to tell an annotation's guard from a field's.
  const metadataGuards: Reconciler["metadataGuards"] = {};
  for (const part of METADATA_PARTS) {
    if (described.obligation !== "own" || !observer.partsRead.has(part) || !resolved.wiring?.generationFilters[part])
      continue;
    const { guards, guardEndsPass } = observe(part).finder;
    if (guardEndsPass) metadataGuards[part] = guards.find(({ reads }) => reads.includes("private"));
  }
  return { ...described, metadataGuards };
}

/** A reconciler whose setup we did not find may be behind a filter in one that we could not tie to it. */
function doubtOfSetup({ isAnySetupUnread, unlinkedSetups }: Survey): string | undefined {
  if (isAnySetupUnread) return "its setup may be one that can't be read";
  const mayFilter = unlinkedSetups.map(wiringOf).some(({ wiring, doubt }) => wiring?.filter ?? doubt);
  return mayFilter ? "its setup can't be told from others, which have filters" : undefined;
}

/** Several callers may lead to one setup, and a setup may choose between namesake kinds in two groups. */
function distinct(reconcilers: readonly Reconciler[]): Reconciler[] {
  const kept = new Map<string, Reconciler>();
  for (const reconciler of reconcilers) {
    const { name, at, kind, guards, wiring, obligation } = reconciler;
    const key = JSON.stringify([name, at, kind?.name, guards, wiring?.filter?.reads, wiring?.clusterWatch]);
    if (!kept.has(key) || obligation === "contract") kept.set(key, reconciler);
  }
  return [...kept.values()];
}
