import type { Probot } from "probot";
import {
  holdsPolicy,
  list,
  listAll,
  listCheckRuns,
  listMergeGroups,
  listOpenPulls,
  readDefaultBranch,
  type Pull,
  type Repository,
} from "../github/index.js";
import { remember } from "../model/index.js";
import { policyVersionOf, tipOf, type JobContext } from "./context/job-context.js";
import { announcedOf, branchKey } from "./state/announcements.js";
import { ensureCaughtUp, tipLag } from "./state/lag.js";
import { findPullsAt, noteHead, type Head } from "./state/shared-head.js";
import { isInactive } from "./state/observe.js";
import { JOB_VERSION, type Queue, type Target } from "./queue/index.js";

/** GitHub never repeats a lost webhook, so this queues every repository that has anything open. */
export async function resync(probot: Probot, queue: Queue): Promise<void> {
  const app = await probot.auth();
  const installations = await list((page) => app.rest.apps.listInstallations(page));
  const failures: unknown[] = [];
  for (const { id } of installations.filter(({ suspended_at }) => !suspended_at)) {
    await resyncInstallation(probot, queue, id).catch((error: unknown) => failures.push(error));
  }
  if (failures.length > 0) throw new AggregateError(failures, `${failures.length} installations could not be listed`);
}

export async function resyncInstallation(probot: Probot, queue: Queue, installationId: number): Promise<void> {
  const api = await probot.auth(installationId);
  const repositories = await listAll(
    (page) => api.rest.apps.listReposAccessibleToInstallation(page),
    (data) => data.repositories,
  );
  for (const { id: repositoryId, owner, name, archived, disabled, open_issues_count } of repositories) {
    // Pull requests count as issues.
    if (archived || disabled || open_issues_count === 0) continue;
    const target = { kind: "repository" } as const;
    await queue.add({
      version: JOB_VERSION,
      installationId,
      repositoryId,
      owner: owner.login,
      repo: name,
      target,
      rerun: false,
    });
  }
}

/** Queues what in a repository may need attention. */
export async function enqueueUnsynced(context: JobContext): Promise<void> {
  const { job, repository, sets, synced, enqueue } = context;
  const open = await listOpenPulls(repository);
  if (open.length === 0) return;
  const byHead = new Map<string, Pull[]>();
  for (const pull of open) remember(byHead, pull.headSha, () => []).push(pull);

  const due: Pull[] = [];
  const judgedUnder = new Map<Pull, string>();
  for (const pull of open) {
    const siblings = byHead.get(pull.headSha)?.filter((other) => other !== pull) ?? [];
    if (siblings.length > 0) await noteHead(sets, pull, pull.number);
    if (isInactive(pull.updatedAt)) continue;
    const policyVersion = job.rerun ? undefined : synced.policyVersionOf(pull, siblings);
    if (policyVersion === undefined) due.push(pull);
    else judgedUnder.set(pull, policyVersion);
  }
  const groups = await listMergeGroups(repository);
  await enqueue([...groups.map((group) => ({ kind: "merge-group", ...group }) as const), ...due.map(toTarget)]);

  // Last, so that a policy that can't be read keeps no other pull request from its check.
  if (judgedUnder.size === 0) return;
  const current = await policyVersionOf(context);
  await enqueue([...judgedUnder].flatMap(([pull, version]) => (version === current ? [] : [toTarget(pull)])));
}

/** Whether a push to this branch may have changed the owner's policy. It waits until GitHub's reads show the push. */
export async function mayHaveNewPolicy(context: JobContext, repositoryId: number, branch: string): Promise<boolean> {
  const { repository, sets } = context;
  if (!holdsPolicy(repository.name) || branch !== (await readDefaultBranch(repository))) return false;
  ensureCaughtUp(tipLag(await tipOf(context, branch), await announcedOf(sets, branchKey(repositoryId, branch))));
  return true;
}

/** The active pull requests into a branch. */
export async function targetsInto(repository: Repository, branch: string): Promise<Target[]> {
  const open = await listOpenPulls(repository);
  return open.filter(({ baseRef, updatedAt }) => baseRef === branch && !isInactive(updatedAt)).map(toTarget);
}

/** Whatever has this commit as its head, and shares its checks. */
export async function targetsAtCommit(context: JobContext, head: Head): Promise<Target[]> {
  const { job, repository, self } = context;
  const isAtCommit = ({ headSha }: { headSha: string }) => headSha === head.headSha;
  const known = await findPullsAt(context, head, await listCheckRuns(repository, head.headSha, self.appId));
  if (known.length > 0 || !job.rerun) return known.map(toTarget);

  const groups = await listMergeGroups(repository, isAtCommit);
  if (groups.length > 0) return groups.map((group) => ({ kind: "merge-group", ...group }));
  // A suite can be re-run before it has a check, and then a fork's pull request can be found in no other way.
  return (await listOpenPulls(repository)).filter(isAtCommit).map(toTarget);
}

function toTarget({ number }: Pull): Target {
  return { kind: "pull", number };
}
