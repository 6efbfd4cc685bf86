import { CONFIG_PATHS, POLICY_PATH, SourceFile, SYMLINK_REASON } from "../model/index.js";
import { list, statusOf, parsedJson, type Repository } from "./api.js";
import { findMergeBase } from "./history.js";
import { holdsPolicy } from "./policy.js";
import type { Snapshot } from "./snapshot.js";
import type { Store } from "./store.js";

/** A comparison lists no more files than this. */
const COMPARED_FILES = 300;
/** A pull request's own list goes on to this many. */
const MAX_LISTED_FILES = 3000;
/** Well past what the config's parser takes, so not worth a download. */
const MAX_CONFIG_BYTES = 1024 * 1024;

export interface ChangeRequest {
  /** The tip of the base branch, whose config applies to the change. */
  readonly tip: string;
  /** What the head is compared with, if not the tip: the entry before it in a merge queue. */
  readonly base?: string;
  readonly head: string;
  readonly pullNumber?: number;
}

export interface ChangedFile {
  readonly path: string;
  /** Where it was, if it was renamed. */
  readonly formerPath?: string;
  readonly isRemoved: boolean;
  /** GitHub leaves it out for a large or binary file. */
  readonly patch?: string;
}

export interface RemoteChange {
  /** The merge-base. */
  readonly base: Snapshot;
  readonly head: Snapshot;
  /** As GitHub lists them, so perhaps not all. Good for placing comments; the snapshots tell what changed. */
  readonly files: readonly ChangedFile[];
  /** Whether `files` is known to be complete. */
  readonly listsAll: boolean;
  /** From old path to new. */
  readonly renames: ReadonlyMap<string, string>;
  /** What `configForChange` takes. */
  readonly configFiles: { base: SourceFile | undefined; head: SourceFile | undefined; changed: boolean };
  /** What the change does to its owner's policy, which only the `.github` repository holds. */
  readonly policyEdit: { head: SourceFile | undefined; changed: boolean };
}

/** A pull request's `base.sha` is neither the merge-base nor reliably the tip, so ask for the branch itself. */
export async function readTip({ api, name }: Repository, branch: string): Promise<string> {
  return parsedJson((await api.rest.git.getRef({ ...name, ref: `heads/${branch}` })).data).object.sha;
}

/** Everything about a change but the content of its source files. */
export async function readChange(repository: Repository, store: Store, request: ChangeRequest): Promise<RemoteChange> {
  const { mergeBase, files, listsAll } = await compare(repository, request);
  const [base, head] = await Promise.all([
    store.snapshot(repository, mergeBase),
    store.snapshot(repository, request.head),
  ]);
  const configFiles = {
    base: await readConfigFile(repository, store, request.tip),
    ...(await readEdit(repository, store, [base, head], CONFIG_PATHS)),
  };
  const policyEdit = await readEdit(repository, store, [base, head], holdsPolicy(repository.name) ? [POLICY_PATH] : []);
  return { base, head, files, listsAll, renames: renamesOf(base, head, files), configFiles, policyEdit };
}

async function compare(repository: Repository, { tip, base = tip, head, pullNumber }: ChangeRequest) {
  const { api, name } = repository;
  const comparison = await readComparison(repository, base, head);
  const compared = comparison?.files ?? [];
  const isComplete = comparison !== undefined && compared.length < COMPARED_FILES;
  const listed =
    !isComplete && pullNumber !== undefined
      ? await list((page) => api.rest.pulls.listFiles({ ...name, pull_number: pullNumber, ...page })).catch(
          unlessTooLong,
        )
      : undefined;
  const files = listed ?? compared;

  return {
    mergeBase: comparison?.merge_base_commit.sha ?? (await findMergeBase(repository, base, head)),
    listsAll: listed ? listed.length < MAX_LISTED_FILES : isComplete,
    files: files.map(({ filename, previous_filename, status, patch }): ChangedFile => ({
      path: filename,
      formerPath: status === "renamed" ? previous_filename : undefined,
      isRemoved: status === "removed",
      patch,
    })),
  };
}

/** Undefined if GitHub can't produce it. */
async function readComparison({ api, name }: Repository, base: string, head: string) {
  async function request() {
    const basehead = `${base}...${head}`;
    return parsedJson((await api.rest.repos.compareCommitsWithBasehead({ ...name, basehead, per_page: 1 })).data);
  }
  // A comparison that takes too long may also end in a plain server error. Two in a row are taken for that.
  const isServerError = (error: unknown) => [500, 502, 504].includes(statusOf(error) ?? 0);
  return request()
    .catch(unlessTooLong)
    .catch((error: unknown) => {
      if (!isServerError(error)) throw error;
      return request().catch((again: unknown) => (isServerError(again) ? undefined : unlessTooLong(again)));
    });
}

/** GitHub gives up on a diff that takes it too long to make. A verdict needs only the trees. */
function unlessTooLong(error: unknown): undefined {
  const isTooLong = statusOf(error) === 422 || (error instanceof Error && /taking too long/i.test(error.message));
  if (!isTooLong) throw error;
}

/** GitHub's renames, and beyond the end of its list, files that moved with the same content. */
function renamesOf(base: Snapshot, head: Snapshot, files: readonly ChangedFile[]): Map<string, string> {
  const renames = new Map(files.flatMap(({ path, formerPath }) => (formerPath ? [[formerPath, path] as const] : [])));
  const onlyIn = (side: Snapshot, other: Snapshot, known: Iterable<string>) => {
    const taken = new Set([...other.files.map(({ path }) => path), ...known]);
    return side.files.filter(({ path }) => !taken.has(path));
  };
  const arrivals = new Map<string, string[]>();
  for (const { sha, path } of onlyIn(head, base, renames.values())) {
    const paths = arrivals.get(sha) ?? [];
    arrivals.set(sha, paths);
    paths.push(path);
  }
  for (const { sha, path } of onlyIn(base, head, renames.keys()).reverse()) {
    const arrival = arrivals.get(sha)?.pop();
    if (arrival !== undefined) renames.set(path, arrival);
  }
  return renames;
}

function findEntry({ files, links }: Snapshot, paths: readonly string[]) {
  const entries = [...files, ...links];
  return paths.flatMap((path) => entries.find((entry) => entry.path === path) ?? [])[0];
}

/** The head's version of the first of these files that exists, if the change edits it. */
async function readEdit(
  repository: Repository,
  store: Store,
  [base, head]: [Snapshot, Snapshot],
  paths: readonly string[],
) {
  const before = findEntry(base, paths);
  const after = findEntry(head, paths);
  const changed = before?.sha !== after?.sha || before?.path !== after?.path;
  return { changed, head: changed ? await readFirst(repository, store, head, paths) : undefined };
}

export async function readConfigFile(
  repository: Repository,
  store: Store,
  commit: string,
): Promise<SourceFile | undefined> {
  return readFirst(repository, store, await store.snapshot(repository, commit), CONFIG_PATHS);
}

async function readFirst(repository: Repository, store: Store, snapshot: Snapshot, paths: readonly string[]) {
  const entry = findEntry(snapshot, paths);
  if (!entry) return undefined;
  if (snapshot.links.includes(entry)) return SourceFile.unreadable(entry.path, SYMLINK_REASON);
  if (entry.size > MAX_CONFIG_BYTES) return SourceFile.unreadable(entry.path, "is too large to be a config");
  return SourceFile.of(entry.path, await store.blob(repository, entry));
}
