// From a controller's watches and predicates to the events that reach its reconciler.
import { isCoreKind, METADATA_PARTS, type Wiring } from "../../../model/index.js";
import {
  CLUSTER_API,
  isCoreCluster,
  kindOf,
  reconciledTypes,
  requiresAtLeast,
  type GoWatch,
  type Setup,
} from "../../controllers/go/index.js";
import { PAUSED_BY, signalsIn } from "../scenarios.js";
import { allOf, PredicateReader, type EventFilter } from "./event-filters.js";

export interface ResolvedWiring {
  readonly wiring?: Wiring;
  /** Why it may have a filter that we can't see. */
  readonly doubt?: string;
}

export function wiringOf(setup: Setup): ResolvedWiring {
  const { watches, eventFilters, handedTo } = setup;
  const reader = new PredicateReader(setup);
  const forAll = reader.filterOf(eventFilters);
  const filterOn = ({ predicates, isFiltered }: GoWatch) =>
    allOf([reader.filterOf(predicates), ...(isFiltered ? [forAll] : [])]);

  const primaries = watches.filter(({ role }) => role === "for");
  const own = primaries.length > 0 ? allOf(primaries.map(filterOn)) : forAll;
  // A predicate on a Cluster's flag says nothing of an event about another kind.
  const isOfCluster = primaries.some(({ types }) => types.some(isCoreCluster));
  const reads = signalsIn(isOfCluster ? own.drops : own.drops & ~PAUSED_BY.cluster);

  // A second watch on the reconciled kind may bring the update that the first one drops.
  const kinds = new Set(reconciledTypes(setup).map((type) => kindOf(type)?.name));
  const seconds = watches.filter(
    ({ role, types }) => role === "watches" && types.some((type) => kinds.has(kindOf(type)?.name)),
  );
  const filters = own.generationAt ? [own, ...seconds.map(filterOn)] : [];
  const unseen = METADATA_PARTS.filter(
    (part) => own.generationAt && filters.every(({ ignores }) => ignores?.includes(part)),
  );

  const wiring: Wiring = {
    filter: reads.length > 0 ? { at: own.dropsAt ?? setup.at, reads } : undefined,
    generationFilters: Object.fromEntries(unseen.map((part) => [part, own.generationAt])),
    ...clusterWatchOf(setup, filterOn),
  };
  if (wiring.filter) return { wiring };
  if (handedTo?.beforeBuild) {
    return { wiring, doubt: `its builder passes through ${handedTo.name}, which can't be resolved` };
  }
  return { wiring, doubt: own.isUnresolved ? "one of its event filters can't be resolved" : undefined };
}

function clusterWatchOf(setup: Setup, filterOn: (watch: GoWatch) => EventFilter): Pick<Wiring, "clusterWatch" | "at"> {
  const { watches, handedTo, isReturned, home, at } = setup;
  const ofCluster = watches.filter(({ types }) => types.some(isCoreCluster));
  const open = ofCluster.find((watch) => !(filterOn(watch).drops & PAUSED_BY.cluster));
  if (open) return { clusterWatch: "changes", at: open.at };

  const isAllSeen = !handedTo && !isReturned && watches.every(({ types }) => types.length > 0);
  if (ofCluster[0]) return { clusterWatch: isAllSeen ? "unpaused" : undefined, at: ofCluster[0].at };

  // From v1.9 a pause of the Cluster shows in the Paused condition of each Machine and MachinePool.
  const isRelayed = requiresAtLeast(home.file.package.module, CLUSTER_API, "1.9.0");
  const relay = isRelayed ? watches.find((watch) => isOfMachines(watch) && filterOn(watch).passesStatus) : undefined;
  if (relay) return { clusterWatch: "changes", at: relay.at };
  return { clusterWatch: isAllSeen ? "nothing" : undefined, at };
}

function isOfMachines({ types }: GoWatch): boolean {
  return types.map(kindOf).some((kind) => kind && (isCoreKind(kind, "Machine") || isCoreKind(kind, "MachinePool")));
}
