import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { diffLines, formatPatch, OMIT_HEADERS, structuredPatch } from "diff";
import { Header } from "tar";

/** Paths to write, or with `null` to delete. */
export type Changes = Record<string, string | Buffer | { link: string } | { submodule: string } | null>;

interface Entry {
  readonly mode: string;
  readonly sha: string;
}

export interface Commit {
  readonly sha: string;
  readonly parents: readonly string[];
  readonly files: ReadonlyMap<string, Entry>;
}

const SUBMODULE = "160000";

/** Just enough of git, in memory. Blob ids are real; commit and tree ids are only unique. */
export class Git {
  readonly refs = new Map<string, string>();
  readonly commits = new Map<string, Commit>();
  readonly blobs = new Map<string, Buffer>();
  readonly #folders = new Map<string, { commit: string; prefix: string }>();

  commit(parents: string[], changes: Changes): string {
    const files = new Map(this.commits.get(parents[0])?.files);
    for (const [path, content] of Object.entries(changes)) {
      if (content === null) files.delete(path);
      else files.set(path, this.#store(content));
    }
    const sha = sha1(`commit ${this.commits.size}`);
    this.commits.set(sha, { sha, parents, files });
    return sha;
  }

  /** Merges by whole files: the head's version wins wherever it changed one. */
  merge(base: string, head: string): string {
    const changed = this.diff(this.mergeBase(base, head), head);
    const removed = changed.flatMap((file) => (file.previous_filename ? [[file.previous_filename, null]] : []));
    const written = changed.map(({ filename }) => [filename, this.read(head, filename) ?? null]);
    return this.commit([base, head], Object.fromEntries([...removed, ...written]));
  }

  read(commit: string, path: string): Buffer | undefined {
    return this.blobs.get(this.commits.get(commit).files.get(path)?.sha);
  }

  mergeBase(a: string, b: string): string | undefined {
    const ofA = this.history(a);
    const ofB = this.history(b);
    return [...this.commits.keys()].findLast((sha) => ofA.has(sha) && ofB.has(sha));
  }

  history(sha: string): Set<string> {
    const found = new Set([sha]);
    for (const next of found) for (const parent of this.commits.get(next).parents) found.add(parent);
    return found;
  }

  /** The entries under a commit or a folder's id, as GitHub lists a tree. */
  tree(id: string, recursive: boolean) {
    const { commit, prefix } = this.#folders.get(id) ?? { commit: id, prefix: "" };
    const entries = new Map();
    for (const [fullPath, { mode, sha }] of this.commits.get(commit).files) {
      if (!fullPath.startsWith(prefix)) continue;
      const path = fullPath.slice(prefix.length);
      for (const { index } of path.matchAll(/\//g)) {
        const folder = path.slice(0, index);
        const folderId = sha1(`${commit}:${prefix}${folder}`);
        this.#folders.set(folderId, { commit, prefix: `${prefix}${folder}/` });
        entries.set(folder, { path: folder, mode: "040000", type: "tree", sha: folderId });
      }
      entries.set(path, {
        path,
        mode,
        sha,
        type: mode === SUBMODULE ? "commit" : "blob",
        size: this.blobs.get(sha)?.length,
      });
    }
    return [...entries.values()].filter(({ path }) => recursive || !path.includes("/"));
  }

  /** The changed files, as GitHub lists them. */
  diff(from: string, to: string) {
    const before = this.commits.get(from).files;
    const after = this.commits.get(to).files;
    const text = (commit: string, path: string) => this.read(commit, path)?.toString() ?? "";
    const removed = new Set([...before.keys()].filter((path) => !after.has(path)));
    const files = [];
    for (const [filename, { sha }] of after) {
      if (before.get(filename)?.sha === sha) continue;
      const isNew = !before.has(filename);
      const former = isNew ? [...removed].find((path) => areAlike(text(from, path), text(to, filename))) : undefined;
      removed.delete(former);
      const status = former ? "renamed" : isNew ? "added" : "modified";
      const patch = patchOf(text(from, former ?? filename), text(to, filename));
      files.push({ filename, status, previous_filename: former, patch });
    }
    for (const filename of removed)
      files.push({ filename, status: "removed", patch: patchOf(text(from, filename), "") });
    return files.sort((a, b) => (a.filename < b.filename ? -1 : 1));
  }

  /** A gzipped tar. Like `git archive`, it obeys `PREFIX export-ignore` and `PREFIX eol=crlf` in .gitattributes. */
  archive(commit: string): Buffer {
    const attributes = (this.read(commit, ".gitattributes")?.toString() ?? "")
      .split("\n")
      .map((line) => line.split(" "));
    const has = (path: string, name: string) =>
      attributes.some(([prefix, set]) => set === name && path.startsWith(prefix));
    const blocks = [...this.commits.get(commit).files].flatMap(([path, { sha }]) => {
      const stored = this.blobs.get(sha);
      if (!stored || has(path, "export-ignore")) return [];
      const bytes = has(path, "eol=crlf") ? Buffer.from(stored.toString().replaceAll("\n", "\r\n")) : stored;
      const header = new Header({
        path: `repo-${commit.slice(0, 7)}/${path}`,
        size: bytes.length,
        type: "File",
        mode: 0o644,
      });
      header.encode();
      return [header.block, bytes, Buffer.alloc(-bytes.length & 511)];
    });
    return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
  }

  #store(content: Changes[string]): Entry {
    if (typeof content === "object" && "submodule" in content) return { mode: SUBMODULE, sha: content.submodule };
    const isLink = typeof content === "object" && "link" in content;
    const bytes = Buffer.from(isLink ? content.link : content);
    const sha = createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
    this.blobs.set(sha, bytes);
    return { mode: isLink ? "120000" : "100644", sha };
  }
}

/** Where a line of one text is in the next, unless it was changed. */
export function followLine(before: string, after: string, line: number): number | undefined {
  let old = 1;
  let current = 1;
  for (const { added, removed, count } of diffLines(before, after)) {
    if (!added && line < old + count) return removed ? undefined : current + line - old;
    if (!added) old += count;
    if (!removed) current += count;
  }
  return undefined;
}

function patchOf(before: string, after: string): string | undefined {
  // GitHub shows no patch for a large file.
  if (before === after || before.length + after.length > 500_000) return undefined;
  return formatPatch(structuredPatch("", "", before, after, "", "", { context: 3 }), OMIT_HEADERS).replace(/\n$/, "");
}

function areAlike(a: string, b: string): boolean {
  const ofA = a.split("\n");
  const ofB = new Set(b.split("\n"));
  return ofA.filter((line) => ofB.has(line)).length > Math.max(ofA.length, ofB.size) / 2;
}

function sha1(text: string): string {
  return createHash("sha1").update(text).digest("hex");
}
