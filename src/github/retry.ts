import { BrokenAnswer, statusOf } from "./api.js";

const DELAYS_MS = [500, 1000, 2000, 4000, 8000, 16_000, 30_000, 60_000, 120_000];

/**
 * The one retry policy: of the App's jobs, of its resync and of `--pr`.
 * @param attempt The number of the attempt that failed, from 1.
 * @returns How long to wait before the next attempt, or undefined if none is left.
 */
export function retryDelayMs(attempt: number): number | undefined {
  return DELAYS_MS[attempt - 1];
}

/** Whether an error, or its cause, is an outage. Octokit gives a request that got no answer the status 500. */
export function isOutage(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  return error instanceof BrokenAnswer || (statusOf(error) ?? 0) >= 500 || isOutage(error.cause);
}
