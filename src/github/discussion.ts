import { list, statusOf, parsedJson, type Repository } from "./api.js";

export interface Post {
  readonly id: number;
  readonly nodeId: string;
  /** Empty for a deleted account. */
  readonly author: string;
  /** Unlike a login, it survives a rename. */
  readonly authorId: number | undefined;
  readonly isByBot: boolean;
  readonly body: string;
}

/** A comment in a pull request's conversation. */
export interface IssueComment extends Post {
  readonly createdAt: string;
  readonly updatedAt: string;
  /** Any writer can edit anyone's comment. This goes by its timestamps, which `readEdits` may refute. */
  readonly isEdited: boolean;
  /** False only if GitHub says that it has none. */
  readonly hasReactions: boolean;
}

export interface Review extends Post {
  readonly state: string;
  readonly commit: string | undefined;
  readonly submittedAt: string | undefined;
}

export interface ReviewComment extends Post {
  readonly path: string;
  /** The line that GitHub has followed it to, unless it is outdated. */
  readonly line: number | undefined;
  /** The first line, if it is on several. */
  readonly startLine: number | undefined;
  /** The commit that it was written on. */
  readonly commit: string;
  readonly reviewId: number | undefined;
  readonly createdAt: string;
  readonly updatedAt: string;
}

export interface Role {
  readonly isWriter: boolean;
  readonly isMaintainer: boolean;
}

export async function listIssueComments({ api, name }: Repository, number: number): Promise<IssueComment[]> {
  const comments = await list((page) => api.rest.issues.listComments({ ...name, issue_number: number, ...page }));
  return comments.map((comment) => ({
    ...toPost(comment),
    createdAt: comment.created_at,
    updatedAt: comment.updated_at,
    isEdited: comment.updated_at !== comment.created_at,
    hasReactions: comment.reactions?.total_count !== 0,
  }));
}

export async function listReviews({ api, name }: Repository, number: number): Promise<Review[]> {
  const reviews = await list((page) => api.rest.pulls.listReviews({ ...name, pull_number: number, ...page }));
  return reviews.map((review) => ({
    ...toPost(review),
    state: review.state,
    commit: review.commit_id ?? undefined,
    submittedAt: review.submitted_at,
  }));
}

export async function listReviewComments({ api, name }: Repository, number: number): Promise<ReviewComment[]> {
  const comments = await list((page) => api.rest.pulls.listReviewComments({ ...name, pull_number: number, ...page }));
  return comments.map((comment) => ({
    ...toPost(comment),
    path: comment.path,
    line: comment.line ?? undefined,
    startLine: comment.start_line ?? undefined,
    commit: comment.original_commit_id,
    reviewId: comment.pull_request_review_id ?? undefined,
    createdAt: comment.created_at,
    updatedAt: comment.updated_at,
  }));
}

/** Whether someone was given access, directly or through the organisation. `readRole` can't tell them from strangers. */
export async function readIsCollaborator({ api, name }: Repository, username: string): Promise<boolean> {
  try {
    await api.rest.repos.checkCollaborator({ ...name, username });
    return true;
  } catch (error) {
    if (statusOf(error) === 404) return false;
    throw error;
  }
}

/** A comment's `author_association` misses private members, and `permission` calls a maintainer a writer. */
export async function readRole({ api, name }: Repository, username: string): Promise<Role> {
  try {
    const answer = await api.rest.repos.getCollaboratorPermissionLevel({ ...name, username });
    const { permission, role_name, user } = parsedJson(answer.data);
    return {
      isWriter: permission === "write" || permission === "admin",
      // A custom role has a name of its own, and only its permissions show what it is built on.
      isMaintainer: permission === "admin" || role_name === "maintain" || user?.permissions?.maintain === true,
    };
  } catch (error) {
    if (statusOf(error) === 404) return { isWriter: false, isMaintainer: false };
    throw error;
  }
}

function toPost(item: {
  id: number;
  node_id: string;
  body?: string;
  user: { id: number; login: string; type: string } | null;
}): Post {
  const { id, node_id: nodeId, user, body } = item;
  return { id, nodeId, author: user?.login ?? "", authorId: user?.id, isByBot: user?.type === "Bot", body: body ?? "" };
}
