import { isAnalysed, Tree, type SourceFile } from "../model/index.js";
import { gitAnswer, gitRecords } from "./git.js";
import { isSubmodule, listTree, readEntries, type Entry } from "./objects.js";
import type { Repository } from "./repository.js";
import { SourceError } from "./source-error.js";

/** What the work tree is compared with. */
export interface BaseCommits {
  /** The commit that the ref names. */
  readonly tip: string;
  readonly mergeBase: string;
  /** Further commits whose findings are not the change's own. */
  readonly others: readonly string[];
}

export interface Base {
  /** It shares the head's `SourceFile` for every file that is unchanged. */
  readonly tree: Tree;
  readonly renames: ReadonlyMap<string, string>;
}

const SHALLOW_CURE =
  "This is a shallow clone: run `git fetch --unshallow`, or set `fetch-depth: 0` on actions/checkout.";

/** Undefined for HEAD before the first commit, when everything is new. */
export function findBaseCommits({ folder, mergeHeads }: Repository, ref: string): BaseCommits | undefined {
  const isHead = ref === "HEAD" || ref === "@";
  const tip = gitAnswer(folder, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`]);
  if (tip === undefined && isHead) return undefined;
  if (tip === undefined) throw historyError(folder, `--base ${ref} names no commit in ${folder}.`, "Fetch it first.");

  // During a merge, the work tree descends from the merged commits too. Given several, git takes their merge.
  const mergeBase = gitAnswer(folder, ["merge-base", tip, "HEAD", ...mergeHeads]);
  if (mergeBase === undefined) throw historyError(folder, `HEAD and ${ref} have no commit in common.`, "");

  // `--base HEAD` asks what the next commit adds, which for a merge is what no parent has. The name decides and not
  // the commit: a CI job that merges a branch into main, and compares with main, wants to see what the branch brings.
  return { tip, mergeBase, others: isHead ? mergeHeads : [] };
}

export function readBase({ folder, index }: Repository, commit: string, head: Tree): Base {
  const { changed, renames } = diffWithWorkTree(folder, commit);
  const entries = listTree(folder, commit);
  const blobs = entries.filter((entry) => !isSubmodule(entry));
  const analysed = blobs.filter(({ path }) => isAnalysed(path));

  // git does not look at these on disk, so its diff may miss an edit. Their bytes decide.
  const unwatched = new Set(
    index.filter((entry) => entry.assumeUnchanged || entry.skipWorktree).map(({ path }) => path),
  );
  const unchangedFile = ({ path }: Entry) =>
    changed.has(path) || unwatched.has(path) ? undefined : head.files.get(path);
  const ownFiles = readEntries(
    folder,
    analysed.filter((entry) => !unchangedFile(entry)),
  );
  const files = [
    ...analysed.flatMap((entry) => unchangedFile(entry) ?? []),
    ...ownFiles.map((file) => (unwatched.has(file.path) ? (sameIn(head, file) ?? file) : file)),
  ];

  const otherPaths = blobs.map(({ path }) => path).filter((path) => !isAnalysed(path));
  const submodules = entries.filter(isSubmodule).map(({ path }) => path);
  return { tree: new Tree(files, otherPaths, submodules), renames };
}

/** One file of a commit, by its path from the top of the repository. */
export function readCommittedFile({ root }: Repository, commit: string, path: string): SourceFile | undefined {
  const entries = listTree(root, commit, [`:(literal)${path}`]);
  return readEntries(root, entries).find((file) => file.path === path);
}

function sameIn(head: Tree, file: SourceFile): SourceFile | undefined {
  const current = head.files.get(file.path);
  return current?.bytes.equals(file.bytes) ? current : undefined;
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
