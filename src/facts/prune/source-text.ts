// Finds the lines that spell out a command's words, and edits them in whatever language they are.
import type { Edit, Location, Scan, SourceFile, SourceText } from "../../model/index.js";

/** Where a command stands, and the other files that its words may come from. */
interface CommandSource {
  readonly at: Location;
  readonly sources?: readonly string[];
}

const COMMENT_LINE = /^\s*(#|\/\/)/;

function wordPattern(text: string): RegExp {
  return new RegExp(`(?<![\\w./-])${text.replace(/[^\w\s]/g, "\\$&")}(?![\\w./-])`, "g");
}

/** The lines in a range, comments aside, on which a global pattern matches. */
function linesWith(file: SourceFile | undefined, pattern: RegExp, first = 1, last = Infinity): Location[] {
  if (!file) return [];
  const lines = new Set([...file.text.matchAll(pattern)].map(({ index }) => file.lineAt(index)));
  return [...lines]
    .filter((line) => line >= first && line <= last && !COMMENT_LINE.test(file.line(line) ?? ""))
    .map((line) => ({ path: file.path, line }));
}

/** The lines that spell a word: at `hint`, else in the command, else above it, else wherever its words come from. */
function linesThatSpell(scan: Scan, pattern: RegExp, { at, sources = [] }: CommandSource, hint?: Location): Location[] {
  const { files } = scan.tree;
  for (const { path, line, endLine = line } of hint ? [hint, at] : [at]) {
    const found = linesWith(files.get(path), pattern, line, endLine);
    if (found.length > 0) return found;
  }
  const above = linesWith(files.get(at.path), pattern, 1, at.line).reverse();
  return above.length > 0 ? above : [at.path, ...sources].flatMap((path) => linesWith(files.get(path), pattern));
}

/** Every place that spells a word of a command, nearest first. A word that is pieced together is at the command. */
export function findSourceText(
  scan: Scan,
  text: string,
  command: CommandSource,
  hint?: Location,
): [SourceText, ...SourceText[]] {
  const pattern = wordPattern(text);
  const lines = text === "" || text.length > 500 ? [] : linesThatSpell(scan, pattern, command, hint);
  const [first = { text, at: hint ?? command.at }, ...rest] = lines.map((at): SourceText => {
    const replace = (others: readonly string[]) => editLine(scan, at, (line) => withReplaced(line, pattern, others));
    return { text, at, replace };
  });
  return [first, ...rest];
}

/** Adds arguments right after the command's `--prune`, in the style that it is written in. */
export function argumentAdder(scan: Scan, command: CommandSource): (words: readonly string[]) => Edit | undefined {
  return (words) => {
    const [at] = linesThatSpell(scan, /(?<![\w-])--prune(?![\w-])/g, command);
    return at && !mayBeShared(scan, at, command.at)
      ? editLine(scan, at, (line) => withArguments(line, words))
      : undefined;
  };
}

/** Whether a flag that is written outside its command may reach other commands too, which apply other kinds. */
function mayBeShared({ tree }: Scan, flag: Location, { path, line, endLine = line }: Location): boolean {
  if (flag.path === path && flag.line >= line && flag.line <= endLine) return false;
  const files = [...new Set([path, flag.path])].map((each) => tree.files.get(each));
  return files.flatMap((file) => linesWith(file, /(?<=[\s"'])apply(?=[\s"'])/g)).length > 1;
}

function withArguments(line: string, words: readonly string[]): string[] | undefined {
  const flags = [...line.matchAll(/--prune(=true)?(?![\w=-])/g)];
  // A `--prune` before the verb is another program's, as in `git fetch --prune && …`.
  const flag = flags.find(({ index }) => index > line.indexOf("apply")) ?? flags[0];
  return flag && withWords(line, flag, [flag[0], ...words]);
}

function withReplaced(line: string, pattern: RegExp, [first = "", ...more]: readonly string[]): string[] | undefined {
  if (more.length === 0) return [line.replace(pattern, () => first)];
  // Each further entry needs a flag of its own, so the flag must be in sight.
  const found = new RegExp(`(--prune[-_]\\w+list[= ])(["']?)${pattern.source}\\2`).exec(line);
  const [, flag = "", quote = ""] = found ?? [];
  const words = [first, ...more].map((text) => flag + quote + text + quote);
  return found ? withWords(line, found, words) : undefined;
}

/** Puts several arguments in the place of one. */
function withWords(line: string, { index, 0: old }: RegExpExecArray, words: readonly string[]): string[] | undefined {
  const end = index + old.length;
  const quote = /["']/.test(line.charAt(end)) && line[index - 1] === line[end] ? line.charAt(end) : "";
  const before = line.slice(0, index - quote.length);
  const after = line.slice(end + quote.length);
  const quoted = words.map((word) => quote + word + quote);

  // A variable's value must stay one word, or the shell would run the second as a command.
  if (/\w\+?=$/.test(before)) return quote ? [before + quote + words.join(" ") + quote + after] : undefined;
  const isBlockItem = /^\s*- +$/.test(before) && /^\s*(#.*)?$/.test(after);
  if (isBlockItem) return quoted.map((word, position) => before + word + (position === 0 ? after : ""));
  const isAlone = before.trim() === "" && /^(,|\s*\\)$/.test(after);
  if (isAlone) return quoted.map((word) => before + word + after);
  const isListItem = /^\s*[,\]]/.test(after) || /,\s*$/.test(before) || (quote !== "" && /\w[{(]$/.test(before));
  return [before + quoted.join(isListItem ? ", " : " ") + after];
}

function editLine(scan: Scan, { path, line }: Location, change: (text: string) => string[] | undefined) {
  const lines = change(scan.tree.files.get(path)?.line(line) ?? "");
  return lines && { path, line, endLine: line, lines };
}

/** The line that spells out `apply` in the macro or variable that a command consists of. */
export function findDefinition(scan: Scan, command: string, sources: readonly string[]): Location | undefined {
  const name = /\$[({]?(?:call +)?([\w-]+)/.exec(command)?.[1];
  const opening = new RegExp(String.raw`^[ \t]*(define +${name}(\s|$)|(\w+ +)?${name} *[:?]?=)`, "gm");
  for (const path of name === undefined ? [] : sources) {
    const file = scan.tree.files.get(path);
    const [start] = linesWith(file, opening);
    if (!start) continue;
    const isBlock = file?.line(start.line)?.trimStart().startsWith("define");
    const end = isBlock ? linesWith(file, /^ *endef/gm, start.line)[0] : start;
    return linesWith(file, / apply (.*--prune|.*\\$)/gm, start.line, (end ?? start).line)[0];
  }
  return undefined;
}
