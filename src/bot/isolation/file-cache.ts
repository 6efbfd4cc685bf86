import { LRUCache } from "lru-cache";
import { type BlobEntry, type Blobs, type Snapshot, sourceFileOf, treesOf } from "../../github/snapshot.js";
import { MAX_FILE_BYTES, type SourceFile, type Tree } from "../../model/index.js";

/** What a file costs beside its bytes. */
const FILE_OVERHEAD_BYTES = 1024;

/** The files of one analysis. It holds on to those that were cached, so a change may be larger than the cache. */
export interface Checkout {
  readonly missing: readonly string[];
  trees(blobs: Blobs): { base: Tree; head: Tree };
}

/** Keeps `SourceFile` objects from one analysis to the next, and with them whatever `perFile` remembers. */
export class FileCache {
  readonly #files: LRUCache<string, SourceFile>;

  constructor(maxBytes: number) {
    this.#files = new LRUCache({ maxSize: maxBytes });
  }

  checkout(sides: { readonly base: Snapshot; readonly head: Snapshot }): Checkout {
    const held = new Map<string, SourceFile>();
    const missing = new Set<string>();
    for (const entry of [...sides.base.files, ...sides.head.files]) {
      const file = this.#files.get(fileKey(entry));
      if (file) held.set(fileKey(entry), file);
      else missing.add(entry.sha);
    }

    const open = (entry: BlobEntry, blobs: Blobs) => {
      const file = sourceFileOf(entry, blobs.get(entry.sha));
      // Whether a file this large has its bytes depends on the change, so the next one must not inherit it.
      if (entry.size <= MAX_FILE_BYTES)
        this.#files.set(fileKey(entry), file, { size: entry.size + FILE_OVERHEAD_BYTES });
      return file;
    };
    return {
      missing: [...missing],
      trees: (blobs) => treesOf(sides, (entry) => held.get(fileKey(entry)) ?? open(entry, blobs)),
    };
  }
}

function fileKey({ sha, path }: BlobEntry): string {
  return `${sha}:${path}`;
}
