import { folderOf, resolvePath, type Tree } from "../../model/index.js";
import { HOLE, isKnown, ROOT } from "./unknown.js";

/** How a script would spell the absolute path of a file or folder of the repository. */
export function rooted(path: string): string {
  return path === "" ? ROOT : `${ROOT}/${path}`;
}

/** The paths in the tree that a word may name, given the folders that the command may run in. */
export function treePaths(word: string, folders: readonly string[]): string[] {
  const isAbsolute = word.startsWith(ROOT);
  const bases = isAbsolute ? [""] : folders;
  const relative = isAbsolute ? `.${word.slice(ROOT.length)}` : word;
  if (!isKnown(relative)) return [];
  return [...new Set(bases.flatMap((base) => resolvePath(base, relative) ?? []))];
}

/** The paths that a word such as `$TOP/hack/lib.sh` may name, if what it starts with is one of these folders. */
export function guessedPaths(word: string, folders: readonly string[]): string[] {
  const [, relative] = new RegExp(`^${HOLE}/(.*)`).exec(word) ?? [];
  return relative === undefined ? [] : treePaths(relative, folders);
}

/** The files that a path names, with one `*` allowed in its last part. */
export function filesMatching(tree: Tree, pattern: string): string[] {
  const [before = "", after] = pattern.split("*");
  if (after === undefined) return tree.files.has(pattern) ? [pattern] : [];
  return tree.list(folderOf(pattern)).filter((path) => path.startsWith(before) && path.endsWith(after));
}
