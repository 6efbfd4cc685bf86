import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { applyEdits } from "../../engine/index.js";
import { sourceFileOf, type Blobs, type Snapshot } from "../../github/index.js";
import { Tree, type Fix } from "../../model/index.js";

/** This runs beside the webhook server, which comparing larger files would hold up. */
const MAX_COMPARED_BYTES = 512 * 1024;

/** A fix as a unified diff that `git apply` takes, unless its files are too large. */
export function fixDiff({ edits }: Fix, head: Snapshot, blobs: Blobs): string | undefined {
  const paths = new Set(edits.map(({ path }) => path));
  const entries = head.files.filter(({ path }) => paths.has(path));
  if (entries.reduce((sum, { size }) => sum + size, 0) > MAX_COMPARED_BYTES) return undefined;

  const tree = new Tree(entries.map((entry) => sourceFileOf(entry, blobs.get(entry.sha))));
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  const patches = applyEdits(tree, edits).map(({ path, text }) => {
    const before = tree.files.get(path)?.text ?? "";
    return createTwoFilesPatch(`a/${path}`, `b/${path}`, before, text, undefined, undefined, options);
  });
  return patches.join("").replace(/\n$/, "");
}
