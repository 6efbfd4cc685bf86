import { hunksOf, type ChangedFile, type Hunk } from "../../github/index.js";
import type { Finding, Fix } from "../../model/index.js";
import type { InlineComment } from "../writes/action.js";

/** A longer suggestion hides its few changes among the lines that it repeats. */
const MAX_SUGGESTED_LINES = 100;
const MAX_SUGGESTED_CHARACTERS = 20_000;

/** Where in the diff a finding's comment goes. */
export interface Anchor {
  readonly lines: Omit<InlineComment, "body">;
  /** What would replace those lines to fix the finding. */
  readonly suggestion?: readonly string[];
}

/** Nothing, if the diff shows neither the finding's file nor its evidence. */
export function anchorOf(finding: Finding, files: ReadonlyMap<string, ChangedFile>): Anchor | undefined {
  const hunksIn = (path: string) => hunksOf(files.get(path)?.patch ?? "");
  const { path, line, endLine, related, fix } = finding;
  const hunks = hunksIn(path);

  const suggested = fix && suggest(fix, path, hunks);
  if (suggested) return suggested;

  const shown = hunks.flat();
  const own = shown.find(({ number }) => line <= number && number <= endLine);
  if (own) return { lines: { path, line: own.number } };

  const evidence = related.find((at) =>
    hunksIn(at.path)
      .flat()
      .some(({ number }) => number === at.line),
  );
  if (evidence) return { lines: { path: evidence.path, line: evidence.line } };

  const distance = ({ number }: { number: number }) => Math.abs(number - line);
  const [nearest] = shown.filter(({ isChanged }) => isChanged).sort((a, b) => distance(a) - distance(b));
  return nearest && { lines: { path, line: nearest.number } };
}

/** A suggestion replaces the lines that its comment is on, so all of a fix's edits must lie in one hunk. */
function suggest({ edits }: Fix, path: string, hunks: readonly Hunk[]): Anchor | undefined {
  if (edits.length === 0 || edits.some((edit) => edit.path !== path)) return undefined;
  const startLine = Math.min(...edits.map((edit) => edit.line));
  const line = Math.max(...edits.map((edit) => edit.endLine));
  const replaced = hunks
    .map((hunk) => hunk.filter(({ number }) => startLine <= number && number <= line))
    .find((lines) => lines.length === line - startLine + 1);
  if (!replaced || replaced.length > MAX_SUGGESTED_LINES) return undefined;

  const suggestion = replaced.flatMap(({ number, text }) => {
    const edit = edits.find((edit) => edit.line <= number && number <= edit.endLine);
    return !edit ? [text] : edit.line === number ? edit.lines : [];
  });
  // Prow takes a line that starts with a slash for a command, even in a fence. A diff indents it.
  const isSafe = !suggestion.some((text) => text.startsWith("/") || text.includes("\r") || text.includes("\uFFFD"));
  const fits = suggestion.join("\n").length <= MAX_SUGGESTED_CHARACTERS;
  return isSafe && fits ? { lines: { path, startLine, line }, suggestion } : undefined;
}
