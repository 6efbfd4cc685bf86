import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { applyEdits, lineToWaiveAbove } from "../../engine/index.js";
import { sourceFileOf, type Blobs, type ChangedFile, type Snapshot } from "../../github/index.js";
import { Tree, type Edit, type Finding } from "../../model/index.js";
import { suggestFix, type SuggestedFix } from "./suggestions.js";

/** This runs beside the webhook server, which reading larger files would hold up. */
const MAX_READ_BYTES = 512 * 1024;

/** How to fix or waive a finding, worked out while its files are at hand. */
export interface Remedy {
  /** The line that a waiver goes above. */
  readonly waiverLine: number;
  /** The whole fix, as a unified diff. */
  readonly diff?: string;
  readonly suggested?: SuggestedFix;
  /** What the suggestions leave out, as a unified diff. */
  readonly restDiff?: string;
}

interface Head {
  readonly snapshot: Snapshot;
  readonly blobs: Blobs;
  readonly changedFiles: ReadonlyMap<string, ChangedFile>;
}

export function remedyOf({ path, line, fix }: Finding, head: Head): Remedy {
  const file = treeOf([path], head)?.files.get(path);
  const waiverLine = file ? lineToWaiveAbove(file, line) : line;
  if (!fix) return { waiverLine };
  const suggested = suggestFix(fix, path, head.changedFiles);
  return { waiverLine, diff: diffOf(fix.edits, head), suggested, restDiff: suggested && diffOf(suggested.rest, head) };
}

/** In the form that `git apply` takes. */
function diffOf(edits: readonly Edit[], head: Head): string | undefined {
  const tree = treeOf(
    edits.map(({ path }) => path),
    head,
  );
  if (!tree) return undefined;
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  const patches = applyEdits(tree, edits).map(({ path, text }) => {
    const before = tree.files.get(path)?.text ?? "";
    return createTwoFilesPatch(`a/${path}`, `b/${path}`, before, text, undefined, undefined, options);
  });
  return patches.join("").replace(/\n$/, "");
}

/** Undefined if the files are too large. */
function treeOf(paths: readonly string[], { snapshot, blobs }: Head): Tree | undefined {
  const entries = snapshot.files.filter(({ path }) => paths.includes(path));
  if (entries.reduce((sum, { size }) => sum + size, 0) > MAX_READ_BYTES) return undefined;
  return new Tree(entries.map((entry) => sourceFileOf(entry, blobs.get(entry.sha))));
}
