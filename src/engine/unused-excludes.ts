import { THIRD_PARTY, type RejectedWaiver, type SourceFile, type Tree } from "../model/index.js";
import type { ConfigFiles } from "./config-edit.js";
import { lineOfSetting, loadValidConfig } from "./config.js";
import { globMatcher } from "./globs.js";

/** The entries of `exclude` that match no file. With a base, only those for which the change is the cause. */
export async function findUnusedExcludes(files: ConfigFiles, head: Tree, base?: Tree): Promise<RejectedWaiver[]> {
  if (!files.head) return [];
  const unused = await unmatchedGlobs(files.head, head);
  const unusedBefore = base && unused.size > 0 ? await unmatchedGlobs(files.base, base) : undefined;

  const rejected: RejectedWaiver[] = [];
  for (const [glob, index] of unused) {
    if (unusedBefore?.has(glob)) continue;
    const line = await lineOfSetting(files.head, ["exclude", index]);
    const why = `exclude has ${glob}, which matches no file. Globs start at the top of the repository.`;
    rejected.push({ path: files.head.path, line, why });
  }
  return rejected;
}

/** Each with its position in the list. */
async function unmatchedGlobs(file: SourceFile | undefined, tree: Tree): Promise<Map<string, number>> {
  const globs = (await loadValidConfig(file))?.exclude ?? [];
  const paths = [...tree.files.keys(), ...tree.otherPaths, ...tree.submodules];
  const unmatched = new Map<string, number>();
  for (const [index, glob] of globs.entries()) {
    // A tree on disk lists nothing below vendor/, so such a glob can't be tested.
    if (!THIRD_PARTY.test(`${glob}/`) && !paths.some(await globMatcher([glob]))) unmatched.set(glob, index);
  }
  return unmatched;
}
