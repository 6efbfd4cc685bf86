import { isAnalysed, SourceFile, SYMLINK_REASON, Tree } from "../model/index.js";
import { gitAnswer, gitRecords, listTree, readBlobs, SUBMODULE_MODE, SYMLINK_MODE } from "./git.js";
import type { Repository, TreeEntry } from "./git.js";
import { SourceError } from "./source-error.js";

export interface Base {
  /** The merge-base. It shares the head's `SourceFile` for every file that is unchanged. */
  readonly tree: Tree;
  readonly renames: ReadonlyMap<string, string>;
  /** Reads one file by its path from the top of the repository, at the merge-base or at the ref itself. */
  fileAt(commit: "merge-base" | "tip", path: string): SourceFile | undefined;
}

const SHALLOW_CURE =
  "This is a shallow clone: run `git fetch --unshallow`, or set `fetch-depth: 0` on actions/checkout.";

/** What the work tree is compared with: the last commit that HEAD and the ref share. */
export function mergeBaseOf({ folder, root }: Repository, ref: string, head: Tree): Base {
  const tip = gitAnswer(folder, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`]);
  if (tip === undefined) throw historyError(folder, `--base ${ref} names no commit in ${root}.`, "Fetch it first.");
  const mergeBase = gitAnswer(folder, ["merge-base", tip, "HEAD"]);
  if (mergeBase === undefined) throw historyError(folder, `HEAD and ${ref} have no commit in common.`, "");

  const { changed, renames } = diffWithWorkTree(folder, mergeBase);
  const entries = listTree(folder, mergeBase);
  const blobs = entries.filter(({ mode }) => mode !== SUBMODULE_MODE);
  const analysed = blobs.filter(({ path }) => isAnalysed(path));
  const shared = ({ path }: TreeEntry) => (changed.has(path) ? undefined : head.files.get(path));
  const ownFiles = sourceFiles(
    folder,
    analysed.filter((entry) => !shared(entry)),
  );

  return {
    tree: new Tree(
      [...analysed.flatMap((entry) => shared(entry) ?? []), ...ownFiles],
      blobs.map(({ path }) => path).filter((path) => !isAnalysed(path)),
      entries.filter(({ mode }) => mode === SUBMODULE_MODE).map(({ path }) => path),
    ),
    renames,
    fileAt(commit, path) {
      const found = listTree(root, commit === "tip" ? tip : mergeBase, [`:(literal)${path}`]);
      return sourceFiles(root, found).find((file) => file.path === path);
    },
  };
}

function historyError(folder: string, problem: string, otherCure: string): SourceError {
  const isShallow = gitAnswer(folder, ["rev-parse", "--is-shallow-repository"]) === "true";
  return new SourceError(`${problem} ${isShallow ? SHALLOW_CURE : otherCure}`.trim());
}

function diffWithWorkTree(folder: string, commit: string): { changed: Set<string>; renames: Map<string, string> } {
  const options = ["-z", "--name-status", "--find-renames", "--relative", "--no-ext-diff", "--ignore-submodules"];
  const records = gitRecords(folder, ["diff", ...options, commit, "--"]).reverse();
  const changed = new Set<string>();
  const renames = new Map<string, string>();
  for (let status = records.pop(); status !== undefined; status = records.pop()) {
    const path = records.pop() ?? "";
    changed.add(path);
    if (status.startsWith("R")) renames.set(path, records.pop() ?? "");
  }
  return { changed, renames };
}

function sourceFiles(folder: string, entries: readonly TreeEntry[]): SourceFile[] {
  const ids = entries.map(({ id }) => id);
  const blobs = ids.length === 0 ? undefined : readBlobs(folder, ids);
  return entries.map(({ path, mode, id }) => {
    if (mode === SYMLINK_MODE) return SourceFile.unreadable(path, SYMLINK_REASON);
    const bytes = blobs?.get(id);
    return bytes ? SourceFile.of(path, bytes) : SourceFile.unreadable(path, "is missing from this clone");
  });
}
