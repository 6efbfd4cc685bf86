import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { decodeNames } from "./file-names.js";
import { gitAnswer, tryGit } from "./git.js";
import { listIndex, type IndexEntry } from "./objects.js";
import { SourceError } from "./source-error.js";

/** A folder inside a git work tree. */
export interface Repository {
  readonly folder: string;
  /** The work tree's top. */
  readonly root: string;
  /** The way from the top to the folder: empty, or ending in `/`. */
  readonly prefix: string;
  /** The index's entries below the folder. */
  readonly index: readonly IndexEntry[];
  /** During a merge, the commits that are being merged into HEAD. */
  readonly mergeHeads: readonly string[];
}

export interface NoRepository {
  readonly whyNot: string;
  /** There is a repository, but git is missing or won't read it. */
  readonly isUnreadable: boolean;
}

/** The repository that a folder is part of, or else why it is part of none. */
export function findRepository(folder: string): Repository | NoRepository {
  if (isGitDirectory(folder)) {
    throw new SourceError(`${folder} is a bare git repository, with no files to check. Clone it, or add a worktree.`);
  }

  const query = ["--is-inside-work-tree", "--show-cdup", "--show-prefix", "--git-path", "MERGE_HEAD"];
  const { output, failure } = tryGit(folder, ["rev-parse", ...query]);
  if (failure !== undefined) {
    return {
      whyNot: failure,
      isUnreadable: !failure.startsWith("not a git repository (or any") && hasGitAbove(folder),
    };
  }
  const [isInWorkTree, wayUp = "", prefix = "", mergeHeadFile = ""] = decodeNames(output).split("\n");
  if (isInWorkTree !== "true")
    throw new SourceError(`${folder} is in no work tree: git takes its repository for bare.`);

  // `join` would resolve `..` by name, which is wrong below a symbolic link.
  const root = wayUp === "" ? folder : `${folder}/${wayUp.slice(0, -1)}`;
  // An ignored folder, such as a download under a home that is itself a repository, stands alone.
  if (prefix !== "" && tryGit(folder, ["check-ignore", "--quiet", "."]).failure === undefined) {
    return { whyNot: `the repository at ${resolve(root)} ignores it`, isUnreadable: false };
  }
  const mergeHeads = linesOf(isAbsolute(mergeHeadFile) ? mergeHeadFile : `${folder}/${mergeHeadFile}`);
  return { folder, root, prefix, index: listIndex(folder), mergeHeads };
}

/** The name that a policy knows a folder by: its repository's at the remote `origin`, or else its top folder's. */
export function repositoryNameOf(folder: string, repository: Repository | undefined): string {
  const url = repository && gitAnswer(folder, ["config", "--get", "remote.origin.url"]);
  const name = /([\w.-]+?)(\/?\.git)?\/*$/.exec(url ?? "")?.[1];
  return name ?? basename(realpathSync.native(repository?.root ?? folder));
}

/** git's own test. It is made here too, since git may be missing or refuse the folder. */
function isGitDirectory(folder: string): boolean {
  return ["HEAD", "objects", "refs"].every((name) => existsSync(join(folder, name)));
}

function hasGitAbove(folder: string): boolean {
  for (let current = resolve(folder); ; current = dirname(current)) {
    if (existsSync(join(current, ".git"))) return true;
    if (current === dirname(current)) return false;
  }
}

function linesOf(file: string): string[] {
  return existsSync(file) ? readFileSync(file, "utf8").trim().split("\n") : [];
}
