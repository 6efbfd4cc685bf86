import type { ChangedFile, Review, ReviewComment } from "../../github/index.js";
import type { Finding } from "../../model/index.js";
import { ownPosts } from "../state/identity.js";
import { findingMarker, sectionsOf, splitAtMarker, type FindingTag } from "../state/marker.js";
import type { Observed } from "../state/observe.js";

/** What the bot has said about one finding: a section of a review comment, or of a review's body. */
export interface PostedComment extends FindingTag {
  readonly text: string;
  /** What someone else wrote above it. */
  readonly note: string;
  /** The same object for all sections of one post. */
  readonly post: OwnPost;
  /** Its index in `sectionsOf(post.body)`. */
  readonly section: number;
}

export type OwnPost = ({ readonly kind: "comment" } & ReviewComment) | ({ readonly kind: "review" } & Review);

/** Both the author and the marker must be ours: anyone can copy a marker. */
export function postedCommentsIn({ self, reviews, reviewComments }: Observed): PostedComment[] {
  const posts: OwnPost[] = [
    ...ownPosts(self, reviewComments)
      .filter(({ body }) => findingMarker.find(body))
      .map((comment) => ({ ...comment, kind: "comment" as const })),
    ...ownPosts(self, reviews).map((review) => ({ ...review, kind: "review" as const })),
  ];
  return posts.flatMap((post) =>
    sectionsOf(post.body).flatMap((content, section) => {
      const { note, text } = splitAtMarker(content);
      const tag = findingMarker.read(text);
      return tag ? [{ ...tag, text, note, post, section }] : [];
    }),
  );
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
export function isOnLinesOf({ path, post }: PostedComment, finding: Finding): boolean {
  const line = post.kind === "comment" && path === finding.path ? post.line : undefined;
  return line !== undefined && finding.line <= line && line <= finding.endLine;
}
