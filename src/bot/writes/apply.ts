import { createCheckRun, isRateLimit, isRefusedWrite, react, statusOf, type Repository } from "../../github/index.js";
import type { Action } from "./action.js";

/**
 * Carries out a plan in order. No write is repeated here, since one that failed may have taken effect:
 * the job is retried instead, and observes first.
 */
export async function apply(repository: Repository, actions: readonly Action[]): Promise<void> {
  const failures: unknown[] = [];
  for (const action of actions) {
    try {
      await write(repository, action);
    } catch (error) {
      // What follows a check run relies on its record. Other writes don't hold each other up.
      if (action.type === "createCheck" || isRateLimit(error)) throw error;
      failures.push(error);
    }
  }
  throwAny(failures);
}

/** A failure that may pass goes before a refusal, so that the job is not given up while a retry could help. */
export function throwAny(failures: readonly unknown[]): void {
  if (failures.length > 0) throw failures.find((error) => !isRefusedWrite(error)) ?? failures[0];
}

function write(repository: Repository, action: Action): Promise<unknown> {
  const { name } = repository;
  const { issues, pulls } = repository.api.rest;
  switch (action.type) {
    case "createCheck":
      return createCheckRun(repository, action.run);
    case "addLabel":
      return issues.addLabels({ ...name, issue_number: action.number, labels: [action.name] });
    case "removeLabel":
      return issues.removeLabel({ ...name, issue_number: action.number, name: action.name }).catch(unlessGone);
    case "review":
      return review(repository, action);
    case "editReview":
      return pulls.updateReview({ ...name, pull_number: action.number, review_id: action.id, body: action.body });
    case "editReviewComment":
      return pulls.updateReviewComment({ ...name, comment_id: action.id, body: action.body }).catch(unlessGone);
    case "comment":
      return issues.createComment({ ...name, issue_number: action.number, body: action.body });
    case "react":
      return react(repository, action.to, action.content).catch(unlessGone);
  }
}

async function review({ api, name }: Repository, action: Action & { type: "review" }): Promise<void> {
  const target = { ...name, pull_number: action.number, commit_id: action.sha, event: "COMMENT" } as const;
  const comments = action.comments.map(({ path, startLine, line, body }) => ({
    path,
    body,
    line,
    side: "RIGHT",
    ...(startLine !== undefined && startLine < line && { start_line: startLine, start_side: "RIGHT" }),
  }));
  try {
    await api.rest.pulls.createReview({ ...target, body: action.body, comments });
  } catch (error) {
    // One misplaced comment fails the whole review, and GitHub doesn't say which.
    if (statusOf(error) !== 422 || isRateLimit(error) || comments.length === 0) throw error;
    await api.rest.pulls.createReview({ ...target, body: action.fallbackBody });
  }
}

function unlessGone(error: unknown): void {
  if (statusOf(error) !== 404) throw error;
}
