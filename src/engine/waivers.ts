import type { Location, RejectedWaiver, SourceFile } from "../model/index.js";
import { mistakeIn, waiverCommentsIn } from "./waiver-comments.js";
import { linesThatMayWaive } from "./waiver-placement.js";

export interface Waiver {
  readonly line: number;
  readonly reason: string;
}

/** The comment that waives this rule at this place, or else the ones that try to and why they don't. */
export function findWaiver(
  file: SourceFile | undefined,
  at: Location,
  rule: string,
): { waiver?: Waiver; rejectedWaivers: RejectedWaiver[] } {
  const rejectedWaivers: RejectedWaiver[] = [];
  const comments = waiverCommentsIn(file);
  if (!file || comments.size === 0) return { rejectedWaivers };

  for (const line of linesThatMayWaive(file, at)) {
    const comment = comments.get(line);
    if (!comment) continue;
    const why = mistakeIn(comment, rule);
    if (why !== undefined) rejectedWaivers.push({ path: file.path, line, why });
    else if (comment.rules.includes(rule)) return { waiver: { line, reason: comment.reason }, rejectedWaivers: [] };
  }
  return { rejectedWaivers };
}

/** How many comments in the file waive this rule for this reason. */
export function countWaivers(file: SourceFile | undefined, rule: string, reason: string): number {
  const comments = [...waiverCommentsIn(file).values()];
  return comments.filter((comment) => comment.rules.includes(rule) && comment.reason === reason).length;
}
