// Deletes an annotation from its source text, and changes nothing else.
import { isYamlOrJson, type Edit, type SourceFile } from "../../model/index.js";

const PARENT_KEY = /^\s*(annotations|commonAnnotations):\s*(#.*)?$/;
const FLOW_VALUE = String.raw`"[^"]*"|'[^']*'|(?:\$\{[^{}]*\}|[^,{}#"'])*[^\s,{}#"']`;

/**
 * Deletes the entry on a line, with the neighbours that have one of the same keys. Undefined where the
 * key is not written out there: in code, in a JSON patch, or behind a template's `toYaml`.
 */
export function removalOf(file: SourceFile, line: number, keys: readonly string[]): Edit | undefined {
  if (!isYamlOrJson(file.path) && !file.path.endsWith(".tpl")) return undefined;
  const key = `["']?(?:${keys.join("|").replaceAll(".", "\\.")})["']?\\s*:\\s*`;
  const opensLine = (number: number) => new RegExp(`^\\s*${key}`).test(file.line(number) ?? "");
  const isBlock = opensLine(line) && !/[,{]\s*$/.test(file.line(contentBeside(file, line, -1)) ?? "");
  return isBlock ? fromBlock(file, line, opensLine) : fromFlow(file, line, `${key}(?:${FLOW_VALUE})`);
}

function fromBlock(file: SourceFile, line: number, opensLine: (number: number) => boolean): Edit {
  const indentAt = (number: number) => file.line(number)?.search(/\S/) ?? -1;
  const continues = (number: number) => indentAt(number) > indentAt(line) && !/^\s*\{\{/.test(file.line(number) ?? "");
  let first = line;
  let last = line;
  while (opensLine(first - 1)) first--;
  while (opensLine(last + 1) || continues(last + 1)) last++;

  const above = contentBeside(file, first, -1);
  const below = contentBeside(file, last, 1);
  const hasSibling = indentAt(below) >= indentAt(line) || /^\s*\{\{(?!-? *end\b)/.test(file.line(below) ?? "");
  if (hasSibling || !PARENT_KEY.test(file.line(above) ?? ""))
    return { path: file.path, line: first, endLine: last, lines: [] };

  // Left empty, the parent would be null, which in a patch deletes all of the object's annotations.
  const comments = Array.from({ length: first - above - 1 }, (_, index) => file.line(above + 1 + index) ?? "");
  return { path: file.path, line: above, endLine: last, lines: comments };
}

/** An entry between braces takes one comma with it: its own, or else that of the entry before. */
function fromFlow(file: SourceFile, line: number, entry: string): Edit | undefined {
  const text = file.line(line) ?? "";
  const [, head = "", comma, tail = ""] = new RegExp(`^(|.*?[\\s,{])${entry}( *, *)?(.*)$`).exec(text) ?? [];
  if (head + tail === "" && comma === undefined) return undefined;
  if (head.trim() !== "") {
    return {
      path: file.path,
      line,
      endLine: line,
      lines: [((comma ? head : head.replace(/, *$/, "")) + tail).trimEnd()],
    };
  }

  const own = tail === "" ? [] : [head + tail];
  const above = file.line(line - 1) ?? "";
  if (comma || !above.endsWith(",")) return { path: file.path, line, endLine: line, lines: own };
  return { path: file.path, line: line - 1, endLine: line, lines: [above.slice(0, -1), ...own] };
}

/** The nearest line in one direction that is neither blank nor a comment. */
function contentBeside(file: SourceFile, line: number, direction: 1 | -1): number {
  let number = line + direction;
  while (/^\s*(#|$)/.test(file.line(number) ?? "end")) number += direction;
  return number;
}
