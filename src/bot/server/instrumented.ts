import type { Logger } from "pino";
import { type Analyser, CouldNotRun } from "../isolation/analyser.js";
import { attempt } from "../queue/attempt.js";
import type { Runner } from "../queue/backend.js";
import { nameOf, type Worker } from "../queue/index.js";
import type { Metrics } from "./metrics.js";

const FAILURES = {
  retry: { level: "warn", message: "A job failed and will be retried" },
  "rate-limited": { level: "warn", message: "The installation's jobs wait for a rate limit" },
  abandoned: { level: "error", message: "A job failed too often and is left to a later event or resync" },
} as const;

const POSTPONED = {
  lag: { level: "info", message: "A job will look again, since GitHub doesn't yet show what it announced" },
  "unconfirmed-write": { level: "info", message: "A job waits to see whether an earlier write took effect" },
  pace: { level: "debug", message: "A job's labels and comments wait for the installation's turn to write" },
  "write-cap": { level: "error", message: "A pull request has reached its cap on writes in an hour, as in a loop" },
} as const;

/** Runs the queue's jobs, with one line of log for each attempt. */
export function instrumentedRunner(worker: Worker, log: Logger, metrics: Metrics): Runner {
  return async (due) => {
    const { job, failures, queuedAt } = due;
    const startedAt = Date.now();
    const { error, ...outcome } = await attempt(worker, due);
    const about = { job: nameOf(job), installation: job.installationId, attempt: failures + 1 };

    if (outcome.kind === "done") {
      const hasVerdict = job.target.kind === "pull" || job.target.kind === "merge-group";
      if (hasVerdict) metrics.timeToVerdict.observe((Date.now() - queuedAt) / 1000);
      log.info({ ...about, ms: Date.now() - startedAt }, "A job is done");
    } else if (outcome.kind === "postponed") {
      const { reason, delayMs } = outcome;
      metrics.postponements.inc({ reason });
      log[POSTPONED[reason].level]({ ...about, delayMs }, POSTPONED[reason].message);
    } else {
      const { kind, ...delay } = outcome;
      metrics.jobFailures.inc({ outcome: kind });
      log[FAILURES[kind].level]({ ...about, ...delay, err: error }, FAILURES[kind].message);
    }
    return outcome;
  };
}

export function instrumentedAnalyser(analyse: Analyser, log: Logger, metrics: Metrics): Analyser {
  return async (analysis) => {
    const stopTimer = metrics.analysisTime.startTimer();
    try {
      return await analyse(analysis);
    } catch (err) {
      if (err instanceof CouldNotRun) {
        metrics.analysisFailures.inc();
        log.error({ installation: analysis.installationId, head: analysis.head.commit, err }, "An analysis failed");
      }
      throw err;
    } finally {
      stopTimer();
    }
  };
}
