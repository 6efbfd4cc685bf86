import type { Probot } from "probot";
import { list, listAll, listMergeGroups, listOpenPulls, type Pull, type Repository } from "../github/index.js";
import type { SyncedPulls } from "./context/synced-pulls.js";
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

async function resyncInstallation(probot: Probot, queue: Queue, installationId: number): Promise<void> {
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

/** What in a repository may need attention. */
export async function unsyncedTargets(repository: Repository, synced: SyncedPulls): Promise<Target[]> {
  const open = await listOpenPulls(repository);
  if (open.length === 0) return [];
  const siblingsOf = (pull: Pull) => open.filter((other) => other !== pull && other.headSha === pull.headSha);
  const due = open.filter((pull) => !isInactive(pull.updatedAt) && !synced.has(pull, siblingsOf(pull)));
  const groups = await listMergeGroups(repository);
  return [...groups.map((group) => ({ kind: "merge-group", ...group }) as const), ...due.map(toTarget)];
}

/** The active pull requests into a branch. */
export async function targetsInto(repository: Repository, branch: string): Promise<Target[]> {
  const open = await listOpenPulls(repository);
  return open.filter(({ baseRef, updatedAt }) => baseRef === branch && !isInactive(updatedAt)).map(toTarget);
}

/** Whatever has this commit as its head. A fork's pull request can be found in no other way. */
export async function targetsAtCommit(repository: Repository, sha: string, orMergeGroups: boolean): Promise<Target[]> {
  const pulls = (await listOpenPulls(repository)).filter(({ headSha }) => headSha === sha);
  if (pulls.length > 0 || !orMergeGroups) return pulls.map(toTarget);
  const groups = await listMergeGroups(repository, ({ headSha }) => headSha === sha);
  return groups.map((group) => ({ kind: "merge-group", ...group }));
}

function toTarget({ number }: Pull): Target {
  return { kind: "pull", number };
}
