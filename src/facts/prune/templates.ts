// Makes YAML of a template without evaluating it. Go templates, Jinja, and GitHub's and CircleCI's expressions look alike.
import { displayText, unknown, replaceHoles } from "../../lang/shell/unknown.js";
import { UNKNOWN } from "../../model/index.js";

export interface Rendering {
  readonly text: string;
  /** For each line of the text, the line of the template. */
  readonly lines: readonly number[];
}

/** One branch of an `if`, `with` or `range`. A block without `else` still has a second branch, which is empty. */
interface Branch {
  readonly block: number;
  readonly index: number;
  readonly offset: number;
  readonly parent?: Branch;
}

interface Piece {
  readonly text: string;
  readonly branch?: Branch;
  /** It is an action that prints nothing. */
  readonly silent?: boolean;
}

const ACTION = /(\$?\{\{(?:(?!\{\{)[^]){0,2000}?\}\}|\{%[^%]{0,2000}%\}|<< *(?:parameters|pipeline)\.[\w.-]+ *>>)/;
const KEYWORD = /^\{[{%]-?\s*(\/\*|\$\w+ *:?=|(?:if|with|range|for|define|block|else|elif|end|endif|endfor|set)\b)/;
const OPENING = /^(if|with|range|for|define|block)$/;
const MAX_RENDERINGS = 24;
const MAX_DEPTH = 100;

/**
 * The template with the first branch of every block taken, then once more for each other branch, starting
 * with those nearest to `marker`. An action that prints becomes a hole.
 */
export function* renderings(template: string, marker: string): Iterable<Rendering> {
  const { pieces, otherBranches } = split(template);
  const first = template.indexOf(marker);
  const last = template.lastIndexOf(marker);
  const distance = ({ offset }: Branch) => Math.min(Math.abs(offset - first), Math.abs(offset - last));
  const nearest = otherBranches.sort((a, b) => distance(a) - distance(b)).slice(0, MAX_RENDERINGS);
  for (const branch of [undefined, ...nearest]) yield render(pieces, branch);
}

function split(template: string): { pieces: Piece[]; otherBranches: Branch[] } {
  const pieces: Piece[] = [];
  const otherBranches: Branch[] = [];
  let branch: Branch | undefined;
  let offset = 0;
  let depth = 0;
  for (const [index, text] of template.split(ACTION).entries()) {
    const keyword = index % 2 === 1 ? KEYWORD.exec(text)?.[1] : undefined;
    if (keyword === undefined) {
      pieces.push({ text: index % 2 === 0 ? text : holeFor(text), branch });
    } else if (OPENING.test(keyword) && depth < MAX_DEPTH) {
      branch = { block: index, index: 0, offset, parent: branch };
      depth++;
    } else if (branch && /^(el|end)/.test(keyword)) {
      const next = { ...branch, index: branch.index + 1, offset };
      if (keyword.startsWith("el") || branch.index === 0) otherBranches.push(next);
      const isEnd = keyword.startsWith("end");
      branch = isEnd ? branch.parent : next;
      if (isEnd) depth--;
    }
    if (index % 2 === 1) pieces.push({ text: keyword ? text : text.replace(/[^\n]+/g, ""), silent: true });
    offset += text.length;
  }
  return { pieces, otherBranches };
}

/** An action that indents its own output prints whole lines, which only a bare `UNKNOWN` can stand for. */
function holeFor(action: string): string {
  const [, startsLine, width] = /\b(n?)indent +(\d{1,3})\b/.exec(action) ?? [];
  if (width === undefined) return unknown(action);
  return `${startsLine ? NEW_LINE : ""}${" ".repeat(Number(width))}${UNKNOWN}`;
}

/** A line break that the template does not have. */
const NEW_LINE = "\r";

function render(pieces: readonly Piece[], chosen: Branch | undefined): Rendering {
  const choices = new Map<number, number>();
  for (let branch = chosen; branch; branch = branch.parent) choices.set(branch.block, branch.index);
  const isTaken = (branch: Branch | undefined): boolean =>
    !branch || ((choices.get(branch.block) ?? 0) === branch.index && isTaken(branch.parent));

  const rows = [{ text: "", touched: false }];
  for (const { text, branch, silent } of pieces) {
    const isDropped = silent === true || !isTaken(branch);
    for (const [index, part] of text.split("\n").entries()) {
      if (index > 0) rows.push({ text: "", touched: false });
      const row = rows.at(-1);
      if (row && isDropped) row.touched = true;
      else if (row) row.text += part;
    }
  }
  // A line that held only actions must go: left blank, it would end a continuation or a folded scalar.
  const kept = rows.flatMap(({ text, touched }, index) =>
    text
      .split(NEW_LINE)
      .filter((part) => !touched || part.trim() !== "")
      .map((part) => ({ part: isOneHole(part) ? part.replace(/\S.*/, UNKNOWN) : part, line: index + 1 })),
  );
  return { text: kept.map(({ part }) => part).join("\n"), lines: kept.map(({ line }) => line) };
}

function isOneHole(line: string): boolean {
  return line.includes(UNKNOWN) && replaceHoles(line, "").trim() === "" && !displayText(line).includes("${{");
}
