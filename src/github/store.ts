import { LRUCache } from "lru-cache";
import PQueue from "p-queue";
import { isRateLimit, TooLarge, type Repository } from "./api.js";
import { downloadArchive, downloadBlob } from "./download.js";
import { readSnapshot, wantedFiles, type BlobEntry, type Blobs, type Snapshot } from "./snapshot.js";

const MB = 1024 * 1024;
const DEFAULT_CACHE_BYTES = 128 * MB;
/** What the cache's own bookkeeping costs for each blob. */
const ENTRY_BYTES = 256;
const CACHED_PATHS = 300_000;
/** The most that one commit's analysed files may hold. */
const MAX_COMMIT_BYTES = 384 * MB;
/** Above this many missing files, one archive is cheaper than a request for each. */
const ARCHIVE_THRESHOLD = 50;
/** No single change may spend most of an installation's hourly quota. */
const MAX_SINGLE_DOWNLOADS = 2000;
const PARALLEL_DOWNLOADS = 8;
const EMPTY_BLOB = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391";

/** Reads git objects from GitHub through bounded caches. Both are keyed by content, so neither can go stale. */
export class Store {
  /** Shared by all repositories: a blob is only ever asked for by a tree that holds it. */
  readonly #blobs: LRUCache<string, Buffer>;
  readonly #snapshots = new LRUCache<string, Snapshot, { repository: Repository; commit: string }>({
    maxSize: CACHED_PATHS,
    sizeCalculation: ({ files, otherPaths }) => files.length + otherPaths.length + 10,
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context }) => readSnapshot(context.repository, context.commit),
  });
  readonly #archivesUnderWay = new Map<string, Promise<void>>();

  constructor(cacheBytes = DEFAULT_CACHE_BYTES) {
    this.#blobs = new LRUCache({ maxSize: cacheBytes, sizeCalculation: (bytes) => bytes.length + ENTRY_BYTES });
  }

  get cachedBytes(): number {
    return this.#blobs.calculatedSize;
  }

  snapshot(repository: Repository, commit: string): Promise<Snapshot> {
    const { owner, repo } = repository.name;
    return this.#snapshots.forceFetch(`${owner}/${repo}@${commit}`, { context: { repository, commit } });
  }

  async blob(repository: Repository, entry: BlobEntry): Promise<Buffer> {
    try {
      const bytes = this.#blobs.get(entry.sha) ?? (await downloadBlob(repository, entry));
      this.#blobs.set(entry.sha, bytes);
      return bytes;
    } catch (error) {
      if (isRateLimit(error) || !(error instanceof Error)) throw error;
      throw new Error(`${entry.path} could not be downloaded: ${error.message}`, { cause: error });
    }
  }

  /** The content of all the `wantedFiles` of two commits, or an error: never a part. */
  async blobs(repository: Repository, base: Snapshot, head: Snapshot): Promise<Blobs> {
    const sides = [
      { commit: base.commit, wanted: wantedFiles(base, head) },
      { commit: head.commit, wanted: wantedFiles(head, base) },
    ];
    for (const { commit, wanted } of sides) {
      if (wanted.reduce((sum, { size }) => sum + size, 0) > MAX_COMMIT_BYTES)
        throw new TooLarge(`the source files of commit ${commit} hold more than ${MAX_COMMIT_BYTES / MB} MB`);
    }

    // Held apart from the cache, which may be smaller than this one change.
    const found = new Map<string, Buffer>();
    for (const { commit, wanted } of sides) {
      // Pull requests that arrive together share a base, so one archive serves them all.
      await this.#archivesUnderWay.get(commit)?.catch(() => undefined);
      const missing = this.#missing(wanted, found);
      if (missing.length > ARCHIVE_THRESHOLD) await this.#fromArchive(repository, commit, missing, found);
    }
    const everything = sides.flatMap(({ wanted }) => wanted);
    await this.#oneByOne(repository, this.#missing(everything, found), found);
    return found;
  }

  /** Moves what the cache has to `found`, and gives one entry for each other blob. */
  #missing(entries: readonly BlobEntry[], found: Map<string, Buffer>): BlobEntry[] {
    const missing = new Map<string, BlobEntry>();
    for (const entry of entries) {
      const bytes = entry.sha === EMPTY_BLOB ? Buffer.alloc(0) : (found.get(entry.sha) ?? this.#blobs.get(entry.sha));
      if (bytes) found.set(entry.sha, bytes);
      else missing.set(entry.sha, entry);
    }
    return [...missing.values()];
  }

  async #fromArchive(repository: Repository, commit: string, missing: BlobEntry[], found: Map<string, Buffer>) {
    const download = downloadArchive(repository, commit, missing, ({ sha }, bytes) => {
      found.set(sha, bytes);
      this.#blobs.set(sha, bytes);
    });
    this.#archivesUnderWay.set(commit, download);
    try {
      await download;
    } catch (error) {
      // Without the archive the files are fetched one by one, unless that would take too many requests.
      if (isRateLimit(error) || missing.length > MAX_SINGLE_DOWNLOADS / 4) throw error;
    } finally {
      this.#archivesUnderWay.delete(commit);
    }
  }

  async #oneByOne(repository: Repository, missing: BlobEntry[], found: Map<string, Buffer>) {
    if (missing.length > MAX_SINGLE_DOWNLOADS)
      throw new TooLarge(`more than ${MAX_SINGLE_DOWNLOADS} files are missing from GitHub's archive, or differ in it`);
    const downloads = new PQueue({ concurrency: PARALLEL_DOWNLOADS });
    try {
      await downloads.addAll(
        missing.map((entry) => async () => found.set(entry.sha, await this.blob(repository, entry))),
      );
    } finally {
      downloads.clear();
    }
  }
}
