import { hunksOf, type ChangedFile } from "../../github/index.js";
import type { Edit, Finding } from "../../model/index.js";
import type { InlineComment } from "../writes/action.js";

/** Where in the diff a comment goes. */
export type Anchor = Omit<InlineComment, "body">;

/** A suggestion replaces the lines that its comment is on. */
export function anchorOfSuggestion({ path, line, endLine }: Edit): Anchor {
  return { path, startLine: line, line: endLine };
}

/** Nothing, if the diff shows neither the finding's file nor its evidence. */
export function anchorOf(
  { path, line, endLine, related }: Finding,
  files: ReadonlyMap<string, ChangedFile>,
): Anchor | undefined {
  const shownIn = (file: string) => hunksOf(files.get(file)?.patch ?? "").flat();
  const shown = shownIn(path);
  const own = shown.find(({ number }) => line <= number && number <= endLine);
  if (own) return { path, line: own.number };

  const evidence = related.find((at) => shownIn(at.path).some(({ number }) => number === at.line));
  if (evidence) return { path: evidence.path, line: evidence.line };

  const distance = ({ number }: { number: number }) => Math.abs(number - line);
  const [nearest] = shown.filter(({ isChanged }) => isChanged).sort((a, b) => distance(a) - distance(b));
  return nearest && { path, line: nearest.number };
}
