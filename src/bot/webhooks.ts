import type { Probot } from "probot";
import { CONFIG_PATHS } from "../model/index.js";
import { hasSlashLine } from "./markdown/command-lines.js";
import { JOB_VERSION, type Queue, type Target } from "./queue/index.js";

/** A push event lists no more commits than this. */
const MAX_LISTED_COMMITS = 2048;

interface Origin {
  readonly installation?: { readonly id: number } | null;
  readonly repository?: { readonly id: number; readonly full_name: string };
}

/**
 * A handler only names what to look at. The worker reads the present state, so that late, repeated and
 * reordered deliveries do no harm.
 * @param ownUserId The App's user id, once it is known: what its own writes set off needs no second look.
 */
export function registerWebhooks(probot: Probot, queue: Queue, ownUserId: () => number | undefined): void {
  async function enqueue({ installation, repository }: Origin, target: Target, rerun = false): Promise<void> {
    const [owner, repo] = repository?.full_name.split("/") ?? [];
    if (!installation || !repository || !owner || !repo) return;
    await queue.add({
      version: JOB_VERSION,
      installationId: installation.id,
      repositoryId: repository.id,
      owner,
      repo,
      target,
      rerun,
    });
  }
  const enqueuePull = (origin: Origin, { number }: { number: number }) => enqueue(origin, { kind: "pull", number });

  probot.on(
    [
      "pull_request.opened",
      "pull_request.reopened",
      "pull_request.synchronize",
      "pull_request.edited",
      "pull_request.ready_for_review",
      "pull_request.converted_to_draft",
    ],
    ({ payload }) => enqueuePull(payload, payload.pull_request),
  );

  probot.on(["pull_request.labeled", "pull_request.unlabeled", "pull_request_review"], async ({ payload }) => {
    if (payload.sender.id !== ownUserId()) await enqueuePull(payload, payload.pull_request);
  });

  // A pull request that leaves a commit no longer counts in the check of those that stay.
  probot.on("pull_request.synchronize", ({ payload }) => enqueue(payload, { kind: "commit", sha: payload.before }));
  probot.on("pull_request.closed", ({ payload }) =>
    enqueue(payload, { kind: "commit", sha: payload.pull_request.head.sha }),
  );

  probot.on("issue_comment", async ({ payload }) => {
    if (payload.issue.pull_request && mayHoldCommand(payload)) await enqueuePull(payload, payload.issue);
  });
  probot.on("pull_request_review_comment", async ({ payload }) => {
    if (mayHoldCommand(payload)) await enqueuePull(payload, payload.pull_request);
  });

  probot.on(["check_run.rerequested", "check_run.requested_action"], ({ payload }) =>
    enqueue(payload, { kind: "commit", sha: payload.check_run.head_sha }, true),
  );
  probot.on("check_suite.rerequested", ({ payload }) =>
    enqueue(payload, { kind: "commit", sha: payload.check_suite.head_sha }, true),
  );

  probot.on("merge_group.checks_requested", ({ payload }) => {
    const { head_sha: headSha, base_sha: baseSha, head_ref: headRef, base_ref: baseRef } = payload.merge_group;
    return enqueue(payload, { kind: "merge-group", headSha, baseSha, headRef, baseRef });
  });

  // A branch's config and OWNERS files apply to every pull request into it.
  probot.on("push", async ({ payload }) => {
    const paths = payload.commits.flatMap(({ added = [], modified = [], removed = [] }) => [
      ...added,
      ...modified,
      ...removed,
    ]);
    // A force push doesn't list the commits that it drops.
    if (payload.forced || payload.commits.length >= MAX_LISTED_COMMITS || paths.some(isConfigOrOwners))
      await enqueue(payload, { kind: "repository", branch: payload.ref.replace(/^refs\/heads\//, "") });
  });

  probot.on(["installation.created", "installation_repositories.added"], async ({ payload }) => {
    const repositories = "repositories_added" in payload ? payload.repositories_added : payload.repositories;
    for (const repository of repositories ?? [])
      await enqueue({ installation: payload.installation, repository }, { kind: "repository" });
  });
}

function isConfigOrOwners(path: string): boolean {
  return CONFIG_PATHS.some((config) => config === path) || /(^|\/)OWNERS(_ALIASES)?$/.test(path);
}

/** Whether a person's comment has, or had before an edit, a line that starts with a slash. */
function mayHoldCommand(event: {
  readonly comment: { readonly body: string; readonly user: { readonly type?: string } | null };
  readonly changes?: { readonly body?: { readonly from: string } };
}): boolean {
  const bodies = [event.comment.body, event.changes?.body?.from ?? ""];
  return event.comment.user?.type !== "Bot" && bodies.some(hasSlashLine);
}
