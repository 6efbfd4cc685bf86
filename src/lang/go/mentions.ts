// The names that a declaration calls or passes on, read from its text. That is many times cheaper than parsing it.
import { perFile, remember, type SourceFile } from "../../model/index.js";
import type { Chunk } from "./outline.js";

export interface Mention {
  readonly name: string;
  /** The word before its dot. Empty if that is no word, as in `f().name`; absent if it has no dot. */
  readonly qualifier?: string;
}

export interface CallMention extends Mention {
  readonly argumentCount: number;
  /** The text of its first argument starts like this. */
  readonly firstArgument: string;
}

const COMMENT_OR_LITERAL = /\/\/.*|\/\*[^]*?\*\/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`/g;
/** `a.b.c` that is called, with any type arguments and its parenthesis, or that ends a value; or a bracket or a comma. */
const TOKEN = /(?<![\w.])[\w.]+(?:(?:\[[\w.*, ]*\])?\(|(?= *[,)}\n]))|[()[\]{},]/g;

/** The space after a dot, and the comma that may end a call's arguments. */
const LAYOUT = /(\.)\s+|,\s*(\))/g;

export interface Mentions {
  readonly calls: readonly CallMention[];
  /** The names that end a value, such as `r.reconcileDelete` in a list of stages. Most are only variables. */
  readonly values: readonly string[];
}

const mentionsByChunk = perFile(() => new Map<Chunk, Mentions>());

export function mentionsIn(source: SourceFile, chunk: Chunk): Mentions {
  return remember(mentionsByChunk(source), chunk, () => {
    const text = source.text
      .slice(chunk.start, chunk.end)
      .replace(COMMENT_OR_LITERAL, (found) => (found[0] === "/" ? "" : "0"));
    const code = text.replace(/^func\s*(\([^)]*\))?/, "").replace(LAYOUT, "$1$2");
    return read(code.match(TOKEN) ?? []);
  });
}

/** The first token that looks like a call is the function's own name. */
function read(tokens: readonly string[]): Mentions {
  const calls: CallMention[] = [];
  const values = new Set<string>();
  /** For each open bracket, the call that it belongs to. */
  const open: ({ argumentCount: number } | undefined)[] = [];
  tokens.forEach((token, index) => {
    switch (token[token.length - 1]) {
      case "(": {
        const call = opensCall(token) ? callOf(token, tokens[index + 1], tokens[index + 2]) : undefined;
        if (call) calls.push(call);
        return open.push(call);
      }
      case "[":
      case "{":
        return open.push(undefined);
      case ")":
      case "]":
      case "}":
        return open.pop();
      case ",": {
        const call = open[open.length - 1];
        return call && call.argumentCount++;
      }
      default:
        return values.add(token);
    }
  });
  return { calls: calls.slice(1), values: [...values] };
}

/** Unlike the parenthesis of a function literal or a type assertion. */
function opensCall(token: string): boolean {
  return token !== "(" && token !== "func(" && !token.endsWith(".(");
}

function callOf(token: string, next = ")", afterNext = "") {
  const { name, qualifier } = mentionOf(token.slice(0, token.endsWith("](") ? token.indexOf("[") : -1));
  const firstArgument = next.endsWith("(") ? next + afterNext : next;
  return { name, qualifier, argumentCount: next === ")" ? 0 : 1, firstArgument };
}

/** `a.b.c` */
export function mentionOf(dotted: string): Mention {
  const words = dotted.split(".");
  return { name: words.pop() ?? "", qualifier: words.pop() };
}
