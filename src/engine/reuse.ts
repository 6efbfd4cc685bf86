// Keeps recent analyses, so that a later tree is analysed only as far as it differs from them in what was read.
import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { recordingInputsFor, startRecordingInputs, type Listing, type Reading, type Tree } from "../model/index.js";
import { analyse, type Analysis } from "./analyse.js";
import { differenceOf } from "./difference.js";
import type { Rulebook } from "./rulebook.js";
import { TaskResults, type Results } from "./task-results.js";

/** It holds no file, so the App's file cache alone bounds those. */
interface Earlier {
  /** The rulebook, and the paths of the files. */
  readonly key: string;
  /** In the order of the tree's files. */
  readonly files: readonly { readonly version: string; readonly reading: Reading }[];
  readonly listings: readonly Listing[];
  readonly analysis: Omit<Analysis, "tree">;
}

const analyses = new LRUCache<Earlier, Earlier>({
  max: 16,
  maxSize: 120_000,
  sizeCalculation: ({ files }) => files.length + 1,
});

/** With the key of their rulebook. They weigh more than a whole analysis, so fewer are kept. */
const taskResults = new LRUCache<Results, string>({ max: 4 });

interface Trees {
  readonly head: Tree;
  readonly base: Tree;
}

export interface AnalysedChange {
  readonly head: Analysis;
  readonly base: Analysis;
  /** What an analysis of the head may reuse after edits to these files. */
  readonly resultsAfter: (edited: readonly string[]) => TaskResults | undefined;
}

/** For a process that sees no further change. It records only what this one touches, and keeps nothing. */
export async function analyseOnlyChange(trees: Trees, rulebook: Rulebook): Promise<AnalysedChange> {
  const difference = differenceOf(trees.head, trees.base);
  const ofHead = new TaskResults([]);
  const head = await recordingInputsFor(difference, () => analyse(trees.head, rulebook, ofHead));
  const resultsAfter = (edited: readonly string[]) =>
    edited.every((path) => difference.touchesFile(path)) ? new TaskResults([ofHead.all]) : undefined;

  const whole = earlierOf(head, keyOf(trees.head, rulebook));
  const base = holdsFor(whole, trees.base, keyOf(trees.base, rulebook))
    ? { ...whole.analysis, tree: trees.base }
    : await analyse(trees.base, rulebook, resultsAfter([]));
  return { head, base, resultsAfter };
}

export async function analyseChange(trees: Trees, rulebook: Rulebook): Promise<AnalysedChange> {
  startRecordingInputs();
  return { ...(await analyseWithRecent(trees, rulebook)), resultsAfter: () => newTaskResults(rulebook) };
}

/**
 * Pushes to a pull request share a base, and a merged head becomes one, so it has often been analysed already.
 * A change to tests, docs or tools mostly touches nothing that was read, and then the head is the same.
 */
async function analyseWithRecent(trees: Trees, rulebook: Rulebook): Promise<{ head: Analysis; base: Analysis }> {
  const headKey = keyOf(trees.head, rulebook);
  const baseKey = keyOf(trees.base, rulebook);
  const baseFrom = ({ analysis }: Earlier) => ({ ...analysis, tree: trees.base });

  const known = [...analyses.values()].find((earlier) => holdsFor(earlier, trees.base, baseKey));
  if (known) analyses.get(known);
  // Such a head introduces nothing, so it needs none of the fixes that the cache drops.
  if (known && holdsFor(known, trees.head, headKey)) {
    return { head: { ...known.analysis, tree: trees.head }, base: baseFrom(known) };
  }

  const head = await analyseWithReuse(trees.head, rulebook);
  const ofHead = store(head, headKey);
  if (known) return { head, base: baseFrom(known) };
  if (holdsFor(ofHead, trees.base, baseKey)) return { head, base: baseFrom(ofHead) };
  return { head, base: baseFrom(store(await analyseWithReuse(trees.base, rulebook), baseKey)) };
}

/** For an analysis that may use what recent ones found. */
function newTaskResults(rulebook: Rulebook): TaskResults {
  return new TaskResults([...taskResults.keys()].filter((results) => taskResults.peek(results) === rulebook.key));
}

async function analyseWithReuse(tree: Tree, rulebook: Rulebook): Promise<Analysis> {
  const results = newTaskResults(rulebook);
  const analysis = await analyse(tree, rulebook, results);
  taskResults.set(results.all, rulebook.key);
  return analysis;
}

function holdsFor({ key, files, listings }: Earlier, tree: Tree, treeKey: string): boolean {
  if (key !== treeKey) return false;
  const changed = [...tree.files.values()].flatMap((file, index) => {
    const earlier = files[index];
    return earlier && earlier.version !== file.version ? [{ file, reading: earlier.reading }] : [];
  });
  // The first two tests load no file.
  return (
    !changed.some(({ reading }) => reading.isWhole) &&
    listings.every((listing) => listing.holdsIn({ tree })) &&
    changed.every(({ file, reading }) => file.agreesWith(reading))
  );
}

function store(analysis: Analysis, key: string): Earlier {
  const earlier = earlierOf(analysis, key);
  analyses.set(earlier, earlier);
  return earlier;
}

function earlierOf({ tree, ...analysis }: Analysis, key: string): Earlier {
  // `proposeFix` would keep a whole scan alive.
  const candidates = analysis.candidates.map((candidate) => ({ ...candidate, proposeFix: undefined }));
  const files = [...tree.files.values()].map(({ version, reading }) => ({ version, reading }));
  return { key, files, listings: [...tree.listings.values()], analysis: { ...analysis, candidates } };
}

function keyOf({ files, submodules }: Tree, rulebook: Rulebook): string {
  const inputs = [rulebook.key, [...files.keys()], submodules.toSorted()];
  return createHash("sha256").update(JSON.stringify(inputs)).digest("hex");
}
