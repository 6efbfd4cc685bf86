import { remember, type Edit, type Finding } from "../../model/index.js";
import { paragraphs } from "../markdown/text.js";
import { findingMarker, sectionsOf } from "../state/marker.js";
import { groupByCause } from "../verdict/causes.js";
import { MAX_FINDINGS_PER_COMMENT } from "../verdict/verdict.js";
import type { Action } from "../writes/action.js";
import type { OwnPost, PostedComment } from "./match.js";
import { fixDigestOf, renderComment, renderResolvedComment, type CommentContext } from "./render.js";
import { resolutionsOf } from "./resolution.js";
import { countFitting } from "./size.js";

interface Conversation {
  readonly comments: readonly PostedComment[];
  /** The present finding of each comment that has one. */
  readonly matches: ReadonlyMap<PostedComment, Finding>;
  /** New findings whose cause has a comment already. */
  readonly joining: readonly Finding[];
}

/** One edit for each post that is no longer true or whole. */
export function planEdits(context: CommentContext, number: number, conversation: Conversation): Action[] {
  const edited = new Map<OwnPost, string[]>();
  const sectionsIn = (post: OwnPost) => remember(edited, post, () => sectionsOf(post.body));
  for (const [{ post, section, note }, text] of newTexts(context, conversation))
    sectionsIn(post)[section] = note + text;

  for (const group of groupByCause(conversation.joining)) {
    const posts = [...conversation.matches].flatMap(([{ post }, { cause }]) =>
      cause === group[0].cause ? [post] : [],
    );
    const post = posts.at(-1);
    if (!post) continue;
    const texts = group
      .slice(0, Math.max(0, MAX_FINDINGS_PER_COMMENT - posts.length))
      .map((finding) => renderComment(context, finding, { isShared: true }));
    const fitting = countFitting(edited.get(post)?.join("") ?? post.body, texts);
    if (fitting > 0) sectionsIn(post).push(...texts.slice(0, fitting));
  }

  return [...edited].map(([{ kind, id }, sections]) => {
    const body = paragraphs(...openFirst(sections).map((text) => text.trimEnd()));
    return kind === "comment" ? { type: "editReviewComment", id, body } : { type: "editReview", number, id, body };
  });
}

/** The new text of each section that is no longer true. One whose finding has only moved is left as it is. */
function newTexts(context: CommentContext, { comments, matches }: Conversation): Map<PostedComment, string> {
  const { commit, verdict } = context;
  const texts = new Map<PostedComment, string>();
  for (const [posted, finding] of matches) {
    const hasOtherFix = posted.offer !== undefined && posted.offer !== fixDigestOf(finding);
    if (!posted.isClosed && posted.severity === finding.severity && !hasOtherFix) continue;
    const { post, fingerprint } = posted;
    const offered = verdict.remedies.get(finding.fingerprint)?.suggested;
    const suggested = offered?.others.length === 0 && isAt(post, offered.main) ? offered : undefined;
    const isShared = finding.cause !== undefined && comments.some((other) => other !== posted && other.post === post);
    // The fingerprint that its review lists stays, or the comment would pass for deleted.
    texts.set(posted, renderComment(context, finding, { suggested, isShared, fingerprint }));
  }

  const gone = comments.filter((posted) => !matches.has(posted) && !posted.isClosed);
  for (const [posted, resolution] of resolutionsOf(gone, verdict))
    texts.set(posted, renderResolvedComment(commit, posted, resolution));
  return texts;
}

/** An edit can't move a comment, and a suggestion on other lines than its own would damage the file. */
function isAt(post: OwnPost, { path, line, endLine }: Edit): boolean {
  if (post.kind !== "comment") return false;
  return post.path === path && post.line === endLine && (post.startLine ?? post.line) === line;
}

/** A comment that starts with "Fixed" would pass for done. Version 0.1 also reads only its first marker. */
function openFirst(sections: readonly string[]): string[] {
  const isClosed = (text: string) => Number(findingMarker.find(text)?.isClosed ?? false);
  return sections.toSorted((a, b) => isClosed(a) - isClosed(b));
}
