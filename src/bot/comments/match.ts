import type { ChangedFile, ReviewComment } from "../../github/index.js";
import type { Finding } from "../../model/index.js";
import { ownPosts } from "../state/identity.js";
import { findingMarker, sectionsOf, splitAtMarker, type FindingTag } from "../state/marker.js";
import type { Observed } from "../state/observe.js";

/** What the bot has said about one finding: a review comment, or a section of a review's body. */
export interface PostedComment extends FindingTag {
  readonly text: string;
  /** What someone else wrote above it. */
  readonly note: string;
  readonly location:
    | ({ readonly kind: "comment" } & Pick<ReviewComment, "id" | "path" | "line" | "startLine">)
    | { readonly kind: "review"; readonly id: number; readonly section: number };
}

/** Both the author and the marker must be ours: anyone can copy a marker. */
export function postedCommentsIn({ self, reviews, reviewComments }: Observed): PostedComment[] {
  const read = (body: string, location: PostedComment["location"]): PostedComment[] => {
    const { note, text } = splitAtMarker(body);
    const tag = findingMarker.read(text);
    return tag ? [{ ...tag, text, note, location }] : [];
  };

  return [
    ...ownPosts(self, reviewComments).flatMap((comment) => read(comment.body, { kind: "comment", ...comment })),
    ...ownPosts(self, reviews).flatMap(({ id, body }) =>
      sectionsOf(body).flatMap((text, section) => read(text, { kind: "review", id, section })),
    ),
  ];
}

/** Pairs posted comments with the findings that they are about, wherever those have moved within a file or with it. */
export function matchComments<Found extends Finding>(
  comments: readonly PostedComment[],
  findings: readonly Found[],
  files: ReadonlyMap<string, ChangedFile>,
): Map<PostedComment, Found> {
  const inFile = (posted: PostedComment, finding: Finding) => posted.path === finding.path;
  const hasLeftFile = (posted: PostedComment) => files.get(posted.path)?.isRemoved ?? true;
  // Findings of one rule and key share an identity, and their fingerprints shift when one is fixed, so the strongest criteria go first.
  const criteria: ((posted: PostedComment, finding: Finding) => boolean)[] = [
    (posted, f) => !posted.isClosed && isOnLinesOf(posted, f),
    (posted, f) => !posted.isClosed && posted.fingerprint === f.fingerprint,
    (posted, f) => !posted.isClosed && inFile(posted, f),
    (posted) => !posted.isClosed && hasLeftFile(posted),
    inFile,
    hasLeftFile,
  ];

  const matches = new Map<PostedComment, Found>();
  const unmatched = new Set(findings);
  for (const criterion of criteria) {
    for (const posted of comments.filter((posted) => !matches.has(posted))) {
      const match = [...unmatched].find(
        (finding) => finding.identity === posted.identity && criterion(posted, finding),
      );
      if (!match) continue;
      matches.set(posted, match);
      unmatched.delete(match);
    }
  }
  return matches;
}

/** Whether GitHub has followed a comment to this finding's lines. */
export function isOnLinesOf({ path, location }: PostedComment, finding: Finding): boolean {
  const line = location.kind === "comment" && path === finding.path ? location.line : undefined;
  return line !== undefined && finding.line <= line && line <= finding.endLine;
}
