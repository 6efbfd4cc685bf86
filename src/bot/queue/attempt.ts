import { retryDelayMs } from "../../github/index.js";
import type { AttemptResult, DueJob } from "./backend.js";
import { Postponed, RateLimited, TerminalError, type Worker } from "./queue.js";

/** Runs the worker once and decides whether to retry the job. A resync finds one that runs out of attempts. */
export async function attempt(worker: Worker, { job, failures }: DueJob): Promise<AttemptResult & { error?: unknown }> {
  try {
    await worker(job, { number: failures + 1 });
    return { kind: "done" };
  } catch (error) {
    if (error instanceof RateLimited) return { kind: "rate-limited", delayMs: error.delayMs, error };
    if (error instanceof Postponed)
      return { kind: "postponed", reason: error.reason, delayMs: error.delayMs, keepsRerun: error.keepsRerun };
    const delayMs = error instanceof TerminalError ? undefined : retryDelayMs(failures + 1);
    return delayMs === undefined ? { kind: "abandoned", error } : { kind: "retry", delayMs, error };
  }
}
