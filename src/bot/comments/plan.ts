import { rank, type Edit, type Finding } from "../../model/index.js";
import type { Action, InlineComment } from "../writes/action.js";
import { sectionsOf } from "../state/marker.js";
import { deletedComments, withoutDeleted } from "./deleted.js";
import { resolutionsOf } from "./resolution.js";
import { matchComments, postedCommentsIn, type PostedComment } from "./match.js";
import type { Observed } from "../state/observe.js";
import { anchorOf, anchorOfSuggestion } from "./anchor.js";
import { fixPartComment, planOutdatedFixParts, postedFixParts } from "./fix-parts.js";
import { fixDigestOf, renderResolvedComment, renderComment, renderReview, type CommentContext } from "./render.js";
import { bytes, type Commit } from "../markdown/text.js";
import { MAX_COMMENTS, type CompletedVerdict } from "../verdict/verdict.js";

/** A body holds 65,536 characters. The rest is room for its sections to be edited. */
const MAX_REVIEW_BYTES = 45_000;

/** One comment for each new finding, and an edit when a finding goes or comes back. */
export function planComments(seen: Observed, verdict: CompletedVerdict, publicUrl: string | undefined): Action[] {
  const commit = { repositoryUrl: seen.pull.repositoryUrl, sha: seen.pull.headSha };
  const context = { commit, verdict, publicUrl };
  const comments = postedCommentsIn(seen);
  const matches = matchComments(comments, verdict.report.findings, verdict.files);
  const deleted = deletedComments(seen, comments);

  const commented = new Set(matches.values());
  const unmatched = verdict.report.findings.filter((finding) => !commented.has(finding));
  const room = Math.max(0, MAX_COMMENTS - comments.length - deleted.size);
  const uncommented = withoutDeleted(unmatched, deleted)
    .filter((finding) => rank(finding.severity) >= rank(verdict.config.comments))
    .slice(0, room);
  const drafts = draftsOf(context, uncommented, room - uncommented.length - postedFixParts(seen).length);
  return [
    ...planReviews(seen.pull.number, commit, drafts),
    ...planEdits(seen, edits(context, comments, matches)),
    ...planOutdatedFixParts(seen, verdict.report.findings),
  ];
}

/** What is to be said about one finding. */
interface Draft {
  readonly finding: Finding;
  /** None, if the diff has no place for it. */
  readonly comments: readonly InlineComment[];
  /** The same, for a review's body. */
  readonly section: string;
}

/** @param spareComments How many more than one for each finding there may be, for fixes in several parts. */
function draftsOf(context: CommentContext, findings: readonly Finding[], spareComments: number): Draft[] {
  const { commit, verdict } = context;
  let spare = Math.max(0, spareComments);
  return findings.map((finding) => {
    const section = renderComment(context, finding);
    const suggested = verdict.remedies.get(finding.fingerprint)?.suggested;
    if (!suggested || suggested.others.length > spare) {
      const anchor = anchorOf(finding, verdict.files);
      return { finding, section, comments: anchor ? [{ ...anchor, body: section }] : [] };
    }
    spare -= suggested.others.length;
    const main = { ...anchorOfSuggestion(suggested.main), body: renderComment(context, finding, { suggested }) };
    return {
      finding,
      section,
      comments: [main, ...suggested.others.map((part) => fixPartComment(commit, finding, part))],
    };
  });
}

function planReviews(number: number, commit: Commit, drafts: readonly Draft[]): Action[] {
  const batches: Draft[][] = [];
  for (const draft of drafts) {
    const last = batches.at(-1);
    if (last && bytes([...last, draft].map(({ section }) => section).join("")) <= MAX_REVIEW_BYTES) last.push(draft);
    else batches.push([draft]);
  }
  return batches.map((batch) => {
    const bodyWith = (shown: readonly Draft[]) =>
      renderReview(
        batch.map(({ finding }) => finding),
        shown.map(({ section }) => section),
      );
    return {
      type: "review",
      number,
      sha: commit.sha,
      body: bodyWith(batch.filter(({ comments }) => comments.length === 0)),
      comments: batch.flatMap(({ comments }) => comments),
      fallbackBody: bodyWith(batch),
      identities: batch.map(({ finding }) => finding.identity),
    };
  });
}

/** The new text of each comment that is no longer true. One whose finding has only moved is left as it is. */
function edits(
  context: CommentContext,
  comments: readonly PostedComment[],
  matches: ReadonlyMap<PostedComment, Finding>,
) {
  const { commit, verdict } = context;
  const texts = new Map<PostedComment, string>();
  for (const [posted, finding] of matches) {
    const hasOtherFix = posted.offer !== undefined && posted.offer !== fixDigestOf(finding);
    if (!posted.isClosed && posted.severity === finding.severity && !hasOtherFix) continue;
    const offered = verdict.remedies.get(finding.fingerprint)?.suggested;
    const suggested = offered?.others.length === 0 && isAt(posted, offered.main) ? offered : undefined;
    // The fingerprint that its review lists stays, or the comment would pass for deleted.
    texts.set(posted, renderComment(context, finding, { suggested, fingerprint: posted.fingerprint }));
  }

  const gone = comments.filter((posted) => !matches.has(posted) && !posted.isClosed);
  for (const [posted, resolution] of resolutionsOf(gone, verdict))
    texts.set(posted, renderResolvedComment(commit, posted, resolution));
  return texts;
}

/** An edit can't move a comment, and a suggestion on other lines than its own would damage the file. */
function isAt({ location }: PostedComment, { path, line, endLine }: Edit): boolean {
  if (location.kind !== "comment") return false;
  return location.path === path && location.line === endLine && (location.startLine ?? location.line) === line;
}

function planEdits({ pull, reviews }: Observed, texts: ReadonlyMap<PostedComment, string>): Action[] {
  const actions: Action[] = [];
  const bodies = new Map<number, string[]>();
  for (const [{ location, note }, text] of texts) {
    if (location.kind === "comment") {
      actions.push({ type: "editReviewComment", id: location.id, body: note + text });
    } else {
      const sections = bodies.get(location.id) ?? sectionsOf(reviews.find(({ id }) => id === location.id)?.body ?? "");
      bodies.set(location.id, sections.with(location.section, `${note}${text}\n\n`));
    }
  }
  for (const [id, sections] of bodies)
    actions.push({ type: "editReview", number: pull.number, id, body: sections.join("") });
  return actions;
}
