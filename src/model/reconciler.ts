import type { Fix, Location } from "./finding.js";
import type { Kind } from "./kind.js";
import type { MetadataPart, PauseSignal, PauseObligation } from "./pause-convention.js";

/**
 * What the pause rules know of one reconciler. Each optional fact is evidence: a front end that
 * can't establish it leaves it out, and the rules that need it stay quiet.
 */
export interface Reconciler {
  /** The subject of its findings. */
  readonly name: string;
  /** Where the function that takes each request is declared. */
  readonly at: Location;
  /** What it reconciles. Absent if that can't be resolved. */
  readonly kind?: Kind;
  /** From `obligationOf`. Without a kind it is "unknown", or "own" if the loop itself is the repository's. */
  readonly obligation: PauseObligation;
  /** For a wrapper or a shared base, the reconciler whose verdict covers it. */
  readonly judgedWith?: string;

  /** In the order in which they are reached. */
  readonly guards: readonly Guard[];
  /** Its first guard stops all that follows, and does not just hold back a part as a Job's `suspend` does. */
  readonly guardEndsPass?: boolean;
  /** Guards that end the pass for a private switch there. They are sought only where the watch drops its changes. */
  readonly metadataGuards?: Partial<Record<MetadataPart, Guard>>;
  /** Where it first reads each signal, whether or not it then stops. */
  readonly signalsRead?: ReadonlyMap<PauseSignal, Location>;
  /** Where it gets its Cluster. */
  readonly clusterFetch?: Location;
  /** Why it may have a guard or filter that we can't see, as a clause: "it hands the request to lib.Run". */
  readonly doubt?: string;

  /** Its first reachable write, work or bookkeeping. Absent if it only reads. */
  readonly firstWrite?: Location;
  /** Work on a live object that comes before the first guard for one, outside the paused branch. */
  readonly writeBeforeGuard?: Location;
  /** Work on an object that is being deleted, which a paused Cluster does not stop. */
  readonly teardown?: Location;
  /** The calls that lead from the reconcile function to one of its writes, outermost first. */
  readonly callsTo?: (write: Location) => readonly Location[];
  /** Where it sets the `Paused` condition. */
  readonly setsPausedCondition?: Location;
  /** A pause field of its kind, such as `spec.suspend`, that no code in the repository reads. */
  readonly unreadSwitch?: { readonly field: string; readonly at: Location };

  readonly wiring?: Wiring;
  readonly deletion?: DeletionBranch;

  /** Inserts a guard that reads both signals, where the code allows it. */
  readonly addGuard?: () => Fix | undefined;
}

/** A branch that skips the work while a signal is set. */
export interface Guard {
  readonly at: Location;
  readonly reads: readonly PauseSignal[];
  /** The paused branch asks to be run again, so it needs no event to resume. */
  readonly requeues?: boolean;
  /** It holds only for an object that is being deleted. */
  readonly isOnlyOnDeletion?: boolean;
}

/** Which events reach the reconciler. */
export interface Wiring {
  /** Drops the events of a paused object of the reconciled kind. */
  readonly filter?: { readonly at: Location; readonly reads: readonly PauseSignal[] };
  /**
   * What it hears of its Cluster: "nothing"; only that it was "unpaused"; or "changes" either way.
   * Absent if some of its watches can't be resolved.
   */
  readonly clusterWatch?: "nothing" | "unpaused" | "changes";
  /** The watch that `clusterWatch` speaks of, or else where the watches are set up. */
  readonly at: Location;
  /** For each part whose changes go unseen, the predicate that asks for a new generation. */
  readonly generationFilters: Partial<Record<MetadataPart, Location>>;
}

/** The code that runs for an object that is being deleted. */
export interface DeletionBranch {
  readonly at: Location;
  /** Work that it does while a signal that stops the normal path is set. */
  readonly workWhilePaused?: Location;
  /** A guard that returns before the branch is reached. */
  readonly blockedBy?: Location;
}
