import type { Probot } from "probot";
import { rateLimitDelay, readRepositoryId, Store } from "../github/index.js";
import { SyncedPulls } from "./context/synced-pulls.js";
import type { Analyser } from "./isolation/analyser.js";
import { createVerdictSource } from "./verdict/source.js";
import { readIdentity, type AppIdentity } from "./state/identity.js";
import {
  JOB_VERSION,
  RateLimited,
  type Attempt,
  type Job,
  type Queue,
  type Target,
  type Worker,
} from "./queue/index.js";
import { reconcileMergeGroup, reconcilePull } from "./reconcile.js";
import { resync, targetsAtCommit, targetsInto, unsyncedTargets } from "./resync.js";
import { registerWebhooks } from "./webhooks.js";

interface BotOptions {
  /** Its Octokit must not retry: a write that failed may have taken effect. */
  readonly probot: Probot;
  readonly queue: Queue;
  readonly analyse: Analyser;
}

/** The controller. Webhooks and resyncs queue names; `reconcile` brings one of them in line. */
export interface Bot {
  readonly registerWebhooks: () => void;
  readonly reconcile: Worker;
  readonly resync: () => Promise<void>;
}

export function createBot({ probot, queue, analyse }: BotOptions): Bot {
  const store = new Store();
  const verdictOf = createVerdictSource(store, analyse);
  const synced = new SyncedPulls();
  let identity: AppIdentity | undefined;

  async function reconcile(job: Job, attempt: Attempt): Promise<void> {
    const { target, repositoryId } = job;
    const repository = { api: await probot.auth(job.installationId), name: { owner: job.owner, repo: job.repo } };
    if (repositoryId === undefined)
      return queue.add({ ...job, version: JOB_VERSION, repositoryId: await readRepositoryId(repository) });
    const enqueue = async (targets: readonly Target[], rerun = false) => {
      for (const target of targets) await queue.add({ ...job, target, rerun });
    };
    if (target.kind === "commit") return enqueue(await targetsAtCommit(repository, target.sha, job.rerun), job.rerun);
    if (target.kind === "repository") {
      const { branch } = target;
      return enqueue(
        await (branch === undefined ? unsyncedTargets(repository, synced) : targetsInto(repository, branch)),
      );
    }

    const self = (identity ??= await readIdentity(probot, repository));
    const context = {
      job,
      attempt,
      repository,
      self,
      store,
      verdictOf,
      synced,
      enqueue,
      requeue: () => enqueue([target]),
    };
    return target.kind === "merge-group" ? reconcileMergeGroup(context, target) : reconcilePull(context, target.number);
  }

  return {
    registerWebhooks: () => registerWebhooks(probot, queue, () => identity?.userId),
    reconcile: (job, attempt) =>
      reconcile(job, attempt).catch((error: unknown) => {
        const delay = rateLimitDelay(error);
        throw delay === undefined ? error : new RateLimited(delay, { cause: error });
      }),
    resync: () => resync(probot, queue),
  };
}
