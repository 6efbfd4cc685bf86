// From a controller's watches and predicates to the events that reach its reconciler.
import type { GoModule } from "../../../lang/go/index.js";
import { isCoreKind, type Wiring } from "../../../model/index.js";
import { SIGNALLED, signalsIn } from "./flow/index.js";
import { isCoreCluster, kindOf } from "./kinds.js";
import { all, screenOf, type Screen } from "./predicates.js";
import type { Controller, Watch } from "./setup.js";
import { isClusterApiAtLeast } from "./version.js";

export interface ResolvedWiring {
  readonly wiring?: Wiring;
  /** Why it may have a filter that we can't see. */
  readonly doubt?: string;
}

export function wiringOf(controller: Controller): ResolvedWiring {
  const { watches, eventFilters, handedTo, setup } = controller;
  const forAll = screenOf(setup.run, eventFilters);
  const screenFor = ({ predicates, isFiltered }: Watch) =>
    all([screenOf(setup.run, predicates), ...(isFiltered ? [forAll] : [])]);

  const primaries = watches.filter(({ isPrimary }) => isPrimary);
  const own = primaries.length > 0 ? all(primaries.map(screenFor)) : forAll;
  // A predicate on a Cluster's flag says nothing of an event about another kind.
  const isOfCluster = primaries.some(({ types }) => types.some(isCoreCluster));
  const reads = signalsIn(isOfCluster ? own.drops : own.drops & ~SIGNALLED.cluster);

  const wiring: Wiring = {
    filter: reads.length > 0 ? { at: own.dropsAt ?? controller.at, reads } : undefined,
    generationFilter: own.generationAt,
    ...hearingOf(controller, screenFor),
  };
  if (wiring.filter) return { wiring };
  if (handedTo?.beforeBuild)
    return { wiring, doubt: `its builder passes through ${handedTo.name}, which can't be resolved` };
  return { wiring, doubt: own.unresolved ? "one of its event filters can't be resolved" : undefined };
}

function hearingOf(controller: Controller, screenFor: (watch: Watch) => Screen): Pick<Wiring, "clusterWatch" | "at"> {
  const { watches, handedTo, isReturned, home, at } = controller;
  const ofCluster = watches.filter(({ types }) => types.some(isCoreCluster));
  const open = ofCluster.find((watch) => !(screenFor(watch).drops & SIGNALLED.cluster));
  if (open) return { clusterWatch: "changes", at: open.at };

  const isOfMachine = ({ types }: Watch) => types.map(kindOf).some((kind) => kind && isCoreKind(kind, "Machine"));
  const relay = marksPausedMachines(home.file.package.module)
    ? watches.find((watch) => isOfMachine(watch) && screenFor(watch).passesStatus)
    : undefined;
  const isAllSeen = !handedTo && !isReturned && watches.every(({ types }) => types.length > 0);
  if (ofCluster[0]) return { clusterWatch: isAllSeen ? "unpaused" : undefined, at: ofCluster[0].at };
  if (relay) return { clusterWatch: "changes", at: relay.at };
  return { clusterWatch: isAllSeen ? "nothing" : undefined, at };
}

/** From v1.9 a pause of the Cluster shows in each Machine's Paused condition, so a Machine watch hears of it. */
function marksPausedMachines(module: GoModule | undefined): boolean {
  return isClusterApiAtLeast(module, "1.9.0");
}
