// Puts what following a reconciler showed into the model.
import { receiverTypeOf, type GoType } from "../../../lang/go/index.js";
import {
  belongsToCluster,
  obligationOf,
  type Location,
  type PauseObligation,
  type Reconciler,
} from "../../../model/index.js";
import { kindOf, type GoController } from "../../controllers/go/index.js";
import { isWriteStep, writesReconciled } from "../activity.js";
import { PAUSED_BY } from "../scenarios.js";
import { hasContractShape, meetsClusterOrMachine } from "./contract.js";
import { doubtOfGuards, doubtOfHelpers, doubtOfWrites } from "./doubts.js";
import { doubtOfEmbedding } from "./embedded.js";
import { guardFix } from "./guard-fix.js";
import type { PauseObserver } from "./pause-observer.js";
import { unreadSwitchOf } from "./unread-switch.js";
import type { ResolvedWiring } from "./wiring.js";

const STRICTEST_FIRST: readonly PauseObligation[] = ["contract", "bound", "own", "exempt", "built-in"];

/** But for its fix, it is plain data. */
export interface Described extends Omit<Reconciler, "callsTo"> {
  readonly callsToWrites: ReadonlyMap<Location, readonly Location[]>;
}

export function describe(controller: GoController, observer: PauseObserver, resolved: ResolvedWiring): Described {
  const { name, at, wraps } = controller;
  const { finder, setsPausedCondition, guardSite, checksForMove, signalsRead, cluster } = observer;
  const { guards, guardEndsPass, firstWrite } = finder;
  const { wiring } = resolved;
  const reconciled = strictestKind(controller, observer);
  const obligation = reconciled?.obligation ?? "unknown";
  const isBare = guards.length === 0 && !wiring?.filter;
  const isExcused = belongsToCluster(obligation) ? undefined : writesReconciled;
  const deletion = finder.deletion(isExcused);
  return {
    name,
    at,
    kind: reconciled?.kind,
    obligation,
    judgedWith: wraps && !reconciled ? "the reconciler that it is given" : undefined,
    guards,
    guardEndsPass,
    signalsRead,
    clusterFetch: cluster?.origin.call?.at ?? cluster?.origin.builtAt,
    doubt: doubtOfKind(controller) ?? doubtOf(controller, observer, obligation, isBare, resolved),
    firstWrite,
    writeBeforeGuard: finder.writeBeforeGuard(isExcused),
    teardown: checksForMove ? undefined : finder.teardown,
    callsToWrites: new Map(
      finder.steps
        .filter(isWriteStep)
        .toReversed()
        .map(({ at, via }) => [at, via]),
    ),
    setsPausedCondition,
    unreadSwitch: isBare && reconciled?.obligation === "own" ? unreadSwitchOf(reconciled.type) : undefined,
    wiring,
    deletion: deletion && checksForMove ? { ...deletion, workWhilePaused: undefined } : deletion,
    addGuard: guardSite && (() => guardFix(guardSite, wiring)),
  };
}

/** A setup may choose between kinds. */
function strictestKind(controller: GoController, { cluster, signalsRead, run }: PauseObserver) {
  const isTiedToCluster = () => signalsRead.has("cluster") || meetsClusterOrMachine(controller, run.steps);
  const judge = (type: GoType) => {
    const kind = kindOf(type);
    if (!kind) return [];
    const seen = {
      own: type.kind === "named" && type.declaration !== undefined,
      fetchesCluster: cluster !== undefined,
    };
    const lacksContractProof = obligationOf(kind, seen) === "contract" && !isTiedToCluster() && !hasContractShape(type);
    return [{ type, kind, obligation: obligationOf(kind, { ...seen, lacksContractProof }) }];
  };
  const rank = ({ obligation }: { obligation: PauseObligation }) => STRICTEST_FIRST.indexOf(obligation);
  return controller.types.flatMap(judge).sort((a, b) => rank(a) - rank(b))[0];
}

function doubtOfKind({ worker, types }: GoController): string | undefined {
  return worker && types.length === 0
    ? "its kind can't be told, since it asks no lister or typed client for its key"
    : undefined;
}

/** A doubt counts only while a guard that we can't see would change the verdict. */
function doubtOf(
  { method }: GoController,
  { doubts, unlistedTests, finder, handsObjectTo }: PauseObserver,
  obligation: PauseObligation,
  isBare: boolean,
  resolved: ResolvedWiring,
): string | undefined {
  const needsClusterGuard = belongsToCluster(obligation);
  if (!isBare)
    return needsClusterGuard && !(finder.stopped & PAUSED_BY.cluster) ? doubtOfGuards(doubts, finder) : undefined;
  const ofWrites = finder.firstWrite
    ? undefined
    : (doubtOfWrites(handsObjectTo, finder.steps) ?? doubtOfEmbedding(method && receiverTypeOf(method)));
  // A contract kind's error does not depend on `pause.require`, so that setting must not excuse it.
  const ofHelpers = obligation === "contract" ? undefined : doubtOfHelpers(unlistedTests, finder);
  return doubtOfGuards(doubts, finder) ?? resolved.doubt ?? ofWrites ?? ofHelpers;
}
