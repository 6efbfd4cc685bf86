import { existsSync, readdirSync, readFileSync, type Dirent } from "node:fs";
import { join } from "node:path";
import { isAnalysed, SourceFile, SYMLINK_REASON, THIRD_PARTY, Tree, UnreadableFile } from "../model/index.js";
import { decodeNames, locationOf } from "./file-names.js";
import { gitRecords } from "./git.js";
import { isSubmodule, listIndex, readEntries, type IndexEntry } from "./objects.js";
import type { Repository } from "./repository.js";
import { causeOf, SourceError } from "./source-error.js";

/**
 * The files below a folder as they are now. In a repository, ignored files and submodules are left out, and files
 * that a sparse checkout keeps off the disk are read from git.
 */
export function readFolder(folder: string, repository?: Repository, { untracked = true } = {}): Tree {
  const index = repository?.index ?? [];
  const leftOut = new Set(repository && (untracked ? ignoredPaths(folder) : untrackedPaths(folder)));
  // From the index, since a submodule that was never cloned is only an empty folder.
  const submodules = new Set(index.filter(isSubmodule).map(({ path }) => path));
  const offDisk = new Map(index.filter(isLeftOffDisk).map((entry) => [entry.path, entry]));
  const files: SourceFile[] = [];
  const otherPaths: string[] = [];

  const pending = [""];
  for (const prefix of pending) {
    const entries = listFolder(folder, prefix);
    if (repository && prefix !== "" && entries.has(".git")) {
      submodules.add(prefix.slice(0, -1));
      continue;
    }
    for (const [name, entry] of entries) {
      const path = prefix + name + (entry.isDirectory() ? "/" : "");
      offDisk.delete(path);
      if (name === ".git" || leftOut.has(path) || THIRD_PARTY.test(path)) continue;
      if (entry.isDirectory()) pending.push(path);
      else if (!isAnalysed(path)) otherPaths.push(path);
      else if (entry.isSymbolicLink()) files.push(SourceFile.unreadable(path, SYMLINK_REASON));
      else if (entry.isFile()) files.push(sourceFileAt(locationOf(folder, path), path));
    }
  }

  const fromGit = readEntries(
    folder,
    [...offDisk.values()].filter(({ path }) => isAnalysed(path)),
  );
  const otherPathsInGit = [...offDisk.keys()].filter((path) => !isAnalysed(path));
  return new Tree([...files, ...fromGit], [...otherPaths, ...otherPathsInGit], [...submodules]);
}

/** One file of the work tree, by its path from the top. */
export function readWorkTreeFile({ root }: Repository, path: string): SourceFile | undefined {
  const location = locationOf(root, path);
  if (existsSync(location)) return sourceFileAt(location, path);
  const entries = listIndex(root, [`:(literal)${path}`]).filter(isLeftOffDisk);
  return readEntries(root, entries).find((file) => file.path === path);
}

/** A file on disk, known to the analysis as `path`. */
export function sourceFileAt(location: string | Buffer, path: string): SourceFile {
  return new SourceFile(path, () => {
    try {
      return readFileSync(location);
    } catch (error) {
      throw new UnreadableFile(`can't be read: ${causeOf(error)}`);
    }
  });
}

function isLeftOffDisk(entry: IndexEntry): boolean {
  return entry.skipWorktree && !isSubmodule(entry) && !THIRD_PARTY.test(entry.path);
}

/** By name. */
function listFolder(folder: string, path: string): Map<string, Dirent<Buffer>> {
  try {
    const entries = readdirSync(locationOf(folder, path), { withFileTypes: true, encoding: "buffer" });
    return new Map(entries.map((entry) => [decodeNames(entry.name), entry]));
  } catch (error) {
    throw new SourceError(`can't read the folder ${join(folder, path)}: ${causeOf(error)}`);
  }
}

/** Untracked and ignored. A folder that is so throughout comes as one entry, ending in `/`. */
function ignoredPaths(folder: string): string[] {
  return gitRecords(folder, ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
}

/** Ignored or not, in the same form. */
function untrackedPaths(folder: string): string[] {
  return gitRecords(folder, ["ls-files", "-z", "--others", "--directory"]);
}
