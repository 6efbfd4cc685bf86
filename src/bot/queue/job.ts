/** What a job is about. It is only a name: the worker reads the present state from GitHub. */
export type Target =
  | { readonly kind: "pull"; readonly number: number }
  | {
      readonly kind: "merge-group";
      readonly headSha: string;
      readonly baseSha: string;
      readonly headRef: string;
      readonly baseRef: string;
    }
  /** Whatever has this head. The re-run buttons name no pull request for a fork. */
  | { readonly kind: "commit"; readonly sha: string }
  /** Whatever is open in the repository, for a resync; or all that is open against a branch whose config changed. */
  | { readonly kind: "repository"; readonly branch?: string };

export const JOB_VERSION = 2;

/** Stored in Redis, where another release may read it: add fields freely, but raise the version to change one. */
export interface Job {
  readonly version: 1 | typeof JOB_VERSION;
  /** Never a token, which would expire in the queue. */
  readonly installationId: number;
  /** Version 1 has none, and is locked by the repository's name. Its worker only queues it again with the id. */
  readonly repositoryId?: number;
  /** The name when the job was queued. GitHub redirects a former one. */
  readonly owner: string;
  readonly repo: string;
  readonly target: Target;
  /**
   * Complete the check afresh even if nothing changed; for a repository, look at the pull requests that seem to be
   * in order too. Survives deduplication and retries.
   */
  readonly rerun: boolean;
}

/** Jobs with one key are merged while they wait, and never run at the same time. */
export function keyOf(job: Job): string {
  return job.repositoryId === undefined ? nameOf(job) : withTarget(String(job.repositoryId), job.target);
}

/** The key of a pull request's job. */
export function pullKey(repositoryId: number | undefined, number: number): string {
  return withTarget(String(repositoryId), { kind: "pull", number });
}

/** For the log. */
export function nameOf({ owner, repo, target }: Job): string {
  return withTarget(`${owner}/${repo}`.toLowerCase(), target);
}

function withTarget(repository: string, target: Target): string {
  switch (target.kind) {
    case "pull":
      return `${repository}#${target.number}`;
    case "merge-group":
      return `${repository}/merge-group@${target.headSha}`;
    case "commit":
      return `${repository}@${target.sha}`;
    case "repository":
      return target.branch === undefined ? repository : `${repository}/into/${target.branch}`;
  }
}
