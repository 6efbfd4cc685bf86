import { randomUUID } from "node:crypto";
import { keyOf, Postponed, RateLimited, type Job } from "../queue/index.js";
import type { Entry, ExpiringSets } from "../sets/expiring-sets.js";

export interface WriteLimits {
  /** For an installation, as GitHub's secondary rate limits are. */
  readonly perMinute: number;
  readonly perHour: number;
  /** For one pull request. It ends any loop, whatever its cause. */
  readonly perPullHour: number;
}

/** An urgent write gates a merge. All others can wait. */
export type Priority = "urgent" | "ordinary";

// Each window has a second more, since GitHub counts a write when it arrives.
const MINUTE_MS = 61_000;
const HOUR_MS = 3_601_000;
/** The rest of each limit is kept for urgent writes. */
const ORDINARY_SHARE = { installation: 0.8, pull: 0.5 };
/** Outlasts the longest wait for a write. */
const QUEUED_FOR_MS = HOUR_MS + 10 * MINUTE_MS;
/** Waking for each single write that leaves the window would cost more reads than it gains. */
const MIN_WAIT_MS = 3000;
const QUEUED_CHECKS_WAIT_MS = 15_000;

/** Counts recent writes, and tells a job when it may not make another. */
export class WriteBudget {
  readonly #sets: ExpiringSets;
  readonly #limits: WriteLimits;

  constructor(sets: ExpiringSets, limits: WriteLimits) {
    this.#sets = sets;
    this.#limits = limits;
  }

  /** Keeps one write for the check that a queued job may need. */
  reserveCheck(job: Job): Promise<void> {
    return this.#sets.add(queuedKey(job), keyOf(job), QUEUED_FOR_MS);
  }

  /** Resolves to whether the job had a reservation. */
  releaseCheck(job: Job): Promise<boolean> {
    return this.#sets.delete(queuedKey(job), keyOf(job));
  }

  /** Counts a write that is about to be made, or rejects as `ensureRoom` does. */
  async spend(job: Job, priority: Priority): Promise<void> {
    await this.ensureRoom(job, priority);
    const write = randomUUID();
    await Promise.all([installationKey(job), jobKey(job)].map((key) => this.#sets.add(key, write, HOUR_MS)));
  }

  /** Rejects with `RateLimited` if the installation may write nothing, and with `Postponed` if just this job must wait. */
  async ensureRoom(job: Job, priority: Priority): Promise<void> {
    const { perMinute, perHour, perPullHour } = this.#limits;
    const isUrgent = priority === "urgent";
    const [ofInstallation, ofJob, queued] = await Promise.all([
      this.#sets.entries(installationKey(job)),
      this.#sets.entries(jobKey(job)),
      isUrgent ? 0 : this.#sets.size(queuedKey(job)),
    ]);

    const cappedMs = waitBelow(perPullHour * (isUrgent ? 1 : ORDINARY_SHARE.pull), ofJob, HOUR_MS);
    if (cappedMs > 0) throw new Postponed("write-cap", cappedMs, isUrgent);

    const share = isUrgent ? 1 : ORDINARY_SHARE.installation;
    const waitWith = (reserved: number) =>
      Math.max(
        waitBelow(perMinute * share - reserved, ofInstallation, MINUTE_MS),
        waitBelow(perHour * share - reserved, ofInstallation, HOUR_MS),
      );
    const waitMs = waitWith(0);
    if (waitMs > 0) throw isUrgent ? new RateLimited(waitMs) : new Postponed("pace", waitMs);
    if (waitWith(queued) > 0) throw new Postponed("pace", QUEUED_CHECKS_WAIT_MS);
  }
}

/** How long it takes until the window holds fewer writes than the limit. */
function waitBelow(limit: number, writes: readonly Entry[], windowMs: number): number {
  if (limit < 1) return windowMs;
  const oldestCounted = writes.at(-Math.floor(limit));
  const waitMs = oldestCounted ? oldestCounted.remainingMs - (HOUR_MS - windowMs) : 0;
  return waitMs > 0 ? Math.max(waitMs, MIN_WAIT_MS) : 0;
}

function installationKey({ installationId }: Job): string {
  return `writes/installation/${installationId}`;
}

function jobKey(job: Job): string {
  return `writes/job/${keyOf(job)}`;
}

function queuedKey({ installationId }: Job): string {
  return `queued/${installationId}`;
}
