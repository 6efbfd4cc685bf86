import { rank } from "../../model/index.js";
import type { Observed } from "../state/observe.js";
import { groupByCause } from "../verdict/causes.js";
import { MAX_COMMENTS, type CompletedVerdict } from "../verdict/verdict.js";
import type { Action } from "../writes/action.js";
import { deletedComments, withoutDeleted } from "./deleted.js";
import { planEdits } from "./edits.js";
import { planOutdatedFixParts, postedFixParts } from "./fix-parts.js";
import { matchComments, postedCommentsIn } from "./match.js";
import { planReviews } from "./reviews.js";

/** One comment for each new finding or cause, and an edit when a finding goes, comes back or joins its cause. */
export function planComments(seen: Observed, verdict: CompletedVerdict, publicUrl: string | undefined): Action[] {
  const { pull } = seen;
  const { findings } = verdict.report;
  const context = { commit: { repositoryUrl: pull.repositoryUrl, sha: pull.headSha }, verdict, publicUrl };
  const comments = postedCommentsIn(seen);
  const matches = matchComments(comments, findings, verdict.files);
  const deleted = deletedComments(seen, comments);

  const commented = new Set(matches.values());
  const unmatched = findings.filter((finding) => !commented.has(finding));
  const untold = withoutDeleted(unmatched, deleted).filter(
    ({ severity }) => rank(severity) >= rank(verdict.config.comments),
  );
  const commentedCauses = new Set([...commented].map(({ cause }) => cause));
  const joining = untold.filter(({ cause }) => cause !== undefined && commentedCauses.has(cause));
  const fresh = groupByCause(untold.filter((finding) => !joining.includes(finding)));

  // Each section of a review's body counts, since it stands in for a comment.
  const used = new Set(comments.map((posted) => (posted.post.kind === "comment" ? posted.post : posted))).size;
  const room = Math.max(0, MAX_COMMENTS - used - deleted.size - postedFixParts(seen).length);
  return [
    ...planReviews(context, pull.number, fresh, room),
    ...planEdits(context, pull.number, { comments, matches, joining }),
    ...planOutdatedFixParts(seen, findings),
  ];
}
