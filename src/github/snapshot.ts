import { isAnalysed, MAX_FILE_BYTES, remember, SourceFile, SYMLINK_REASON, Tree } from "../model/index.js";
import { TooLarge, parsedJson, type Repository } from "./api.js";

/** A few git objects can describe billions of paths, so the walk has to end somewhere. */
const MAX_PATHS = 500_000;
const MAX_TREE_REQUESTS = 500;
const LINK_MODE = "120000";

export interface BlobEntry {
  readonly path: string;
  /** Git's id of the content. */
  readonly sha: string;
  readonly size: number;
}

/** What a commit holds, without the content. Plain data, so it can cross to a child process. */
export interface Snapshot {
  readonly commit: string;
  /** The regular files that pass `isAnalysed`. */
  readonly files: readonly BlobEntry[];
  /** The symbolic links that pass `isAnalysed`. */
  readonly links: readonly BlobEntry[];
  readonly otherPaths: readonly string[];
  /** The OWNERS files among `otherPaths`, which only the approval workflow reads. */
  readonly vendoredOwners: readonly BlobEntry[];
  readonly submodules: readonly string[];
}

/** File contents by blob id. */
export type Blobs = ReadonlyMap<string, Uint8Array>;

export async function readSnapshot(repository: Repository, commit: string): Promise<Snapshot> {
  const files: BlobEntry[] = [];
  const links: BlobEntry[] = [];
  const otherPaths: string[] = [];
  const vendoredOwners: BlobEntry[] = [];
  const submodules: string[] = [];
  for (const { path, type, mode, sha, size = 0 } of await listEntries(repository, commit)) {
    if (type === "tree") continue;
    if (type === "commit") submodules.push(path);
    else if (isAnalysed(path)) (mode === LINK_MODE ? links : files).push({ path, sha, size });
    else {
      otherPaths.push(path);
      if (path.endsWith("/OWNERS") && mode !== LINK_MODE) vendoredOwners.push({ path, sha, size });
    }
  }
  return { commit, files, links, otherPaths, vendoredOwners, submodules };
}

/** The files to download to compare two commits. One that is too large to parse matters only if the change touches it. */
export function wantedFiles(side: Snapshot, other: Snapshot): BlobEntry[] {
  const large = new Map(other.files.filter(isLarge).map(({ path, sha }) => [path, sha]));
  return side.files.filter((entry) => large.get(entry.path) !== entry.sha);
}

/** How much memory the two sides' `wantedFiles` take together. */
export function wantedBytes({ base, head }: { readonly base: Snapshot; readonly head: Snapshot }): number {
  const sizes = new Map([...wantedFiles(base, head), ...wantedFiles(head, base)].map(({ sha, size }) => [sha, size]));
  return [...sizes.values()].reduce((sum, size) => sum + size, 0);
}

/**
 * Makes model trees of the two sides of a change. What it leaves alone is one object in both, as `review` needs.
 * @param open Called once for each version of each regular file.
 */
export function treesOf(
  sides: { readonly base: Snapshot; readonly head: Snapshot },
  open: (entry: BlobEntry) => SourceFile,
): { base: Tree; head: Tree } {
  const file = shared(open);
  const link = shared(({ path }) => SourceFile.unreadable(path, SYMLINK_REASON));
  const treeOf = ({ files, links, otherPaths, submodules }: Snapshot) =>
    new Tree([...files.map(file), ...links.map(link)], otherPaths, submodules);
  return { base: treeOf(sides.base), head: treeOf(sides.head) };
}

/** @param bytes Absent only for a file that `wantedFiles` leaves out. Any other gap must not pass for an empty file. */
export function sourceFileOf(entry: BlobEntry, bytes: Uint8Array | undefined): SourceFile {
  if (bytes) return SourceFile.of(entry.path, Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength));
  if (!isLarge(entry)) throw new Error(`${entry.path} was not downloaded`);
  return SourceFile.unreadable(entry.path, `is larger than the limit of ${MAX_FILE_BYTES / 1024 / 1024} MB`);
}

function shared(open: (entry: BlobEntry) => SourceFile): (entry: BlobEntry) => SourceFile {
  const opened = new Map<string, SourceFile>();
  return (entry) => remember(opened, `${entry.sha}:${entry.path}`, () => open(entry));
}

function isLarge(entry: BlobEntry): boolean {
  return entry.size > MAX_FILE_BYTES;
}

/** GitHub truncates a long recursive listing. Such a folder is listed flat, and its subfolders one by one. */
async function listEntries({ api, name }: Repository, commit: string) {
  let requests = 0;
  async function request(sha: string, recursive: boolean) {
    if (++requests > MAX_TREE_REQUESTS) throw new TooLarge(`commit ${commit} has too many folders to list`);
    return parsedJson(
      (await api.rest.git.getTree({ ...name, tree_sha: sha, ...(recursive && { recursive: "1" }) })).data,
    );
  }

  const entries = [];
  const folders = [{ prefix: "", sha: commit }];
  for (let folder; (folder = folders.pop());) {
    const deep = await request(folder.sha, true);
    const listing = deep.truncated ? await request(folder.sha, false) : deep;
    if (listing.truncated) throw new TooLarge(`the folder /${folder.prefix} has more files than GitHub lists`);
    for (const entry of listing.tree) {
      const path = folder.prefix + entry.path;
      entries.push({ ...entry, path });
      if (deep.truncated && entry.type === "tree") folders.push({ prefix: `${path}/`, sha: entry.sha });
    }
    if (entries.length > MAX_PATHS) throw new TooLarge(`commit ${commit} has more than ${MAX_PATHS} files`);
  }
  return entries;
}
