import { list, type Repository } from "./api.js";

/** What can be reacted to through the REST API. A description's id is its pull request's number. */
export interface Reactable {
  readonly kind: "description" | "comment" | "line";
  readonly id: number;
}

export type Reaction = "+1" | "eyes";

/** The user ids of those who gave this reaction. */
export async function listReactors({ api, name }: Repository, { kind, id }: Reactable, content: Reaction) {
  const { reactions } = api.rest;
  const given = await list((page) => {
    const query = { ...name, content, ...page };
    if (kind === "description") return reactions.listForIssue({ ...query, issue_number: id });
    if (kind === "comment") return reactions.listForIssueComment({ ...query, comment_id: id });
    return reactions.listForPullRequestReviewComment({ ...query, comment_id: id });
  });
  return given.map(({ user }) => user?.id);
}

export function react({ api, name }: Repository, { kind, id }: Reactable, content: Reaction): Promise<unknown> {
  const { reactions } = api.rest;
  if (kind === "description") return reactions.createForIssue({ ...name, issue_number: id, content });
  if (kind === "comment") return reactions.createForIssueComment({ ...name, comment_id: id, content });
  return reactions.createForPullRequestReviewComment({ ...name, comment_id: id, content });
}
