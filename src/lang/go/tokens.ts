// Splits Go into tokens, with the semicolons that the language puts at the ends of lines.
import { countNewlines } from "../../model/index.js";

export interface Token {
  /** `name`, `number`, `string`, `rune` or `end`. A keyword or an operator is its own kind. */
  readonly kind: string;
  readonly text: string;
  readonly line: number;
  /** Only a raw string ends on a later line. */
  readonly endLine: number;
}

/** The text is no valid Go. */
export class GoSyntaxError extends Error {}

// prettier-ignore
const KEYWORDS_AND_OPERATORS = [
  "break", "case", "chan", "const", "continue", "default", "defer", "else", "fallthrough", "for", "func", "go", "goto",
  "if", "import", "interface", "map", "package", "range", "return", "select", "struct", "switch", "type", "var",
  "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "&^", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=",
  "&^=", "&&", "||", "<-", "++", "--", "==", "!=", "<", "<=", ">", ">=", "=", ":=", "!", "~", "...",
  "(", ")", "[", "]", "{", "}", ",", ";", ".", ":",
];
/** A literal compares faster than a slice of the source that spells it. */
const KINDS = new Map(KEYWORDS_AND_OPERATORS.map((kind) => [kind, kind]));
const ENDS_STATEMENT = new Set("name number string rune break continue fallthrough return ++ -- ) ] }".split(" "));

const NAME = /[\w\u0080-\uffff]+/y;
const NUMBER = /0[xX](?:[pP][+-]|[\w.])*|\.?\d(?:[eE][+-]|[\w.])*/y;
const OPERATOR = /<-|&&|\|\||\+\+|--|\.\.\.|(?:<<|>>|&\^|[-+*/%&|^<>=!:])=?|[~.]/y;
const QUOTED = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'(?:[^'\\\n]|\\.)+'|`[^`]*`/y;

const NEWLINE = 10;
const SPACE = 32;
const DOT = 46;
const SLASH = 47;

/** The last token is `end`. */
export function tokensOf(source: string, firstLine: number): Token[] {
  const tokens: Token[] = [];
  let line = firstLine;
  let kind = ";";
  const endLine = () => {
    if (ENDS_STATEMENT.has(kind)) tokens.push({ kind: ";", text: ";", line, endLine: line });
    kind = ";";
  };

  for (let offset = 0; offset < source.length;) {
    const code = source.charCodeAt(offset);
    if (code <= SPACE) {
      if (code === NEWLINE) {
        endLine();
        line++;
      }
      offset++;
    } else if (code === SLASH && source[offset + 1] === "/") {
      const end = source.indexOf("\n", offset);
      offset = end === -1 ? source.length : end;
    } else if (code === SLASH && source[offset + 1] === "*") {
      const end = source.indexOf("*/", offset + 2);
      if (end === -1) throw new GoSyntaxError();
      const newlines = countNewlines(source.slice(offset, end));
      if (newlines > 0) endLine();
      line += newlines;
      offset = end + 2;
    } else {
      const token = tokenAt(source, offset, line);
      tokens.push(token);
      kind = token.kind;
      line = token.endLine;
      offset += token.text.length;
    }
  }
  endLine();
  tokens.push({ kind: "end", text: "", line, endLine: line });
  return tokens;
}

/** Half of all tokens are one character that no longer one starts with. */
const PUNCTUATION = "()[]{},;";

function tokenAt(source: string, offset: number, line: number): Token {
  const first = source.charAt(offset);
  if (PUNCTUATION.includes(first)) return { kind: first, text: first, line, endLine: line };
  const pattern = patternAt(source, offset);
  pattern.lastIndex = offset;
  if (!pattern.test(source)) throw new GoSyntaxError();
  const text = source.slice(offset, pattern.lastIndex);
  if (pattern === NUMBER) return { kind: "number", text, line, endLine: line };
  if (pattern !== QUOTED) return { kind: KINDS.get(text) ?? "name", text, line, endLine: line };
  return { kind: text.startsWith("'") ? "rune" : "string", text, line, endLine: line + countNewlines(text) };
}

function patternAt(source: string, offset: number): RegExp {
  const code = source.charCodeAt(offset);
  if (isLetter(code)) return NAME;
  if (isDigit(code) || (code === DOT && isDigit(source.charCodeAt(offset + 1)))) return NUMBER;
  return "\"'`".includes(source.charAt(offset)) ? QUOTED : OPERATOR;
}

/** `a` to `z`, `A` to `Z`, `_`, or anything beyond ASCII. */
function isLetter(code: number): boolean {
  return (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || code === 95 || code >= 128;
}

function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

const ESCAPES = new Map(Object.entries({ a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" }));

/** The value of a string literal. */
export function unquote(literal: string): string {
  const content = literal.slice(1, -1);
  if (literal.startsWith("`") || !content.includes("\\")) return content;
  return content.replace(/\\([0-7]{3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|.)/g, (_, escape: string) => {
    if (escape.length === 1) return ESCAPES.get(escape) ?? escape;
    const code = /^\d/.test(escape) ? parseInt(escape, 8) : parseInt(escape.slice(1), 16);
    return String.fromCodePoint(Math.min(code, 0x10ffff));
  });
}
