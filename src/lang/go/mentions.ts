// The names that a declaration calls or passes on, read from its text. That is many times cheaper than parsing it.
import { perFile, remember, type SourceFile } from "../../model/index.js";
import type { Chunk } from "./outline.js";

export interface Mention {
  readonly name: string;
  /** The word before its dot. Empty if that is no word, as in `f().name`; absent if it has no dot. */
  readonly qualifier?: string;
  /** Absent unless it is called. */
  readonly argumentCount?: number;
  /** The text of its first argument starts like this. */
  readonly firstArgument?: string;
}

const COMMENT_OR_LITERAL = /\/\/.*|\/\*[^]*?\*\/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`/g;
/** `a.b.c` that is called, with any type arguments and its parenthesis, or that ends a value; or a bracket or a comma. */
const TOKEN = /(?<![\w.])[\w.]+(?:(?:\[[\w.*, ]*\])?\(|(?= *[,)}\n]))|[()[\]{},]/g;

/** With a function literal and a type assertion. */
const OPENS_NO_CALL = /^([([{]|func\()$|\.\($/;

const mentionsByChunk = perFile(() => new Map<Chunk, readonly Mention[]>());

export function mentionsIn(source: SourceFile, chunk: Chunk): readonly Mention[] {
  return remember(mentionsByChunk(source), chunk, () => {
    const text = source.text
      .slice(chunk.start, chunk.end)
      .replace(COMMENT_OR_LITERAL, (found) => (found[0] === "/" ? "" : "0"));
    const code = text.replace(/^func\s*(\([^)]*\))?/, "").replace(/(?<=\.)\s+|,(?=\s*\))/g, "");
    return read(code.match(TOKEN) ?? []);
  });
}

/** The first token that looks like a call is the function's own name. */
function read(tokens: readonly string[]): Mention[] {
  const calls: Mention[] = [];
  const values = new Set<string>();
  /** For each open bracket, the call that it belongs to. */
  const open: ({ argumentCount: number } | undefined)[] = [];
  tokens.forEach((token, index) => {
    if (OPENS_NO_CALL.test(token)) open.push(undefined);
    else if (token === ")" || token === "]" || token === "}") open.pop();
    else if (token === ",") {
      const call = open.at(-1);
      if (call) call.argumentCount++;
    } else if (token.endsWith("(")) {
      const next = tokens[index + 1] ?? ")";
      const firstArgument = next.endsWith("(") ? next + tokens[index + 2] : next;
      const call = mentionOf(token.slice(0, token.search(/[[(]/)), next === ")" ? 0 : 1, firstArgument);
      calls.push(call);
      open.push(call);
    } else values.add(token);
  });
  return [...calls.slice(1), ...[...values].map((value) => mentionOf(value, undefined, undefined))];
}

function mentionOf<Count>(dotted: string, argumentCount: Count, firstArgument: string | undefined) {
  const dot = dotted.lastIndexOf(".");
  const qualifier = dot === -1 ? undefined : dotted.slice(dotted.lastIndexOf(".", dot - 1) + 1, dot);
  return { name: dotted.slice(dot + 1), qualifier, argumentCount, firstArgument };
}
