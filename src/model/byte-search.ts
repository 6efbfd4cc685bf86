/** The few bytes from the rarest character of each marker on. Markers may come from a repository, so it is bounded. */
const anchors = new Map<string, Buffer>();
const MAX_ANCHORS = 10_000;
const RARE_FIRST = [/[A-Z]/, /[-jqwxz]/, /[bkvy]/];

/** A filter costs about as much to build as this many searches. */
const SEARCHES_BEFORE_FILTER = 8;
const GRAM_BYTES = 4;

/**
 * Searches one file's bytes. A file that is searched often gets a Bloom filter of every four bytes in a row, which
 * rules out most markers without a look at the file.
 */
export class ByteSearch {
  #searches = 0;
  #filter?: Int32Array;

  constructor(readonly bytes: Buffer) {}

  holds(marker: string): boolean {
    if (++this.#searches > SEARCHES_BEFORE_FILTER) this.#filter ??= filterOf(this.bytes);
    if (this.#filter) return mayHold(this.#filter, marker) && this.bytes.includes(marker);
    return this.bytes.includes(anchorOf(marker)) && this.bytes.includes(marker);
  }
}

/** A search is only as fast as its first byte is rare, so most files are ruled out by a rarer part of the marker. */
function anchorOf(marker: string): Buffer {
  let anchor = anchors.get(marker);
  if (!anchor) {
    const start = RARE_FIRST.map((rare) => marker.search(rare)).find((index) => index !== -1) ?? 0;
    if (anchors.size === MAX_ANCHORS) anchors.clear();
    anchor = Buffer.from(marker.slice(start)).subarray(0, 7);
    anchors.set(marker, anchor);
  }
  return anchor;
}

/** Between one and two bits for each byte. Code repeats itself, so few of them are set. */
function filterOf(bytes: Buffer): Int32Array {
  const { length } = bytes;
  const filter = new Int32Array(2 ** Math.ceil(Math.log2(length / 32 + 16)));
  const shift = Math.clz32(filter.length * 32 - 1);
  let gram = 0;
  for (let offset = 0; offset < length; offset++) {
    gram = (gram << 8) | (bytes[offset] as number);
    const bit = Math.imul(gram, SCATTER) >>> shift;
    (filter[bit >>> 5] as number) |= 1 << (bit & 31);
  }
  return filter;
}

/** Knuth's multiplier, which spreads like grams far apart. */
const SCATTER = 0x9e3779b1 | 0;

function mayHold(filter: Int32Array, marker: string): boolean {
  const shift = Math.clz32(filter.length * 32 - 1);
  let gram = 0;
  for (let offset = 0; offset < marker.length; offset++) {
    const code = marker.charCodeAt(offset);
    // From here on, characters are not bytes.
    if (code > 127) return true;
    gram = (gram << 8) | code;
    const bit = Math.imul(gram, SCATTER) >>> shift;
    if (offset >= GRAM_BYTES - 1 && !((filter[bit >>> 5] as number) & (1 << (bit & 31)))) return false;
  }
  return true;
}
