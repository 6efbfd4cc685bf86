import type { Finding } from "../../model/index.js";
import { bytes, paragraphs } from "../markdown/text.js";
import type { CauseGroup } from "../verdict/causes.js";
import { MAX_FINDINGS_PER_COMMENT } from "../verdict/verdict.js";
import type { Action, InlineComment } from "../writes/action.js";
import { anchorOf, anchorOfSuggestion } from "./anchor.js";
import { fixPartComment } from "./fix-parts.js";
import { renderComment, renderReview, type CommentContext } from "./render.js";
import { countFitting, MAX_POST_BYTES } from "./size.js";

/** What is to be said about one finding, or about those of one cause. */
interface Draft {
  readonly group: CauseGroup;
  /** Those of the group that there is room for. */
  readonly told: readonly Finding[];
  /** None, if the diff has no place for it. */
  readonly comments: readonly InlineComment[];
  /** The same, for a review's body. */
  readonly text: string;
}

/** @param room How many more comments the pull request may get. Findings come before further suggestions. */
export function planReviews(
  context: CommentContext,
  number: number,
  groups: readonly CauseGroup[],
  room: number,
): Action[] {
  let spare = Math.max(0, room - groups.length);
  const batches: Draft[][] = [];
  for (const group of groups.slice(0, room)) {
    const draft = draftOf(context, group, spare);
    spare -= Math.max(0, draft.comments.length - 1);
    const last = batches.at(-1);
    if (last && bytes([...last, draft].map(({ text }) => text).join("")) <= MAX_POST_BYTES) last.push(draft);
    else batches.push([draft]);
  }
  return batches.map((batch) => reviewOf(batch, number, context.commit.sha));
}

/** @param spare How many further comments there may be, for a fix in several parts. */
function draftOf(context: CommentContext, group: CauseGroup, spare: number): Draft {
  const { commit, verdict } = context;
  const [first] = group;
  const isShared = group.length > 1;
  const offered = verdict.remedies.get(first.fingerprint)?.suggested;
  const suggested = offered && offered.others.length <= spare ? offered : undefined;

  const opening = renderComment(context, first, { isShared, suggested });
  const further = group.slice(1, MAX_FINDINGS_PER_COMMENT).map((other) => renderComment(context, other, { isShared }));
  const sections = further.slice(0, countFitting(opening, further));
  const told = group.slice(0, 1 + sections.length);

  const anchor = suggested
    ? anchorOfSuggestion(suggested.main)
    : told.map((finding) => anchorOf(finding, verdict.files)).find((found) => found !== undefined);
  const fixParts = suggested?.others.map((part) => fixPartComment(commit, first, part)) ?? [];
  return {
    group,
    told,
    comments: anchor ? [{ ...anchor, body: paragraphs(opening, ...sections) }, ...fixParts] : [],
    text: paragraphs(renderComment(context, first, { isShared }), ...sections),
  };
}

function reviewOf(batch: readonly Draft[], number: number, sha: string): Action {
  const findings = batch.flatMap(({ group }) => group);
  const told = batch.flatMap((draft) => draft.told);
  const bodyWith = (shown: readonly Draft[]) =>
    renderReview(
      findings,
      told,
      shown.map(({ text }) => text),
    );
  return {
    type: "review",
    number,
    sha,
    body: bodyWith(batch.filter(({ comments }) => comments.length === 0)),
    comments: batch.flatMap(({ comments }) => comments),
    fallbackBody: bodyWith(batch),
    identities: told.map(({ identity }) => identity),
  };
}
