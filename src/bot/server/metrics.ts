import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from "prom-client";
import type { Backend } from "../queue/backend.js";
import { POSTPONEMENTS } from "../queue/index.js";

export type Metrics = ReturnType<typeof createMetrics>;

/** No label names an installation or a repository, since `/metrics` asks for no credentials. */
export function createMetrics(queue: Backend) {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });

  const counter = <Label extends string>(name: string, help: string, ...labelNames: Label[]) =>
    new Counter({ name, help, labelNames, registers });
  const seconds = (name: string, help: string) =>
    new Histogram({ name, help, buckets: [0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 900, 3600], registers });

  new Gauge({
    name: "ctrlvet_queue_depth",
    help: "Jobs in the queue. With Redis, those of all replicas.",
    labelNames: ["state"],
    registers,
    async collect() {
      // The other metrics matter most while Redis is down.
      const depth = queue.isAvailable ? await queue.depth().catch(() => ({})) : {};
      this.reset();
      for (const [state, count] of Object.entries(depth)) this.set({ state }, Number(count));
    },
  });

  const jobFailures = counter("ctrlvet_job_failures_total", "Failed attempts, by what became of the job.", "outcome");
  for (const outcome of ["retry", "rate-limited", "abandoned"]) jobFailures.inc({ outcome }, 0);

  const postponements = counter("ctrlvet_jobs_postponed_total", "Jobs that were left to finish later.", "reason");
  for (const reason of POSTPONEMENTS) postponements.inc({ reason }, 0);

  return {
    registry,
    jobFailures,
    postponements,
    webhooks: counter("ctrlvet_webhooks_total", "Webhook deliveries, by the status of our answer.", "status"),
    apiCalls: counter("ctrlvet_github_api_calls_total", "Requests to GitHub. Status 0: no answer.", "method", "status"),
    analysisFailures: counter("ctrlvet_analysis_failures_total", "Analyses that crashed or passed a limit."),
    resyncFailures: counter("ctrlvet_resync_failures_total", "Resyncs that could not list the App's repositories."),
    timeToVerdict: seconds("ctrlvet_time_to_verdict_seconds", "From queueing a pull request or merge group to done."),
    analysisTime: seconds("ctrlvet_analysis_seconds", "Time to analyse a change, with the wait for a process."),
  };
}
