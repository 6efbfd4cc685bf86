import { rank, type Finding } from "../../model/index.js";
import type { Action, InlineComment } from "../writes/action.js";
import { sectionsOf } from "../state/marker.js";
import { deletedComments, withoutDeleted } from "./deleted.js";
import { countInBase, resolutionsOf } from "./resolution.js";
import { matchComments, postedCommentsIn, type PostedComment } from "./match.js";
import type { Observed } from "../state/observe.js";
import { anchorOf, type Anchor } from "./anchor.js";
import { fixDigestOf, renderResolvedComment, renderComment, renderReview } from "./render.js";
import { bytes, type Commit } from "../markdown/text.js";
import { MAX_COMMENTS, type CompletedVerdict } from "../verdict/verdict.js";

/** A body holds 65,536 characters. The rest is room for its sections to be edited. */
const MAX_REVIEW_BYTES = 45_000;

/** One comment for each new finding, and an edit when a finding goes or comes back. */
export function planComments(seen: Observed, verdict: CompletedVerdict): Action[] {
  const commit = { repositoryUrl: seen.pull.repositoryUrl, sha: seen.pull.headSha };
  const comments = postedCommentsIn(seen);
  const matches = matchComments(comments, verdict.report.findings, verdict.files);
  const deleted = deletedComments(seen, comments);

  const commented = new Set(matches.values());
  const unmatched = verdict.report.findings.filter((finding) => !commented.has(finding));
  const uncommented = withoutDeleted(unmatched, deleted)
    .filter((finding) => rank(finding.severity) >= rank(verdict.config.comments))
    .slice(0, Math.max(0, MAX_COMMENTS - comments.length - deleted.size));
  return [
    ...planReviews(seen.pull.number, commit, uncommented, verdict),
    ...planEdits(seen, edits(commit, comments, matches, verdict)),
  ];
}

function planReviews(
  number: number,
  commit: Commit,
  findings: readonly Finding[],
  verdict: CompletedVerdict,
): Action[] {
  const { config } = verdict;
  const drafts = findings.map((finding) => {
    const extras = {
      config,
      fixDiff: verdict.fixDiffs.get(finding.fingerprint),
      inBase: countInBase(finding, verdict),
    };
    const anchor = anchorOf(finding, verdict.files);
    const comment: InlineComment | undefined = anchor && {
      ...anchor.lines,
      body: renderComment(commit, finding, { ...extras, anchor }),
    };
    return { finding, comment, section: renderComment(commit, finding, extras) };
  });

  const batches: (typeof drafts)[] = [];
  for (const draft of drafts) {
    const last = batches.at(-1);
    if (last && bytes([...last, draft].map(({ section }) => section).join("")) <= MAX_REVIEW_BYTES) last.push(draft);
    else batches.push([draft]);
  }
  return batches.map((batch) => {
    const bodyWith = (shown: typeof batch) =>
      renderReview(
        batch.map(({ finding }) => finding),
        shown.map(({ section }) => section),
      );
    return {
      type: "review",
      number,
      sha: commit.sha,
      body: bodyWith(batch.filter(({ comment }) => !comment)),
      comments: batch.flatMap(({ comment }) => comment ?? []),
      fallbackBody: bodyWith(batch),
      identities: batch.map(({ finding }) => finding.identity),
    };
  });
}

/** The new text of each comment that is no longer true. One whose finding has only moved is left as it is. */
function edits(
  commit: Commit,
  comments: readonly PostedComment[],
  matches: ReadonlyMap<PostedComment, Finding>,
  verdict: CompletedVerdict,
) {
  const { config, files, fixDiffs } = verdict;
  const texts = new Map<PostedComment, string>();
  for (const [posted, finding] of matches) {
    const hasOtherFix = posted.offer !== undefined && posted.offer !== fixDigestOf(finding);
    if (!posted.isClosed && posted.severity === finding.severity && !hasOtherFix) continue;
    // The fingerprint that its review lists stays, or the comment would pass for deleted.
    const tagged = { ...finding, fingerprint: posted.fingerprint };
    const anchor = anchorOf(finding, files);
    const extras = {
      config,
      fixDiff: fixDiffs.get(finding.fingerprint),
      inBase: countInBase(finding, verdict),
      anchor: isAt(posted, anchor) ? anchor : undefined,
    };
    texts.set(posted, renderComment(commit, tagged, extras));
  }

  const gone = comments.filter((posted) => !matches.has(posted) && !posted.isClosed);
  for (const [posted, resolution] of resolutionsOf(gone, verdict))
    texts.set(posted, renderResolvedComment(commit, posted, resolution));
  return texts;
}

/** An edit can't move a comment, and a suggestion on other lines than its own would damage the file. */
function isAt({ location }: PostedComment, anchor: Anchor | undefined): boolean {
  if (!anchor || location.kind !== "comment") return false;
  const { path, line, startLine = line } = anchor.lines;
  return location.path === path && location.line === line && (location.startLine ?? location.line) === startLine;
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
