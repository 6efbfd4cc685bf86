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
/** A name that is called, with any type arguments, or that ends a value; or else a bracket or a comma. */
const TOKEN = /(?:(\b\w+)?(\.)\s*)?\b([A-Za-z_]\w*)(?:(\[[\w.*, ]*\])?(\()|(?=[,)}\n]))|[()[\]{},]/g;
const FIRST_ARGUMENT = /\s*([\w.(]*)(\))?/y;

const mentionsByChunk = perFile(() => new Map<Chunk, readonly Mention[]>());

/** But for the function's own name. */
export function mentionsIn(source: SourceFile, chunk: Chunk): readonly Mention[] {
  return remember(mentionsByChunk(source), chunk, () => {
    const text = source.text
      .slice(chunk.start, chunk.end)
      .replace(COMMENT_OR_LITERAL, (found) => (found[0] === "/" ? "" : "0"));
    return read(text.replace(/^func\s*(\([^)]*\))?/, "").replace(/,(?=\s*\))/g, "")).slice(1);
  });
}

function read(text: string): Mention[] {
  const mentions: Mention[] = [];
  /** For each open bracket, the call that it belongs to. */
  const open: ({ argumentCount: number } | undefined)[] = [];
  for (const { 0: token, 1: word, 2: dot, 3: name, 5: parenthesis, index } of text.matchAll(TOKEN)) {
    const qualifier = dot ? (word ?? "") : undefined;
    if (name === "func" && parenthesis) open.push(undefined);
    else if (name && parenthesis) {
      FIRST_ARGUMENT.lastIndex = index + token.length;
      const [, firstArgument, end] = FIRST_ARGUMENT.exec(text) ?? [];
      const call = { name, qualifier, firstArgument, argumentCount: end && !firstArgument ? 0 : 1 };
      mentions.push(call);
      open.push(call);
    } else if (name) mentions.push({ name, qualifier, firstArgument: undefined, argumentCount: undefined });
    else if ("([{".includes(token)) open.push(undefined);
    else if (token !== ",") open.pop();
    else {
      const call = open.at(-1);
      if (call) call.argumentCount++;
    }
  }
  return mentions;
}
