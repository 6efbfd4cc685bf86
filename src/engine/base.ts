import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Tree } from "../model/index.js";
import { analyse, type Analysis } from "./analyse.js";
import type { Rulebook } from "./rulebook.js";

/** The entries hold no file, so the App's file cache alone bounds those. */
const cache = new LRUCache<string, Omit<Analysis, "tree">>({ max: 16 });

/**
 * The analysis of a change's base. Pushes to a pull request share one, and a merged head becomes one, so
 * it has often been made already. It is reused only if every file and the whole config are the same.
 */
export async function analyseBase(tree: Tree, head: Analysis, rulebook: Rulebook): Promise<Analysis> {
  store(cacheKey(head.tree, rulebook), head);
  const key = cacheKey(tree, rulebook);
  const cached = cache.get(key);
  if (cached) return { ...cached, tree };
  const base = await analyse(tree, rulebook);
  store(key, base);
  return base;
}

function store(key: string, { candidates, subjects, skipped, idleRules, mistakes }: Analysis): void {
  // A base is never fixed, and `proposeFix` would keep its whole scan alive.
  const withoutFixes = candidates.map((candidate) => ({ ...candidate, proposeFix: undefined }));
  cache.set(key, { candidates: withoutFixes, subjects, skipped, idleRules, mistakes });
}

function cacheKey({ files, otherPaths, submodules }: Tree, rulebook: Rulebook): string {
  const versions = [...files.values()].map(({ path, version }) => [path, version]);
  const inputs = [rulebook.key, versions, otherPaths.toSorted(), submodules.toSorted()];
  return createHash("sha256").update(JSON.stringify(inputs)).digest("hex");
}
