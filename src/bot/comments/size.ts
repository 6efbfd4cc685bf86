import { bytes } from "../markdown/text.js";

/** A comment or a review holds 65,536 characters. This leaves room for its sections to grow when they are edited. */
export const MAX_POST_BYTES = 45_000;

/** How many of the sections, from the first on, a post still has room for. */
export function countFitting(body: string, sections: readonly string[]): number {
  let room = MAX_POST_BYTES - bytes(body);
  for (const [index, section] of sections.entries()) {
    room -= bytes(`\n\n${section}`);
    if (room < 0) return index;
  }
  return sections.length;
}
