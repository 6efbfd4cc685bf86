// What a file holds, whatever it was saved as.
import { ByteSearch } from "./byte-search.js";

/** Larger files are prefiltered, but never parsed. A front end may set a lower limit of its own. */
export const MAX_FILE_BYTES = 8 * 1024 * 1024;

/** Why a file can't be analysed. */
export interface Problem {
  /** Completes the sentence "This file …". */
  readonly reason: string;
  /** It is past one of our limits, as opposed to not being source code at all. */
  readonly pastLimit: boolean;
}

/** Thrown by a loader for a file that has no bytes to give: a link, a missing blob, a denied read. */
export class UnreadableFile extends Error {}

export type Encoding = "utf8" | "utf8-bom" | "utf16le" | "utf16be";

interface Decoded {
  /** Always UTF-8 without a BOM, so that one byte search serves every encoding. */
  readonly bytes: Buffer;
  readonly encoding: Encoding;
}

/** It notes no input. `SourceFile` does that for whatever it hands out. */
export class Content implements Decoded {
  readonly bytes: Buffer;
  readonly encoding: Encoding;
  #text?: string;
  #search?: ByteSearch;

  private constructor(
    { bytes, encoding }: Decoded,
    readonly problem: Problem | undefined,
  ) {
    this.bytes = bytes;
    this.encoding = encoding;
  }

  static from(load: () => Buffer): Content {
    try {
      const decoded = decode(load());
      return new Content(decoded, problemOf(decoded.bytes));
    } catch (error) {
      if (!(error instanceof UnreadableFile)) throw error;
      return new Content({ bytes: Buffer.alloc(0), encoding: "utf8" }, { reason: error.message, pastLimit: false });
    }
  }

  /** With `\n` line ends. Empty if there is a `problem`. */
  get text(): string {
    return (this.#text ??= this.problem ? "" : this.bytes.toString().replaceAll("\r\n", "\n"));
  }

  holds(marker: string | RegExp): boolean {
    if (typeof marker !== "string") return marker.test(this.bytes.toString("latin1"));
    return (this.#search ??= new ByteSearch(this.bytes)).holds(marker);
  }
}

function decode(saved: Buffer): Decoded {
  const mark = (saved[0] ?? 0) < 0xef ? "" : saved.toString("hex", 0, 3);
  if (mark === "efbbbf") return { bytes: saved.subarray(3), encoding: "utf8-bom" };
  if (mark.startsWith("fffe"))
    return { bytes: Buffer.from(new TextDecoder("utf-16le").decode(saved)), encoding: "utf16le" };
  if (mark.startsWith("feff"))
    return { bytes: Buffer.from(new TextDecoder("utf-16be").decode(saved)), encoding: "utf16be" };
  return { bytes: saved, encoding: "utf8" };
}

function problemOf(utf8: Buffer): Problem | undefined {
  // Git's own test for a binary file.
  if (utf8.subarray(0, 8000).includes(0)) return { reason: "is binary, not text", pastLimit: false };
  if (utf8.length <= MAX_FILE_BYTES) return undefined;
  return { reason: `is larger than the limit of ${MAX_FILE_BYTES / 1024 / 1024} MB`, pastLimit: true };
}
