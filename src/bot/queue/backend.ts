import type { ExpiringSets } from "../sets/expiring-sets.js";
import type { Job } from "./job.js";
import type { Postponement, Queue } from "./queue.js";

/** Jobs mostly wait for GitHub, so a replica runs many at once, but few of them for one installation. */
export const CONCURRENCY = { total: 16, perInstallation: 4 };

/** A job that is ready to run. */
export interface DueJob {
  readonly job: Job;
  /** How many attempts have failed since the job was last added. */
  readonly failures: number;
  /** In milliseconds since the epoch. */
  readonly queuedAt: number;
}

export type AttemptResult =
  | { readonly kind: "done" }
  | { readonly kind: "retry"; readonly delayMs: number }
  /** The delay holds back every job of the installation. */
  | { readonly kind: "rate-limited"; readonly delayMs: number }
  | {
      readonly kind: "postponed";
      readonly reason: Postponement;
      readonly delayMs: number;
      readonly keepsRerun: boolean;
    }
  | { readonly kind: "abandoned" };

/** Never rejects. */
export type Runner = (due: DueJob) => Promise<AttemptResult>;

export interface Depth {
  readonly waiting: number;
  readonly running: number;
}

/** A queue as the server sees it. */
export interface Backend extends Queue {
  /** Kept where the jobs are. */
  readonly sets: ExpiringSets;
  /** Whether it can take jobs now. */
  readonly isAvailable: boolean;
  /** Called when it is available again. Jobs were turned away meanwhile, and those that it held may be gone. */
  onRecovery(listener: () => void): void;
  start(run: Runner): void;
  depth(): Promise<Depth>;
  /** True for only one replica in each period, so that they don't all do a periodic task. */
  claim(task: string, periodMs: number): Promise<boolean>;
  /** Finishes the work that no other replica would take over, as far as time allows, and stops. */
  drain(timeoutMs: number): Promise<void>;
}
