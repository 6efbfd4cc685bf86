import type { Probot } from "probot";
import { rateLimitDelay, readPolicyFile, readRepositoryId, Store } from "../github/index.js";
import type { JobContext } from "./context/job-context.js";
import { SyncedPulls } from "./context/synced-pulls.js";
import type { Analyser } from "./isolation/analyser.js";
import { JOB_VERSION, Postponed, RateLimited } from "./queue/index.js";
import type { Attempt, Job, Queue, Target, Worker } from "./queue/index.js";
import { reconcileMergeGroup, reconcilePull } from "./reconcile.js";
import {
  enqueueUnsynced,
  mayHaveNewPolicy,
  resync,
  resyncInstallation,
  targetsAtCommit,
  targetsInto,
} from "./resync.js";
import type { ExpiringSets } from "./sets/expiring-sets.js";
import { readIdentity, type AppIdentity } from "./state/identity.js";
import { createVerdictSource } from "./verdict/source.js";
import { registerWebhooks } from "./webhooks.js";
import { WriteBudget, type WriteLimits } from "./writes/budget.js";
import { isPaced, isThrottled } from "./writes/failures.js";

interface BotOptions {
  /** Its Octokit must not retry: a write that failed may have taken effect. */
  readonly probot: Probot;
  readonly queue: Queue;
  readonly sets: ExpiringSets;
  readonly analyse: Analyser;
  readonly writeLimits: WriteLimits;
  /** Where people reach the rules' pages. */
  readonly publicUrl?: string;
}

/** The controller. Webhooks and resyncs queue names; `reconcile` brings one of them in line. */
export interface Bot {
  readonly registerWebhooks: () => void;
  readonly reconcile: Worker;
  readonly resync: () => Promise<void>;
}

export function createBot(options: BotOptions): Bot {
  const { probot, sets } = options;
  const store = new Store();
  const budget = new WriteBudget(sets, options.writeLimits);
  const services = {
    store,
    sets,
    budget,
    synced: new SyncedPulls(),
    verdictOf: createVerdictSource(store, options.analyse),
    publicUrl: options.publicUrl,
  };
  let identity: AppIdentity | undefined;

  const queue: Queue = {
    async add(job) {
      if (job.target.kind === "pull") await budget.reserveCheck(job);
      await options.queue.add(job);
    },
  };

  async function reconcile(job: Job, attempt: Attempt): Promise<void> {
    const { target, repositoryId } = job;
    const repository = { api: await probot.auth(job.installationId), name: { owner: job.owner, repo: job.repo } };
    if (repositoryId === undefined)
      return queue.add({ ...job, version: JOB_VERSION, repositoryId: await readRepositoryId(repository) });

    identity ??= await readIdentity(probot, repository);
    const enqueue = async (targets: readonly Target[], rerun = false) => {
      for (const target of targets) await queue.add({ ...job, target, rerun });
    };
    const requeue = () => enqueue([target]);
    let policy: ReturnType<typeof readPolicyFile> | undefined;
    const context: JobContext = {
      ...services,
      job,
      attempt,
      repository,
      self: identity,
      tips: new Map(),
      readPolicy: () => (policy ??= readPolicyFile(repository.api, job.owner)),
      enqueue,
      requeue,
    };

    switch (target.kind) {
      case "pull":
        return withinBudget(context, () => reconcilePull(context, target.number));
      case "merge-group":
        return reconcileMergeGroup(context, target);
      case "commit":
        return enqueue(await targetsAtCommit(context, { repositoryId, headSha: target.sha }), job.rerun);
      case "repository":
        if (target.branch === undefined) return enqueueUnsynced(context);
        if (await mayHaveNewPolicy(context, repositoryId, target.branch))
          await resyncInstallation(probot, queue, job.installationId);
        return enqueue(await targetsInto(repository, target.branch));
    }
  }

  return {
    registerWebhooks: () => registerWebhooks({ probot, queue, sets, ownUserId: () => identity?.userId }),
    reconcile: (job, attempt) =>
      reconcile(job, attempt).catch((error: unknown) => {
        const delay = rateLimitDelay(error);
        throw delay === undefined ? error : new RateLimited(delay, { cause: error });
      }),
    resync: () => resync(probot, queue),
  };
}

/** Spends no read on a pull request for which nothing could be written yet. */
async function withinBudget({ job, attempt, budget }: JobContext, reconcile: () => Promise<void>): Promise<void> {
  // Only a job that came back for its labels and comments has neither a reservation nor a failed attempt.
  const mayNeedCheck = (await budget.releaseCheck(job)) || attempt.number > 1 || job.rerun;
  try {
    await budget.ensureRoom(job, mayNeedCheck ? "urgent" : "ordinary");
    await reconcile();
  } catch (error) {
    if (isThrottled(error) || (error instanceof Postponed && !isPaced(error))) await budget.reserveCheck(job);
    throw error;
  }
}
