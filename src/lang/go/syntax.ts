import { PastLimit, perFile, remember, type Problem, type SourceFile } from "../../model/index.js";
import type { Func, TypeSpec, ValueSpec } from "./ast.js";
import type { Chunk } from "./outline.js";
import { parseDeclaration } from "./parse-declaration.js";
import { GoSyntaxError } from "./tokens.js";

export interface ChunkSyntax {
  readonly func?: Func;
  readonly specs?: ReadonlyMap<string, TypeSpec | ValueSpec>;
  /** Completes the sentence "This declaration …". */
  readonly problem?: Problem;
}

const parsedChunks = perFile(() => new Map<Chunk, ChunkSyntax>());

/** Parses a declaration when it is first asked for. */
export function syntaxOf(file: SourceFile, chunk: Chunk): ChunkSyntax {
  return remember(parsedChunks(file), chunk, () => parse(file, chunk));
}

const MAX_DECLARATION_LENGTH = 1024 * 1024;

function parse(file: SourceFile, { start, end }: Chunk): ChunkSyntax {
  if (end - start > MAX_DECLARATION_LENGTH) {
    return { problem: { reason: "is larger than the limit of 1 MB", pastLimit: true } };
  }
  try {
    const declared = parseDeclaration(file.text.slice(start, end), file.lineAt(start));
    return Array.isArray(declared) ? { specs: new Map(declared.map((spec) => [spec.name, spec])) } : { func: declared };
  } catch (error) {
    if (error instanceof GoSyntaxError) return { problem: { reason: "does not parse", pastLimit: false } };
    if (error instanceof PastLimit) return { problem: { reason: error.message, pastLimit: true } };
    throw error;
  }
}
