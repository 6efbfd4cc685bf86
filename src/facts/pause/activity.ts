// How much a step matters to pause.
import { isWrite, type Step } from "../../model/index.js";

/** `work` must stop for pause, an `unclear` call may be work, and `bookkeeping` and a `return` are none. */
export type Activity = "work" | "unclear" | "bookkeeping" | "return";

/** Undefined for what changes nothing, and for deferred calls, which run on the way out of the paused branch too. */
export function activityOf({ effect, deferred }: Step): Activity | undefined {
  if (deferred) return undefined;
  switch (effect.type) {
    case "api":
      if (!isWrite(effect.call)) return undefined;
      return effect.call.isBookkeeping ? "bookkeeping" : "work";
    case "external":
      if (effect.writes === false) return undefined;
      return effect.writes === true ? "work" : "unclear";
    case "unresolved":
      return "unclear";
    case "edit":
      return effect.onReconciled ? "bookkeeping" : undefined;
    case "finalizer":
      return "bookkeeping";
    case "return":
      return effect.isFinal ? "return" : undefined;
    default:
      return undefined;
  }
}

/** Outside Cluster API this is only bookkeeping, as when defaults are filled in. */
export function writesReconciled({ effect }: Step): boolean {
  return effect.type === "api" && effect.call.onReconciled;
}

/** Work, or bookkeeping that is sent. */
export function isWriteStep({ effect }: Step): boolean {
  return (effect.type === "api" && isWrite(effect.call)) || (effect.type === "external" && effect.writes === true);
}
