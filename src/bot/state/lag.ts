import type { Pull } from "../../github/index.js";
import { Postponed } from "../queue/index.js";
import type { Announced } from "./announcements.js";
import type { Observed } from "./observe.js";

/** A job writes nothing from a stale read for this long. Then it does, so that no webhook can hold a check up. */
const HOLD_WRITES_MS = 10_000;
const MIN_DELAY_MS = 1000;
const MAX_DELAY_MS = 30_000;

/** An announcement that a read doesn't bear out. */
export interface Lag {
  readonly ageMs: number;
  /** False if the read may instead be newer than the announcement. */
  readonly isStale: boolean;
}

export function pullLag(pull: Pull, announced: readonly Announced[]): Lag[] {
  const newest = announced
    .filter((entry) => entry.kind === "pull")
    .sort((a, b) => Date.parse(a.updatedAt) - Date.parse(b.updatedAt))
    .at(-1);
  if (!newest) return [];
  const isOlder = Date.parse(pull.updatedAt) < Date.parse(newest.updatedAt);
  const differs = (["headSha", "baseRef", "isOpen", "isDraft"] as const).some((field) => pull[field] !== newest[field]);
  return isOlder || differs ? [{ ageMs: newest.ageMs, isStale: isOlder && differs }] : [];
}

/** A tip is stale if a push has moved the branch away from it, unless the last push moved it back. */
export function tipLag(tip: string, announced: readonly Announced[]): Lag[] {
  const pushes = announced.filter((entry) => entry.kind === "push");
  const away = pushes.findLast(({ before }) => before === tip);
  return away && pushes.at(-1)?.after !== tip ? [{ ageMs: away.ageMs, isStale: true }] : [];
}

/** The comments, reviews and check runs that are not yet listed as they were announced. */
export function listLag(seen: Observed, announced: readonly Announced[]): Lag[] {
  return announced.filter((entry) => !isListed(entry, seen, announced)).map(({ ageMs }) => ({ ageMs, isStale: true }));
}

function isListed(entry: Announced, seen: Observed, announced: readonly Announced[]): boolean {
  switch (entry.kind) {
    case "comment":
    case "line": {
      const listed = (entry.kind === "comment" ? seen.comments : seen.reviewComments).find(({ id }) => id === entry.id);
      const isDeleted = announced.some(
        (other) => other.kind === entry.kind && other.id === entry.id && other.isDeleted,
      );
      if (isDeleted) return listed === undefined;
      return listed !== undefined && Date.parse(listed.updatedAt) >= Date.parse(entry.updatedAt);
    }
    case "review":
      return seen.reviews.some(({ id, state }) => id === entry.id && (!entry.isDismissed || state === "DISMISSED"));
    case "check-run":
      return entry.sha !== seen.pull.headSha || seen.runs.some(({ id }) => id === entry.id);
    default:
      return true;
  }
}

/** Throws if nothing should be written from these reads yet. */
export function ensureFresh(lags: readonly Lag[]): void {
  const stale = lags.filter(({ isStale }) => isStale);
  if (stale.length > 0 && stale.every(({ ageMs }) => ageMs < HOLD_WRITES_MS))
    throw new Postponed("lag", delayOf(stale), true);
}

/** Throws if the job must come back to see whether GitHub has caught up. */
export function ensureCaughtUp(lags: readonly Lag[]): void {
  if (lags.length > 0) throw new Postponed("lag", delayOf(lags));
}

/** Waiting as long again as the lag has lasted doubles the delay each time. */
function delayOf(lags: readonly Lag[]): number {
  return Math.max(MIN_DELAY_MS, Math.min(MAX_DELAY_MS, ...lags.map(({ ageMs }) => ageMs)));
}
