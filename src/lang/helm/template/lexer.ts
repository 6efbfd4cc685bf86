import { countNewlines } from "../../../model/index.js";
import { TemplateError } from "../errors.js";

export interface Token {
  readonly kind: "word" | "field" | "variable" | "string" | "character" | "number" | "mark";
  readonly text: string;
  /** Whether it follows the last token with no space, as the field in `$x.name` does. */
  readonly attached: boolean;
}

/** A run of literal text, already trimmed as its neighbours ask, or the tokens of one `{{ action }}`. */
type Piece =
  | { readonly kind: "text"; readonly text: string; readonly line: number }
  | { readonly kind: "action"; readonly tokens: readonly Token[]; readonly line: number; readonly offset: number };

const NAME = String.raw`[\p{L}_][\p{L}\p{Nd}_]*`;
const TOKENS: readonly (readonly [Token["kind"], RegExp])[] = [
  ["field", new RegExp(String.raw`\.${NAME}`, "uy")],
  ["word", new RegExp(NAME, "uy")],
  ["string", /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|`[^`]*`/y],
  ["variable", /\$[\p{L}\p{Nd}_]*/uy],
  ["number", /[+-]?(?:0[xob][\da-f_]+|(?:\d[\d_]*\.?\d*|\.\d+)(?:e[+-]?\d+)?)/iy],
  ["mark", /:=|[=|(),.]/y],
  ["character", /'(?:[^'\\\n]|\\.[0-9a-fA-F]*)'/uy],
];
const OPEN = /\{\{(-[ \t\r\n])?/y;
const CLOSE = /([ \t\r\n]-)?\}\}/y;
const SPACE = " \t\r\n";

export function* lex(source: string, path: string): Generator<Piece> {
  let offset = 0;
  let line = 1;

  function advance(to: number): void {
    line += countNewlines(source.slice(offset, to));
    offset = to;
  }

  function take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = offset;
    const match = pattern.exec(source);
    if (match) advance(pattern.lastIndex);
    return match;
  }

  function refuse(message: string): never {
    throw new TemplateError("syntax", message, { path, line });
  }

  function token(attached: boolean): Token {
    for (const [kind, pattern] of TOKENS) {
      const match = take(pattern);
      if (match) return { kind, text: match[0], attached };
    }
    return refuse(offset < source.length ? `unexpected ${source.charAt(offset)} in an action` : "unclosed action");
  }

  /** Reads up to the closing braces, and says whether they trim what follows. */
  function readAction(tokens: Token[]): boolean {
    for (let attached = false; ;) {
      const close = take(CLOSE);
      if (close) return close[1] !== undefined;
      const atSpace = isSpace(source, offset);
      if (atSpace) advance(offset + 1);
      else tokens.push(token(attached));
      attached = !atSpace;
    }
  }

  function skipComment(): boolean {
    const end = source.indexOf("*/", offset + 2);
    if (end === -1) refuse("unclosed comment");
    advance(end + 2);
    return (take(CLOSE) ?? refuse("a comment ends before its closing braces"))[1] !== undefined;
  }

  while (offset < source.length) {
    const found = source.indexOf("{{", offset);
    const open = found === -1 ? source.length : found;
    let end = open;
    if (source[open + 2] === "-" && isSpace(source, open + 3)) while (end > offset && isSpace(source, end - 1)) end--;
    if (end > offset) yield { kind: "text", text: source.slice(offset, end), line };
    advance(open);
    const start = { line, offset };
    if (!take(OPEN)) return;

    const tokens: Token[] = [];
    const isComment = source.startsWith("/*", offset);
    const trims = isComment ? skipComment() : readAction(tokens);
    if (!isComment) yield { kind: "action", tokens, ...start };
    if (trims) while (isSpace(source, offset)) advance(offset + 1);
  }
}

function isSpace(source: string, offset: number): boolean {
  return offset < source.length && SPACE.includes(source.charAt(offset));
}

const ESCAPES: Readonly<Record<string, string>> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** The text that a Go string or character literal stands for. */
export function unquote(literal: string): string {
  const body = literal.slice(1, -1);
  if (literal.startsWith("`")) return body;
  return body.replace(/\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U000[\da-fA-F]{5}|[0-7]{3}|.)/g, (_, escape: string) => {
    if (escape.length === 1) return ESCAPES[escape] ?? escape;
    return String.fromCodePoint(/^\d/.test(escape) ? parseInt(escape, 8) : parseInt(escape.slice(1), 16));
  });
}
