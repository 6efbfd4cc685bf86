import type { Job } from "./job.js";

export interface Queue {
  /** Resolves once the job is safely queued. If its key is running now, it runs once more afterwards. */
  add(job: Job): Promise<void>;
}

export interface Attempt {
  /** From 1. A rate limit doesn't raise it, and a job that is added again starts over. */
  readonly number: number;
}

/** Does one job. If it throws, the job is retried with a growing delay, a limited number of times. */
export type Worker = (job: Job, attempt: Attempt) => Promise<void>;

/** Thrown by a worker when a retry would not help. */
export class TerminalError extends Error {}

/** Thrown by a worker that hit a rate limit. All of the installation's jobs wait, and no attempt is used up. */
export class RateLimited extends Error {
  constructor(
    readonly delayMs: number,
    options?: ErrorOptions,
  ) {
    super(`Rate limited for ${Math.ceil(delayMs / 1000)} s`, options);
  }
}

export const POSTPONEMENTS = ["lag", "unconfirmed-write", "pace", "write-cap"] as const;
export type Postponement = (typeof POSTPONEMENTS)[number];

/** Thrown by a worker that has done what it can for now. No attempt is used up, and a new event ends the wait. */
export class Postponed extends Error {
  /** @param keepsRerun Whether the check is among what is left to write. */
  constructor(
    readonly reason: Postponement,
    readonly delayMs: number,
    readonly keepsRerun = false,
  ) {
    super(`Postponed for ${Math.ceil(delayMs / 1000)} s: ${reason}`);
  }
}
