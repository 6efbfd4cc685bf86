import { SourceFile, SYMLINK_REASON } from "../model/index.js";
import { git, gitAnswer, gitRecords } from "./git.js";

/** A file or a submodule, in a commit or in the index. */
export interface Entry {
  readonly path: string;
  readonly mode: string;
  readonly id: string;
}

export interface IndexEntry extends Entry {
  /** A sparse checkout leaves such a file off the disk, and git takes it for unchanged. */
  readonly skipWorktree: boolean;
  readonly assumeUnchanged: boolean;
}

const SYMLINK_MODE = "120000";
const SUBMODULE_MODE = "160000";

export function isSubmodule({ mode }: Entry): boolean {
  return mode === SUBMODULE_MODE;
}

/** The files of a commit below the folder, or only the given ones. */
export function listTree(folder: string, commit: string, paths: readonly string[] = []): Entry[] {
  return gitRecords(folder, ["ls-tree", "-r", "-z", commit, "--", ...paths]).map((record) => {
    const { fields, path } = splitRecord(record);
    const [mode = "", , id = ""] = fields;
    return { path, mode, id };
  });
}

/** The index's entries below the folder, or only the given ones. */
export function listIndex(folder: string, paths: readonly string[] = []): IndexEntry[] {
  return gitRecords(folder, ["ls-files", "-z", "-v", "--stage", "--", ...paths]).map((record) => {
    const { fields, path } = splitRecord(record);
    const [tag = "", mode = "", id = ""] = fields;
    return { path, mode, id, skipWorktree: tag.toUpperCase() === "S", assumeUnchanged: tag !== tag.toUpperCase() };
  });
}

function splitRecord(record: string): { fields: string[]; path: string } {
  const tab = record.indexOf("\t");
  return { fields: record.slice(0, tab).split(" "), path: record.slice(tab + 1) };
}

/** Reads the entries' content from git, all at once. */
export function readEntries(folder: string, entries: readonly Entry[]): SourceFile[] {
  if (entries.length === 0) return [];
  const blobs = readBlobs(folder, entries);
  return entries.map(({ path, mode, id }) => {
    if (mode === SYMLINK_MODE) return SourceFile.unreadable(path, SYMLINK_REASON);
    const bytes = blobs.get(id);
    return bytes ? SourceFile.of(path, bytes) : SourceFile.unreadable(path, "is missing from this clone");
  });
}

/** By id. A blob that the repository lacks is left out. */
function readBlobs(folder: string, entries: readonly Entry[]): Map<string, Buffer> {
  const ids = entries.map(({ id }) => `${id}\n`).join("");
  // In a partial clone, cat-file fetches missing blobs one at a time. pack-objects fetches them together.
  if (entries.length > 1 && isPartialClone(folder)) {
    git(folder, ["pack-objects", "--stdout", "--quiet", "--window=0", "--compression=0"], ids);
  }

  const output = git(folder, ["cat-file", "--batch"], ids);
  const blobs = new Map<string, Buffer>();
  for (let offset = 0; offset < output.length;) {
    const start = output.indexOf("\n", offset) + 1;
    const [id = "", , size] = output.toString("latin1", offset, start - 1).split(" ");
    if (size !== undefined) blobs.set(id, output.subarray(start, start + Number(size)));
    offset = size === undefined ? start : start + Number(size) + 1;
  }
  return blobs;
}

function isPartialClone(folder: string): boolean {
  return gitAnswer(folder, ["config", "--get-regexp", "^remote\\..*\\.promisor$"]) !== undefined;
}
