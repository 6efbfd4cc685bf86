import { createCheckRun, createLabel, isRateLimit, react, statusOf, type Repository } from "../../github/index.js";
import type { Action } from "./action.js";

/** Makes one write. For a check run, it resolves to the id. */
export function send(repository: Repository, action: Action): Promise<unknown> {
  const { name } = repository;
  const { actions, issues, pulls } = repository.api.rest;
  switch (action.type) {
    case "createCheck":
      return createCheckRun(repository, action.run);
    case "createLabel":
      return createLabel(repository, action.label);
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
    case "reply":
      return issues.createComment({ ...name, issue_number: action.number, body: `${action.marker}\n${action.text}` });
    case "react":
      return react(repository, action.to, action.content).catch(unlessGone);
    case "approveWorkflow":
      return actions.approveWorkflowRun({ ...name, run_id: action.runId });
    case "rerunWorkflow":
      return actions.reRunWorkflow({ ...name, run_id: action.runId });
    case "rerunFailedJobs":
      return actions.reRunWorkflowFailedJobs({ ...name, run_id: action.runId });
    case "rerunJob":
      return actions.reRunJobForWorkflowRun({ ...name, job_id: action.jobId });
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
