// Spares an analysis whose answer is known: that of an earlier tree which differs in nothing that was read.
import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Reading, Tree } from "../model/index.js";
import { analyse, type Analysis } from "./analyse.js";
import type { Rulebook } from "./rulebook.js";

/** It holds no file, so the App's file cache alone bounds those. */
interface Earlier {
  /** The rulebook, and the listing of every folder. */
  readonly key: string;
  /** In the order of the tree's files. */
  readonly files: readonly { readonly version: string; readonly reading: Reading }[];
  readonly analysis: Omit<Analysis, "tree">;
}

const cache = new LRUCache<Earlier, Earlier>({
  max: 16,
  maxSize: 120_000,
  sizeCalculation: ({ files }) => files.length + 1,
});

/**
 * Pushes to a pull request share a base, and a merged head becomes one, so it has often been analysed already.
 * A change to tests, docs or tools mostly touches nothing that was read, and then the head is the same.
 */
export async function analyseChange(
  trees: { readonly head: Tree; readonly base: Tree },
  rulebook: Rulebook,
): Promise<{ head: Analysis; base: Analysis }> {
  const headKey = keyOf(trees.head, rulebook);
  const baseKey = keyOf(trees.base, rulebook);
  const baseFrom = ({ analysis }: Earlier) => ({ ...analysis, tree: trees.base });

  const known = [...cache.values()].find((earlier) => holdsFor(earlier, trees.base, baseKey));
  if (known) cache.get(known);
  // Such a head introduces nothing, so it needs none of the fixes that the cache drops.
  if (known && holdsFor(known, trees.head, headKey)) {
    return { head: { ...known.analysis, tree: trees.head }, base: baseFrom(known) };
  }

  const head = await analyse(trees.head, rulebook);
  const ofHead = store(head, headKey);
  if (known) return { head, base: baseFrom(known) };
  if (holdsFor(ofHead, trees.base, baseKey)) return { head, base: baseFrom(ofHead) };
  return { head, base: baseFrom(store(await analyse(trees.base, rulebook), baseKey)) };
}

function holdsFor({ key, files }: Earlier, tree: Tree, treeKey: string): boolean {
  if (key !== treeKey) return false;
  const changed = [...tree.files.values()].flatMap((file, index) => {
    const earlier = files[index];
    return earlier && earlier.version !== file.version ? [{ file, reading: earlier.reading }] : [];
  });
  // The first test loads no file.
  return (
    !changed.some(({ reading }) => reading.isWhole) && changed.every(({ file, reading }) => file.agreesWith(reading))
  );
}

function store({ tree, ...analysis }: Analysis, key: string): Earlier {
  // `proposeFix` would keep a whole scan alive.
  const candidates = analysis.candidates.map((candidate) => ({ ...candidate, proposeFix: undefined }));
  const files = [...tree.files.values()].map(({ version, reading }) => ({ version, reading }));
  const earlier = { key, files, analysis: { ...analysis, candidates } };
  cache.set(earlier, earlier);
  return earlier;
}

function keyOf({ files, otherPaths, submodules }: Tree, rulebook: Rulebook): string {
  const inputs = [rulebook.key, [...files.keys()], otherPaths.toSorted(), submodules.toSorted()];
  return createHash("sha256").update(JSON.stringify(inputs)).digest("hex");
}
