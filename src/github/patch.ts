import { parsePatch } from "diff";

/** A line of the new version of a file that a patch shows, and that a review comment may therefore sit on. */
interface ShownLine {
  readonly number: number;
  readonly text: string;
  /** It was added, or stands where lines were deleted. */
  readonly isChanged: boolean;
}

/** Consecutive lines. A comment on a range must stay within one hunk. */
export type Hunk = readonly ShownLine[];

/** None for a patch that doesn't parse: its findings then go in the review's body. */
export function hunksOf(patch: string): Hunk[] {
  return parseHunks(patch).map(({ newStart, lines }) => {
    const rows = lines.filter((row) => !row.startsWith("\\"));
    let number = newStart;
    const lastShown = rows.findLastIndex((row) => !row.startsWith("-"));
    return rows.flatMap((row, index) => {
      if (row.startsWith("-")) return [];
      const followsDeletion = rows[index - 1]?.startsWith("-") ?? false;
      const precedesFinalDeletion = index === lastShown && index < rows.length - 1;
      const isChanged = row.startsWith("+") || followsDeletion || precedesFinalDeletion;
      return [{ number: number++, text: row.slice(1).replace(/\r$/, ""), isChanged }];
    });
  });
}

function parseHunks(patch: string) {
  try {
    return parsePatch(patch).flatMap(({ hunks }) => hunks);
  } catch {
    return [];
  }
}
