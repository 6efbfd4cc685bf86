import { listCheckRuns, listIssueComments, listReactors } from "../../github/index.js";
import { listReviewComments, listReviews, readEdits, readRole } from "../../github/index.js";
import type { CheckRun, IssueComment, Pull, Repository, Review, ReviewComment } from "../../github/index.js";
import { pullKey } from "../queue/index.js";
import type { ExpiringSets } from "../sets/expiring-sets.js";
import { commandsIn, type CommandRequest } from "./commands.js";
import { ownPosts, type AppIdentity } from "./identity.js";
import { refusalMarker } from "./marker.js";
import { unlistedReplies } from "./replies.js";
import { findPullsAt } from "./shared-head.js";

/** A resync skips a pull request that was not updated for this long, and older commands are ignored. */
const INACTIVE_AFTER_MS = 14 * 24 * 60 * 60 * 1000;
/** Each costs a request on every pass. A reaction to an older command is taken to be ours. */
const MAX_REACTION_LOOKUPS = 10;

/** A pull request as GitHub has it now. */
export interface Observed {
  readonly self: AppIdentity;
  readonly pull: Pull;
  /** The other open pull requests with this head. A check run belongs to a commit, so they share it. */
  readonly siblings: readonly Pull[];
  /** Ours on the head, of any name, newest first. */
  readonly runs: readonly CheckRun[];
  readonly comments: readonly IssueComment[];
  readonly reviews: readonly Review[];
  readonly reviewComments: readonly ReviewComment[];
  /** The bodies of our replies to commands. Of a deleted one, just the marker. */
  readonly replies: readonly string[];
  /** The comments that one of our replies refuses, by id. */
  readonly refused: ReadonlySet<number>;
  /** Comments whose commands we accepted, as our reaction shows. */
  readonly accepted: readonly IssueComment[];
  readonly requests: readonly CommandRequest[];
}

interface Sources {
  readonly repository: Repository;
  readonly self: AppIdentity;
  readonly sets: ExpiringSets;
}

export function isInactive(timestamp: string): boolean {
  return Date.now() - Date.parse(timestamp) > INACTIVE_AFTER_MS;
}

/** @param pull Read before the comments are, so that any later comment is known to have followed this head. */
export async function observe(sources: Sources, pull: Pull): Promise<Observed> {
  const { repository, self, sets } = sources;
  const [runs, comments, reviews, reviewComments] = await Promise.all([
    listCheckRuns(repository, pull.headSha, self.appId),
    listIssueComments(repository, pull.number),
    listReviews(repository, pull.number),
    listReviewComments(repository, pull.number),
  ]);
  const siblings = await findPullsAt(sources, pull, runs, pull.number);
  const listedReplies = ownPosts(self, comments).map(({ body }) => body);
  const unlisted = await unlistedReplies(sets, pullKey(pull.repositoryId, pull.number), listedReplies);
  const replies = [...listedReplies, ...unlisted];
  const commands = await observeCommands(sources, comments, replies);
  return { self, pull, siblings, runs, comments, reviews, reviewComments, replies, ...commands };
}

async function observeCommands(
  { repository, self }: Sources,
  comments: readonly IssueComment[],
  replies: readonly string[],
) {
  const refused = new Set(replies.flatMap((body) => refusalMarker.find(body)?.comment ?? []));
  const roles = new Map<string, CommandRequest["role"]>();
  const accepted: IssueComment[] = [];
  const requests: CommandRequest[] = [];
  const unrefused = comments.filter((c) => commandsIn(c).length > 0 && !refused.has(c.id) && !isInactive(c.createdAt));
  const recent = new Set(unrefused.filter(({ hasReactions }) => hasReactions).slice(-MAX_REACTION_LOOKUPS));
  const hasOurReaction = async (comment: IssueComment) =>
    !recent.has(comment) ||
    (await listReactors(repository, { kind: "comment", id: comment.id }, "+1")).includes(self.userId);
  for (const comment of unrefused) {
    if (comment.hasReactions && (await hasOurReaction(comment))) {
      accepted.push(comment);
    } else {
      const role = roles.get(comment.author) ?? (await readRole(repository, comment.author));
      roles.set(comment.author, role);
      const edits = await readEdits(repository, role.isMaintainer && comment.isEdited ? [comment.nodeId] : []);
      requests.push({ comment: { ...comment, isEdited: edits.get(comment.nodeId) ?? comment.isEdited }, role });
    }
  }
  return { refused, accepted, requests };
}
