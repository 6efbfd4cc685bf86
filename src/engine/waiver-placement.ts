import type { Location, SourceFile } from "../model/index.js";
import { COMMENT_LINE } from "./waiver-comments.js";

/** A line that the next one completes. After a colon, `|` opens a YAML scalar instead. */
const CONTINUED = /(\\|&&|[^:\s-] ?\|)$/;
/** A function in Go, TypeScript or the shell, or a make rule. */
const DECLARATION = /^(func |(export )?(async )?function |[\w:.-]+ ?\(\)|[\w%./$(){}-]+ ?:(?!=))/;
const OPENS_FOLDED_SCALAR = /[:-] +>[-+]?\s*$/;
const DOCUMENT_START = /^---(\s|$)/;

/** The lines on which a comment can waive a finding at this location. */
export function linesThatMayWaive(
  file: SourceFile,
  { line, endLine = line, statementLine = line }: Location,
): Set<number> {
  const lines = new Set<number>();
  for (let own = line; own <= endLine; own++) lines.add(own);
  const isYaml = /\.(ya?ml|tpl)$/i.test(file.path);
  const openers = [...enclosingLines(file, line)].filter((opener) =>
    isYaml ? opener > statementLine : DECLARATION.test(file.line(opener) ?? ""),
  );
  for (const start of [line, startOfCommand(file, line), statementLine, ...openers])
    for (const above of commentsAbove(file, start)) lines.add(above);
  if (isYaml) for (const heading of documentHeading(file, line)) lines.add(heading);
  return lines;
}

/** The line above which to advise a waiver. Inside a folded YAML scalar, a comment would swallow the command. */
export function lineToWaiveAbove(file: SourceFile, line: number): number {
  const folded = [...enclosingLines(file, line)].find((opener) => OPENS_FOLDED_SCALAR.test(file.line(opener) ?? ""));
  return folded ?? startOfCommand(file, line);
}

/** The first line of the pipeline or list that a line continues. */
function startOfCommand(file: SourceFile, line: number): number {
  const isContinued = (text = "") => CONTINUED.test(text.trimEnd()) && !COMMENT_LINE.test(text);
  let start = line;
  while (isContinued(file.line(start - 1))) start--;
  return start;
}

/** The lines that open the blocks around a line, going by indentation. */
function* enclosingLines(file: SourceFile, line: number): Iterable<number> {
  const indentOf = (text = "") => (text.trim() === "" || COMMENT_LINE.test(text) ? Infinity : text.search(/\S/));
  let indent = indentOf(file.line(line));
  for (let above = line - 1; above > 0 && indent > 0; above--) {
    if (indentOf(file.line(above)) >= indent) continue;
    indent = indentOf(file.line(above));
    yield above;
  }
}

function* commentsAbove(file: SourceFile, line: number): Iterable<number> {
  for (let above = line - 1; COMMENT_LINE.test(file.line(above) ?? ""); above--) yield above;
}

/** The comments that open the YAML document holding a line, on either side of its `---`. */
function* documentHeading(file: SourceFile, line: number): Iterable<number> {
  let start = line;
  while (start > 0 && !DOCUMENT_START.test(file.line(start) ?? "")) start--;
  if (start > 0) yield* [start, ...commentsAbove(file, start)];
  for (let next = start + 1; next < line; next++) {
    const text = file.line(next) ?? "";
    if (COMMENT_LINE.test(text)) yield next;
    // In a chart, template actions often stand between the comment and the document.
    else if (!/^\s*($|\{\{)/.test(text)) return;
  }
}
