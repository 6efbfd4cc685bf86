import { lineOf, lineStarts, type Location, type SourceFile } from "../../model/index.js";
import type { Values } from "./values.js";
import { shellInput } from "./wrappers.js";

/** Shell source, which may be embedded in another language and may hold holes (see unknown.ts). */
export interface Snippet {
  readonly text: string;
  readonly path: string;
  /** The line of the file that an offset into `text` came from. */
  lineAt(offset: number): number;
  /** Where the host language's statement starts. A waiver may stand above it. */
  readonly statementLine?: number;
}

/** A snippet that a shell is started on. */
export interface Script extends Snippet {
  readonly environment?: ReadonlyMap<string, Values>;
  /** `$1` and on. By default, whatever the script's caller passes. */
  readonly arguments?: readonly string[];
  /** The folders of the tree that it may start in. By default, the root and the file's own. */
  readonly folders?: readonly string[];
}

export function wholeFile(file: SourceFile): Snippet {
  return { text: file.text, path: file.path, lineAt: (offset) => file.lineAt(offset) };
}

/** Text whose lines follow those of the file from `at` on, and never pass its end. */
export function snippetAt(text: string, at: Location): Snippet {
  const starts = lineStarts(text);
  const lineAt = (offset: number) => Math.min(at.line + lineOf(starts, offset) - 1, at.endLine ?? at.line);
  return { text, path: at.path, lineAt, statementLine: at.statementLine };
}

/** Snippets of one file as one. */
export function joined(path: string, parts: readonly Snippet[], separator: string): Snippet {
  const starts: number[] = [];
  let length = 0;
  for (const { text } of parts) {
    starts.push(length);
    length += text.length + separator.length;
  }
  const lineAt = (offset: number) => {
    const index = lineOf(starts, offset) - 1;
    return parts[index]?.lineAt(offset - (starts[index] ?? 0)) ?? 1;
  };
  return { path, text: parts.map(({ text }) => text).join(separator), lineAt };
}

/** Lines that each have several expansions as whole scripts, enough of them to hold every expansion. */
export function asOneScript(lines: readonly (readonly Snippet[])[]): Snippet[] {
  const length = lines.reduce((most, expansions) => Math.max(most, expansions.length), 0);
  return Array.from({ length }, (_, index) => {
    const parts = lines.flatMap((expansions) => expansions[index] ?? expansions[0] ?? []);
    return joined(parts[0]?.path ?? "", parts, "\n");
  });
}

/** The script for a command given as a list of words, which no shell splits or expands. */
export function execForm(path: string, words: readonly Snippet[]): Script {
  const texts = words.map(({ text }) => text);
  const source = shellInput(texts);
  const script = typeof source === "number" && words[source];
  if (script) return { ...script, arguments: texts.slice(source + 2) };
  const quoted = words.map((word) => ({ ...word, text: `'${word.text.replaceAll("'", `'"'"'`)}'` }));
  return joined(path, quoted, " ");
}

export function locate(snippet: Snippet, { pos, end }: { readonly pos: number; readonly end: number }): Location {
  // A container may give its `args` above its `command`.
  const first = snippet.lineAt(pos);
  const last = snippet.lineAt(Math.max(pos, end - 1));
  return { path: snippet.path, line: first, endLine: Math.max(first, last) };
}
