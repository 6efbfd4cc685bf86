import { readEdits, type Repository, type Post } from "../../github/index.js";
import type { Observed } from "../state/observe.js";
import { commandsOf, type Statement } from "./decision/index.js";

import type { ApprovalRecord } from "./record.js";

/** A statement, and where it is on GitHub. */
export interface PostedStatement extends Statement {
  readonly id: number;
  readonly nodeId: string;
  /** The author, as GitHub spells it. */
  readonly login: string;
  /** When it was made, by GitHub's clock. */
  readonly at: string;
  readonly mayHaveReactions: boolean;
}

/** What people wrote that holds a command, oldest first. Whether a comment is about the head is left open. */
export async function readStatements(
  repository: Repository,
  seen: Observed,
  { sinceReview = 0 }: ApprovalRecord,
): Promise<PostedStatement[]> {
  const { pull, comments, reviews, reviewComments } = seen;
  const locate = (
    kind: Statement["kind"],
    post: Omit<Post, "authorId">,
    at: string,
    known: Partial<PostedStatement>,
  ): PostedStatement[] => {
    const { id, nodeId, author, body, isByBot } = post;
    const defaults = { isEdited: false, isOnHead: false, mayHaveReactions: true };
    const statement = {
      ...defaults,
      key: `${kind}:${id}`,
      kind,
      id,
      nodeId,
      login: author,
      author: author.toLowerCase(),
      body,
      at,
      ...known,
    };
    return isByBot || author === "" || commandsOf(statement).length === 0 ? [] : [statement];
  };

  const submitted = new Map<number | undefined, string | undefined>(
    reviews.map(({ id, submittedAt }) => [id, submittedAt]),
  );
  const dated = [
    ...comments.flatMap((comment) => {
      const { createdAt, isEdited, hasReactions } = comment;
      return locate("comment", comment, createdAt, { isEdited, mayHaveReactions: hasReactions });
    }),
    ...reviews.flatMap((review) => {
      const { submittedAt, state, commit } = review;
      // After a rebase, GitHub moves an approving review to the new head.
      const mayHaveMoved = state === "APPROVED" && review.id <= sinceReview;
      const known = { reviewState: state, isOnHead: commit === pull.headSha && !mayHaveMoved };
      return submittedAt && state !== "PENDING" ? locate("review", review, submittedAt, known) : [];
    }),
    ...reviewComments.flatMap((comment) => {
      // A comment that was drafted in a review is published, and so updated, when the review is submitted.
      const publishedAt = submitted.get(comment.reviewId) ?? comment.createdAt;
      const isEdited = comment.updatedAt > comment.createdAt && comment.updatedAt > publishedAt;
      return locate("line", comment, publishedAt, { isEdited, isOnHead: comment.commit === pull.headSha });
    }),
  ].sort((a, b) => Date.parse(a.at) - Date.parse(b.at));

  const edits = await readEdits(
    repository,
    dated.filter(mayBeEdited).map(({ nodeId }) => nodeId),
  );
  const description = { ...pull, id: pull.number, nodeId: "", isByBot: pull.author.endsWith("[bot]") };
  return [
    ...locate("description", description, pull.updatedAt, {}),
    ...dated.map((s) => ({ ...s, isEdited: edits.get(s.nodeId) ?? s.isEdited })),
  ];
}

/** A review has no timestamp that would show an edit, but its state can't be edited. */
function mayBeEdited(statement: PostedStatement): boolean {
  return statement.kind === "review" ? commandsOf(statement).some(({ isImplied }) => !isImplied) : statement.isEdited;
}
