/** A filter costs about as much to build as this many searches. */
const SEARCHES_BEFORE_FILTER = 2;
const WORD_BYTES = 4;
/** Wherever a marker this long lies in a file, it covers one of the file's words. */
const SHORTEST_FILTERED = 2 * WORD_BYTES - 1;

/**
 * Searches one file's bytes. A file that is searched often gets a Bloom filter of its four-byte words, which rules out
 * most markers without a look at the file.
 */
export class ByteSearch {
  #searches = 0;
  #filter?: Int32Array;
  /** The answers that took a look at the file. */
  readonly #found = new Map<string, boolean>();

  constructor(readonly bytes: Buffer) {}

  holds(marker: string): boolean {
    const needle = needleOf(marker);
    const isFiltered = needle.bytes.length >= SHORTEST_FILTERED && ++this.#searches > SEARCHES_BEFORE_FILTER;
    if (isFiltered && !mayHold((this.#filter ??= filterOf(this.bytes)), needle.hashes)) return false;
    const found = this.#found.get(marker) ?? (this.bytes.includes(needle.anchor) && this.bytes.includes(needle.bytes));
    this.#found.set(marker, found);
    return found;
  }
}

interface Needle {
  readonly bytes: Buffer;
  /** A few bytes from its rarest character on. A search is only as fast as its first byte is rare. */
  readonly anchor: Buffer;
  /** Of the word that starts at each of its bytes. */
  readonly hashes: readonly number[];
}

/** Markers may come from a repository, so it is bounded. */
const needles = new Map<string, Needle>();
const MAX_NEEDLES = 10_000;
const RARE_FIRST = [/[A-Z]/, /[-jqwxz]/, /[bkvy]/];

function needleOf(marker: string): Needle {
  return needles.get(marker) ?? addNeedle(marker);
}

function addNeedle(marker: string): Needle {
  const bytes = Buffer.from(marker);
  const start = RARE_FIRST.map((rare) => marker.search(rare)).find((index) => index !== -1) ?? 0;
  const anchor = Buffer.from(marker.slice(start)).subarray(0, 7);
  const hashes: number[] = [];
  for (let offset = 0; offset + WORD_BYTES <= bytes.length; offset++)
    hashes.push(Math.imul(bytes.readInt32LE(offset), SCATTER));
  const needle = { bytes, anchor, hashes };
  if (needles.size === MAX_NEEDLES) needles.clear();
  needles.set(marker, needle);
  return needle;
}

/** Knuth's multiplier, which spreads like words far apart. */
const SCATTER = 0x9e3779b1 | 0;

/** Between four and eight bits for each word. Code repeats itself, so few of them are set. */
function filterOf({ buffer, byteOffset, length }: Buffer): Int32Array {
  const words = new DataView(buffer, byteOffset, length);
  const filter = new Int32Array(2 ** Math.ceil(Math.log2(length / 32 + 16)));
  const shift = Math.clz32(filter.length * 32 - 1);
  for (let offset = 0; offset + WORD_BYTES <= length; offset += WORD_BYTES) {
    const bit = Math.imul(words.getInt32(offset, true), SCATTER) >>> shift;
    (filter[bit >>> 5] as number) |= 1 << (bit & 31);
  }
  return filter;
}

/** The marker may lie across the file's words in four ways. In one of them, all the words that it covers must be there. */
function mayHold(filter: Int32Array, hashes: readonly number[]): boolean {
  const shift = Math.clz32(filter.length * 32 - 1);
  for (let first = 0; first < WORD_BYTES; first++) {
    let offset = first;
    for (; offset < hashes.length; offset += WORD_BYTES) {
      const bit = (hashes[offset] as number) >>> shift;
      if (!((filter[bit >>> 5] as number) & (1 << (bit & 31)))) break;
    }
    if (offset >= hashes.length) return true;
  }
  return false;
}
