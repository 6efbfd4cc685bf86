import { LRUCache } from "lru-cache";
import type { Pull } from "../../github/index.js";
import { pullKey } from "../queue/index.js";

const MAX_SYNCED = 50_000;
/** A list of pull requests doesn't show every change: the webhook for a push to the base's config may be lost. */
const SYNCED_FOR_MS = 6 * 60 * 60 * 1000;

/** The pull requests that this process has reconciled, so that a resync can skip them. Losing it costs only requests. */
export class SyncedPulls {
  readonly #states = new LRUCache<string, { state: string; policyVersion: string }>({
    max: MAX_SYNCED,
    ttl: SYNCED_FOR_MS,
  });

  add(pull: Pull, siblings: readonly Pull[], policyVersion: string): void {
    this.#states.set(pullKey(pull.repositoryId, pull.number), { state: stateOf(pull, siblings), policyVersion });
  }

  delete(repositoryId: number | undefined, number: number): void {
    this.#states.delete(pullKey(repositoryId, number));
  }

  /** The version of the policy under which it was reconciled, or undefined if it has changed since. */
  policyVersionOf(pull: Pull, siblings: readonly Pull[]): string | undefined {
    const synced = this.#states.get(pullKey(pull.repositoryId, pull.number));
    return synced?.state === stateOf(pull, siblings) ? synced.policyVersion : undefined;
  }
}

function stateOf({ headSha, baseRef, isDraft, labels, updatedAt }: Pull, siblings: readonly Pull[]): string {
  const siblingNumbers = siblings.map(({ number }) => number).sort((a, b) => a - b);
  return JSON.stringify([headSha, baseRef, isDraft, labels, updatedAt, siblingNumbers]);
}
