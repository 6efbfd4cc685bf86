import { LRUCache } from "lru-cache";
import type { Pull } from "../../github/index.js";
import { pullKey } from "../queue/index.js";

const MAX_SYNCED = 50_000;
/** A list of pull requests doesn't show every change: the webhook for a push to the base's config may be lost. */
const SYNCED_FOR_MS = 6 * 60 * 60 * 1000;

/** The pull requests that this process has reconciled, so that a resync can skip them. Losing it costs only requests. */
export class SyncedPulls {
  readonly #states = new LRUCache<string, string>({ max: MAX_SYNCED, ttl: SYNCED_FOR_MS });

  add(pull: Pull, siblings: readonly Pull[]): void {
    this.#states.set(pullKey(pull.repositoryId, pull.number), stateOf(pull, siblings));
  }

  delete(repositoryId: number | undefined, number: number): void {
    this.#states.delete(pullKey(repositoryId, number));
  }

  has(pull: Pull, siblings: readonly Pull[]): boolean {
    return this.#states.get(pullKey(pull.repositoryId, pull.number)) === stateOf(pull, siblings);
  }
}

function stateOf({ headSha, baseRef, isDraft, labels, updatedAt }: Pull, siblings: readonly Pull[]): string {
  const siblingNumbers = siblings.map(({ number }) => number).sort((a, b) => a - b);
  return JSON.stringify([headSha, baseRef, isDraft, labels, updatedAt, siblingNumbers]);
}
