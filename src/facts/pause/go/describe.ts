// Puts what following a reconciler showed into the model.
import type { GoType } from "../../../lang/go/index.js";
import { obligationOf, type Reconciler, type PauseObligation } from "../../../model/index.js";
import { SIGNALLED } from "./flow/index.js";
import { guardFix } from "./guard-fix.js";
import type { Identity } from "./identity.js";
import { kindOf } from "./kinds.js";
import type { Trace } from "./trace.js";
import { unreadSwitchOf } from "./unread-switch.js";
import type { ResolvedWiring } from "./wiring.js";

const STRICTEST_FIRST: readonly PauseObligation[] = ["contract", "bound", "own", "exempt", "built-in"];

export function describe({ name, at }: Identity, trace: Trace, { wiring, doubt }: ResolvedWiring): Reconciler {
  const { guards, deletion, writeBeforeGuard } = trace.ledger;
  const { firstWrite, setsPausedCondition, guardSite } = trace;
  const reconciled = strictestKind(trace);
  const isBare = guards.length === 0 && !wiring?.filter;
  return {
    name,
    at,
    kind: reconciled?.kind,
    obligation: reconciled?.obligation ?? "unknown",
    judgedWith: trace.wraps && !reconciled ? "the reconciler that it is given" : undefined,
    guards,
    doubt: doubtOfGuards(trace) ?? (isBare ? (doubt ?? doubtOfWrites(trace)) : undefined),
    firstWrite,
    writeBeforeGuard,
    setsPausedCondition,
    unreadSwitch: isBare && reconciled?.obligation === "own" ? unreadSwitchOf(reconciled.type) : undefined,
    wiring,
    deletion: deletion && trace.checksForMove ? { ...deletion, workWhilePaused: undefined } : deletion,
    addGuard: guardSite && (() => guardFix(guardSite, wiring)),
  };
}

/** A setup may choose between kinds. */
function strictestKind({ subject, fetchesCluster }: Trace) {
  const judge = (type: GoType) => {
    const kind = kindOf(type);
    const own = type.kind === "named" && type.declaration !== undefined;
    return kind ? [{ type, kind, obligation: obligationOf(kind, { own, fetchesCluster }) }] : [];
  };
  const rank = ({ obligation }: { obligation: PauseObligation }) => STRICTEST_FIRST.indexOf(obligation);
  return subject.types.flatMap(judge).sort((a, b) => rank(a) - rank(b))[0];
}

/** Once a guard reads the Cluster, no rule asks whether there is another. */
function doubtOfGuards({ ledger: { stopped }, veils, firstWrite }: Trace): string | undefined {
  if (stopped & SIGNALLED.cluster) return undefined;
  return veils.find(({ worlds, onlyDecides }) => worlds & ~stopped && (firstWrite ?? !onlyDecides))?.why;
}

function doubtOfWrites({ firstWrite, handsObjectTo }: Trace): string | undefined {
  return !firstWrite && handsObjectTo ? `it hands its object to ${handsObjectTo}, which can't be resolved` : undefined;
}
