// What a run found, as plain data that can stand for a later tree.
import type { FinalizerAdd, FinalizerChange, FinalizerUse, Step } from "../../../model/index.js";
import type { Candidate } from "./early-returns.js";
import type { FinalizerObserver } from "./finalizer-observer.js";

export interface RunRecord extends Pick<FinalizerUse, "saves" | "opaque" | "setsOwnerAt" | "deadStores"> {
  readonly steps: readonly Step[];
  readonly adds: readonly Pick<FinalizerAdd, "step" | "name" | "isConditional">[];
  readonly removals: readonly FinalizerChange[];
  readonly earlyReturns: readonly (Omit<Candidate, "fix"> & { readonly hasFix: boolean })[];
  readonly doubt?: string;
  readonly hasLostObject: boolean;
  readonly isWrapped: boolean;
}

/** All that outlives a run. Its values, which weigh far more, do not. */
export interface Kept {
  readonly record: RunRecord;
  /** For each of the record's `adds`. */
  readonly guardFixes: readonly FinalizerAdd["guardFix"][];
  /** For each of its `earlyReturns`. */
  readonly returnFixes: readonly Candidate["fix"][];
}

export function keptOf(observer: FinalizerObserver): Kept {
  return {
    record: recordOf(observer),
    guardFixes: observer.adds.map(({ guardFix }) => guardFix),
    returnFixes: observer.earlyReturns.map(({ fix }) => fix),
  };
}

function recordOf(observer: FinalizerObserver): RunRecord {
  const { removals, opaque, setsOwnerAt, doubt, hasLostObject, isWrapped } = observer;
  return {
    steps: observer.run.steps,
    adds: observer.adds.map(({ step, name, isConditional }) => ({ step, name, isConditional })),
    removals,
    saves: new Map(
      observer.saves.map(({ error, ...save }) => {
        const dropped = error && !error.escapes ? { at: error.last.at, func: error.last.func } : undefined;
        return [save.step, { ...save, dropped }];
      }),
    ),
    opaque,
    setsOwnerAt,
    earlyReturns: observer.earlyReturns.map(({ fix, ...each }) => ({ ...each, hasFix: fix !== undefined })),
    deadStores: observer.errors.deadStores,
    doubt,
    hasLostObject,
    isWrapped,
  };
}
