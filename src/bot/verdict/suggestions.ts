import { hunksOf, type ChangedFile, type Hunk } from "../../github/index.js";
import type { Edit, Fix } from "../../model/index.js";

/** Edits with no more lines between them are one suggestion, which saves a comment and a click. */
const MAX_GAP_LINES = 2;
/** A longer suggestion is more than a reviewer would commit unread. */
const MAX_SUGGESTED_LINES = 100;
const MAX_SUGGESTED_CHARACTERS = 20_000;
const MAX_SUGGESTIONS = 4;

/** A fix as GitHub's suggestions, each of which replaces lines within one hunk of the diff. */
export interface SuggestedFix {
  /** The largest in the finding's file. The finding's comment carries it. */
  readonly main: Edit;
  /** Each needs a comment of its own. */
  readonly others: readonly Edit[];
  /** The fix's edits that can't be suggested. */
  readonly rest: readonly Edit[];
}

/** Undefined if the heart of the fix can't be suggested: an import alone is not worth a click. */
export function suggestFix(
  { edits }: Fix,
  path: string,
  files: ReadonlyMap<string, ChangedFile>,
): SuggestedFix | undefined {
  const suggestions: Edit[] = [];
  const rest: Edit[] = [];
  for (const run of nearbyRuns(edits)) {
    const suggestion = suggest(run, hunksOf(files.get(run[0].path)?.patch ?? ""));
    if (suggestion) suggestions.push(suggestion);
    else rest.push(...run);
  }
  const [main] = suggestions.filter((edit) => edit.path === path).sort((a, b) => sizeOf(b) - sizeOf(a));
  if (!main || suggestions.length > MAX_SUGGESTIONS || rest.some((edit) => sizeOf(edit) > sizeOf(main)))
    return undefined;
  return { main, others: suggestions.filter((edit) => edit !== main), rest };
}

type Run = [Edit, ...Edit[]];

function nearbyRuns(edits: readonly Edit[]): Run[] {
  const runs: Run[] = [];
  for (const edit of edits.toSorted((a, b) => a.line - b.line)) {
    const run = runs.findLast(([first]) => first.path === edit.path);
    if (run && edit.line - lastLineOf(run) - 1 <= MAX_GAP_LINES) run.push(edit);
    else runs.push([edit]);
  }
  return runs;
}

function suggest(run: Run, hunks: readonly Hunk[]): Edit | undefined {
  const { path, line } = run[0];
  const endLine = lastLineOf(run);
  const replaced = hunks
    .map((hunk) => hunk.filter(({ number }) => line <= number && number <= endLine))
    .find((lines) => lines.length === endLine - line + 1);
  if (!replaced) return undefined;

  const lines = replaced.flatMap(({ number, text }) => {
    const edit = run.find((edit) => edit.line <= number && number <= edit.endLine);
    if (!edit) return [text];
    return edit.line === number ? edit.lines : [];
  });
  const suggestion = withoutUnchangedEnds(
    { path, line, endLine, lines },
    replaced.map(({ text }) => text),
  );
  return isFitToSuggest(suggestion) ? suggestion : undefined;
}

/** One line stays in any case, for the comment to sit on. */
function withoutUnchangedEnds({ path, line, endLine, lines }: Edit, original: readonly string[]): Edit {
  const most = Math.min(original.length - 1, lines.length);
  let leading = 0;
  while (leading < most && lines[leading] === original[leading]) leading++;
  let trailing = 0;
  while (leading + trailing < most && lines.at(-1 - trailing) === original.at(-1 - trailing)) trailing++;
  return {
    path,
    line: line + leading,
    endLine: endLine - trailing,
    lines: lines.slice(leading, lines.length - trailing),
  };
}

function isFitToSuggest({ line, endLine, lines }: Edit): boolean {
  // Even in a fence, Prow takes a leading slash for a command, and we take a marker for our own. A diff indents both.
  const isSafe = !lines.some((text) => /^\/|^<!-- ctrlvet:|[\r\uFFFD]/.test(text));
  return isSafe && endLine - line < MAX_SUGGESTED_LINES && lines.join("\n").length <= MAX_SUGGESTED_CHARACTERS;
}

function lastLineOf(run: Run): number {
  return Math.max(...run.map(({ endLine }) => endLine));
}

function sizeOf({ line, endLine, lines }: Edit): number {
  return Math.max(endLine - line + 1, lines.length);
}
