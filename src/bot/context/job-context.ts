import { readTip, type Store } from "../../github/index.js";
import { remember, type SourceFile } from "../../model/index.js";
import type { Attempt, Target } from "../queue/index.js";
import type { AppIdentity } from "../state/identity.js";
import type { VerdictSource } from "../verdict/source.js";
import type { WriteContext } from "../writes/apply.js";
import type { SyncedPulls } from "./synced-pulls.js";

/** What one attempt at one job works with. */
export interface JobContext extends WriteContext {
  readonly attempt: Attempt;
  readonly self: AppIdentity;
  readonly store: Store;
  readonly verdictOf: VerdictSource;
  readonly synced: SyncedPulls;
  readonly publicUrl: string | undefined;
  /** By branch, for `tipOf`. */
  readonly tips: Map<string, Promise<string>>;
  /** The owner's policy, read at most once in an attempt. */
  readonly readPolicy: () => Promise<SourceFile | undefined>;
  /** Queues other jobs in this repository. */
  readonly enqueue: (targets: readonly Target[]) => Promise<void>;
  /** Queues the job again, without `rerun`. */
  readonly requeue: () => Promise<void>;
}

/** Reads a branch once in an attempt, so that all of it works with the tip that was found to be fresh. */
export function tipOf({ repository, tips }: JobContext, branch: string): Promise<string> {
  return remember(tips, branch, () => readTip(repository, branch));
}

/** Equal for as long as the owner's policy stays the same, or stays absent. */
export async function policyVersionOf({ readPolicy }: JobContext): Promise<string> {
  return (await readPolicy())?.version ?? "none";
}
