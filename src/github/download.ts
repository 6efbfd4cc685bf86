import { createHash } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { Parser } from "tar";
import { BrokenAnswer, type Repository } from "./api.js";
import type { BlobEntry } from "./snapshot.js";

const STREAMED = { parseSuccessResponseBody: false };

export async function downloadBlob({ api, name }: Repository, entry: BlobEntry): Promise<Buffer> {
  const mediaType = { format: "raw" };
  const { data } = await api.rest.git.getBlob({ ...name, file_sha: entry.sha, mediaType, request: STREAMED });
  const bytes = await buffer(asStream(data)).catch(cutShort);
  if (!isContentOf(entry, bytes)) throw new BrokenAnswer("GitHub sent other bytes than the commit holds");
  return bytes;
}

/**
 * Streams a commit's archive, and keeps only the wanted files. Some may not come: a repository's
 * .gitattributes can leave a file out of its archives, or change its bytes.
 */
export async function downloadArchive(
  { api, name }: Repository,
  commit: string,
  wanted: readonly BlobEntry[],
  keep: (entry: BlobEntry, bytes: Buffer) => void,
): Promise<void> {
  const byPath = new Map(wanted.map((entry) => [entry.path, entry]));
  const { data } = await api.rest.repos.downloadTarballArchive({ ...name, ref: commit, request: STREAMED });
  const parser = new Parser({
    onReadEntry(member) {
      const entry = byPath.get(member.path.slice(member.path.indexOf("/") + 1));
      if (entry?.size !== member.size) return void member.resume();
      const chunks: Buffer[] = [];
      member.on("data", (chunk) => chunks.push(chunk));
      member.on("end", () => {
        const bytes = Buffer.concat(chunks);
        if (isContentOf(entry, bytes)) keep(entry, bytes);
      });
    },
  });
  await pipeline(asStream(data), createGunzip(), parser).catch(cutShort);
}

function isContentOf(entry: BlobEntry, bytes: Buffer): boolean {
  return createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex") === entry.sha;
}

/** Octokit's types don't follow `parseSuccessResponseBody`. */
function asStream(body: unknown): AsyncIterable<Uint8Array> {
  return body as AsyncIterable<Uint8Array>;
}

function cutShort(cause: unknown): never {
  throw new BrokenAnswer("GitHub's answer was cut short", { cause });
}
