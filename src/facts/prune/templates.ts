// Makes YAML of a template without evaluating it. Go templates, Jinja, and GitHub's and CircleCI's expressions look alike.
import { displayText, unknown, replaceHoles } from "../../lang/shell/unknown.js";
import { UNKNOWN } from "../../model/index.js";

export interface Rendering {
  readonly text: string;
  /** For each line of the text, the line of the template. */
  readonly lines: readonly number[];
}

/** One arm of an `if`, `with` or `range`. A block without `else` still has a second arm, which is empty. */
interface Arm {
  readonly block: number;
  readonly index: number;
  readonly offset: number;
  readonly parent?: Arm;
}

interface Piece {
  readonly text: string;
  readonly arm?: Arm;
  /** It is an action that prints nothing. */
  readonly silent?: boolean;
}

const ACTION = /(\$?\{\{(?:(?!\{\{)[^]){0,2000}?\}\}|\{%[^%]{0,2000}%\}|<< *(?:parameters|pipeline)\.[\w.-]+ *>>)/;
const KEYWORD = /^\{[{%]-?\s*(\/\*|\$\w+ *:?=|(?:if|with|range|for|define|block|else|elif|end|endif|endfor|set)\b)/;
const OPENING = /^(if|with|range|for|define|block)$/;
const MAX_RENDERINGS = 24;
const MAX_DEPTH = 100;

/**
 * The template with the first arm of every block taken, then once more for each other arm, starting
 * with those nearest to `marker`. An action that prints becomes a hole.
 */
export function* renderings(template: string, marker: string): Iterable<Rendering> {
  const { pieces, otherArms } = split(template);
  const first = template.indexOf(marker);
  const last = template.lastIndexOf(marker);
  const distance = ({ offset }: Arm) => Math.min(Math.abs(offset - first), Math.abs(offset - last));
  const nearest = otherArms.sort((a, b) => distance(a) - distance(b)).slice(0, MAX_RENDERINGS);
  for (const arm of [undefined, ...nearest]) yield render(pieces, arm);
}

function split(template: string): { pieces: Piece[]; otherArms: Arm[] } {
  const pieces: Piece[] = [];
  const otherArms: Arm[] = [];
  let arm: Arm | undefined;
  let offset = 0;
  let depth = 0;
  for (const [index, text] of template.split(ACTION).entries()) {
    const keyword = index % 2 === 1 ? KEYWORD.exec(text)?.[1] : undefined;
    if (keyword === undefined) {
      pieces.push({ text: index % 2 === 0 ? text : holeFor(text), arm });
    } else if (OPENING.test(keyword) && depth < MAX_DEPTH) {
      arm = { block: index, index: 0, offset, parent: arm };
      depth++;
    } else if (arm && /^(el|end)/.test(keyword)) {
      const next = { ...arm, index: arm.index + 1, offset };
      if (keyword.startsWith("el") || arm.index === 0) otherArms.push(next);
      [arm, depth] = keyword.startsWith("el") ? [next, depth] : [arm.parent, depth - 1];
    }
    if (index % 2 === 1) pieces.push({ text: keyword ? text : text.replace(/[^\n]+/g, ""), silent: true });
    offset += text.length;
  }
  return { pieces, otherArms };
}

/** An action that indents its own output prints whole lines, which only the bare mark can stand for. */
function holeFor(action: string): string {
  const [, startsLine, width] = /\b(n?)indent +(\d{1,3})\b/.exec(action) ?? [];
  if (width === undefined) return unknown(action);
  return `${startsLine ? NEW_LINE : ""}${" ".repeat(Number(width))}${UNKNOWN}`;
}

/** A line break that the template does not have. */
const NEW_LINE = "\r";

function render(pieces: readonly Piece[], chosen: Arm | undefined): Rendering {
  const choices = new Map<number, number>();
  for (let arm = chosen; arm; arm = arm.parent) choices.set(arm.block, arm.index);
  const isTaken = (arm: Arm | undefined): boolean =>
    !arm || ((choices.get(arm.block) ?? 0) === arm.index && isTaken(arm.parent));

  const rows = [{ text: "", touched: false }];
  for (const { text, arm, silent } of pieces) {
    const isDropped = silent === true || !isTaken(arm);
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
