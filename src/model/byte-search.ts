/** The few bytes from the rarest character of each marker on. Markers may come from a repository, so it is bounded. */
const anchors = new Map<string, Buffer>();
const MAX_ANCHORS = 10_000;
const RARE_FIRST = [/[A-Z]/, /[-jqwxz]/, /[bkvy]/];

/** A search is only as fast as its first byte is rare, so most files are ruled out by a rarer part of the marker. */
export function holds(bytes: Buffer, marker: string): boolean {
  let anchor = anchors.get(marker);
  if (!anchor) {
    const start = RARE_FIRST.map((rare) => marker.search(rare)).find((index) => index !== -1) ?? 0;
    if (anchors.size === MAX_ANCHORS) anchors.clear();
    anchor = Buffer.from(marker.slice(start)).subarray(0, 7);
    anchors.set(marker, anchor);
  }
  return bytes.includes(anchor) && bytes.includes(marker);
}
