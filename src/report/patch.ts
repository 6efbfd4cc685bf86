import { createTwoFilesPatch, OMIT_HEADERS } from "diff";
import type { SourceFile, Tree } from "../model/index.js";
import { printable } from "./printable.js";

/**
 * A unified diff from a tree's files to their edited versions, as `git apply` and `patch -p1` take it.
 * It keeps every byte, except on a terminal, where control characters are shown and not obeyed.
 */
export function renderPatch(tree: Tree, edited: readonly SourceFile[], { forTerminal = false } = {}): Buffer {
  const patch = Buffer.concat(edited.map((file) => filePatch(tree.files.get(file.path), file)));
  return forTerminal ? Buffer.from(patch.toString().split(/\r?\n/).map(printable).join("\n")) : patch;
}

function filePatch(before: SourceFile | undefined, after: SourceFile): Buffer {
  // Latin-1 maps bytes one to one, so any encoding and any line end survive.
  const bytesOf = (file?: SourceFile) => file?.load().toString("latin1") ?? "";
  const options = { context: 3, headerOptions: OMIT_HEADERS };
  const hunks = createTwoFilesPatch("", "", bytesOf(before), bytesOf(after), undefined, undefined, options);
  const header = `--- ${quoted(`a/${after.path}`)}\n+++ ${quoted(`b/${after.path}`)}\n`;
  return Buffer.concat([Buffer.from(header), Buffer.from(hunks, "latin1")]);
}

/** In C's notation, as git writes a name that could be misread. */
function quoted(path: string): string {
  if (!/[\s"\\\p{Cc}]/u.test(path)) return path;
  const octal = (character: string) =>
    [...Buffer.from(character)].map((byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
  return `"${path.replace(/["\\\p{Cc}]/gu, octal)}"`;
}
