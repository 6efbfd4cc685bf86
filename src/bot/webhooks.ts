import type { Probot } from "probot";
import { CONFIG_PATHS, POLICY_PATH } from "../model/index.js";
import { hasSlashLine } from "./markdown/command-lines.js";
import { JOB_VERSION, pullKey, type Queue, type Target } from "./queue/index.js";
import type { ExpiringSets } from "./sets/expiring-sets.js";
import { announce, branchKey, type Announcement } from "./state/announcements.js";
import { noteHead } from "./state/shared-head.js";
import { forgetRefusals } from "./writes/refused-labels.js";

/** A push event lists no more commits than this. */
const MAX_LISTED_COMMITS = 2048;
const BRANCH_PREFIX = "refs/heads/";

interface Origin {
  readonly installation?: { readonly id: number } | null;
  readonly repository?: { readonly id: number; readonly full_name: string };
}

interface PullEvent extends Origin {
  readonly repository: NonNullable<Origin["repository"]>;
  readonly pull_request: {
    readonly number: number;
    readonly state: string;
    readonly draft?: boolean;
    readonly updated_at: string;
    readonly head: { readonly sha: string };
    readonly base: { readonly ref: string };
  };
}

interface Services {
  readonly probot: Probot;
  readonly queue: Queue;
  readonly sets: ExpiringSets;
  /** The App's user id, once it is known: what its own writes set off needs no second look. */
  readonly ownUserId: () => number | undefined;
}

/**
 * A handler only names what to look at, and notes what a read should show. The worker reads the present state,
 * so that late, repeated and reordered deliveries do no harm.
 */
export function registerWebhooks({ probot, queue, sets, ownUserId }: Services): void {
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

  async function enqueuePull(origin: Origin, number: number, announcement: Announcement): Promise<void> {
    await announce(sets, pullKey(origin.repository?.id, number), announcement);
    await enqueue(origin, { kind: "pull", number });
  }

  async function onPullChanged(event: PullEvent): Promise<void> {
    const { number, head } = event.pull_request;
    await noteHead(sets, { repositoryId: event.repository.id, headSha: head.sha }, number);
    await enqueuePull(event, number, pullAnnouncement(event));
  }

  probot.on(
    [
      "pull_request.opened",
      "pull_request.reopened",
      "pull_request.edited",
      "pull_request.ready_for_review",
      "pull_request.converted_to_draft",
    ],
    ({ payload }) => onPullChanged(payload),
  );
  probot.on(["pull_request.labeled", "pull_request.unlabeled"], async ({ payload }) => {
    if (payload.sender.id !== ownUserId()) await onPullChanged(payload);
  });

  // A pull request that leaves a commit no longer counts in the check of those that stay.
  probot.on("pull_request.synchronize", async ({ payload }) => {
    await onPullChanged(payload);
    await enqueue(payload, { kind: "commit", sha: payload.before });
  });
  probot.on("pull_request.closed", async ({ payload }) => {
    const { number, head } = payload.pull_request;
    await announce(sets, pullKey(payload.repository.id, number), pullAnnouncement(payload));
    await enqueue(payload, { kind: "commit", sha: head.sha });
  });

  probot.on("pull_request_review", async ({ payload }) => {
    if (payload.sender.id === ownUserId()) return;
    const review = { kind: "review", id: payload.review.id, isDismissed: payload.action === "dismissed" } as const;
    await enqueuePull(payload, payload.pull_request.number, review);
  });
  probot.on("issue_comment", async ({ payload }) => {
    if (payload.issue.pull_request && mayHoldCommand(payload))
      await enqueuePull(payload, payload.issue.number, commentAnnouncement("comment", payload));
  });
  probot.on("pull_request_review_comment", async ({ payload }) => {
    if (mayHoldCommand(payload))
      await enqueuePull(payload, payload.pull_request.number, commentAnnouncement("line", payload));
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

  // A branch's config and OWNERS files apply to every pull request into it, and a policy to all of its owner's.
  probot.on("push", async ({ payload }) => {
    const { ref, before, after, repository } = payload;
    if (!ref.startsWith(BRANCH_PREFIX)) return;
    const branch = ref.slice(BRANCH_PREFIX.length);
    await announce(sets, branchKey(repository.id, branch), { kind: "push", before, after });

    const paths = payload.commits.flatMap(({ added = [], modified = [], removed = [] }) => [
      ...added,
      ...modified,
      ...removed,
    ]);
    // A force push doesn't list the commits that it drops.
    if (payload.forced || payload.commits.length >= MAX_LISTED_COMMITS || paths.some(isConfigOrOwners))
      await enqueue(payload, { kind: "repository", branch });
  });

  probot.on(["installation.created", "installation_repositories.added"], async ({ payload }) => {
    const repositories = "repositories_added" in payload ? payload.repositories_added : payload.repositories;
    for (const repository of repositories ?? [])
      await enqueue({ installation: payload.installation, repository }, { kind: "repository" });
  });

  probot.on("installation.new_permissions_accepted", async ({ payload: { installation, repositories = [] } }) => {
    await forgetRefusals(sets, installation.id);
    for (const repository of repositories) await enqueue({ installation, repository }, { kind: "repository" }, true);
  });
}

function pullAnnouncement({ pull_request: pull }: PullEvent): Announcement {
  return {
    kind: "pull",
    updatedAt: pull.updated_at,
    headSha: pull.head.sha,
    baseRef: pull.base.ref,
    isOpen: pull.state === "open",
    isDraft: pull.draft ?? false,
  };
}

function commentAnnouncement(
  kind: "comment" | "line",
  {
    action,
    comment,
  }: { readonly action: string; readonly comment: { readonly id: number; readonly updated_at: string } },
): Announcement {
  return { kind, id: comment.id, updatedAt: comment.updated_at, isDeleted: action === "deleted" };
}

function isConfigOrOwners(path: string): boolean {
  return [...CONFIG_PATHS, POLICY_PATH].includes(path) || /(^|\/)OWNERS(_ALIASES)?$/.test(path);
}

/** Whether a person's comment has, or had before an edit, a line that starts with a slash. */
function mayHoldCommand(event: {
  readonly comment: { readonly body: string; readonly user: { readonly type?: string } | null };
  readonly changes?: { readonly body?: { readonly from: string } };
}): boolean {
  const bodies = [event.comment.body, event.changes?.body?.from ?? ""];
  return event.comment.user?.type !== "Bot" && bodies.some(hasSlashLine);
}
