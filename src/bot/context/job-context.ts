import type { Repository, Store } from "../../github/index.js";
import type { Attempt, Job, Target } from "../queue/index.js";
import type { AppIdentity } from "../state/identity.js";
import type { VerdictSource } from "../verdict/source.js";
import type { SyncedPulls } from "./synced-pulls.js";

/** What one attempt at one job works with. */
export interface JobContext {
  readonly job: Job;
  readonly attempt: Attempt;
  readonly repository: Repository;
  readonly self: AppIdentity;
  readonly store: Store;
  readonly verdictOf: VerdictSource;
  readonly synced: SyncedPulls;
  /** Queues other jobs in this repository. */
  readonly enqueue: (targets: readonly Target[]) => Promise<void>;
  /** Queues the job again, without `rerun`. */
  readonly requeue: () => Promise<void>;
}
