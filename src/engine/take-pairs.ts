import { remember } from "../model/index.js";

/**
 * Pairs items of the head with items of the base, each at most once and in order, and takes them out of both sets.
 * @param headKeys The keys that an item of the head accepts, best first.
 * @param baseKey The key of an item of the base, or undefined if it is not to be paired.
 */
export function takePairs<Head, Base>(
  heads: Set<Head>,
  bases: Set<Base>,
  headKeys: (head: Head) => readonly string[],
  baseKey: (base: Base) => string | undefined,
): [Head, Base][] {
  if (heads.size === 0) return [];
  const waiting = new Map<string, Base[]>();
  for (const base of [...bases].reverse()) {
    const key = baseKey(base);
    if (key !== undefined) remember(waiting, key, () => []).push(base);
  }

  const pairs: [Head, Base][] = [];
  for (const head of heads) {
    const matches = headKeys(head).map((key) => waiting.get(key));
    const base = matches.find((list) => list?.length)?.pop();
    if (base === undefined) continue;
    heads.delete(head);
    bases.delete(base);
    pairs.push([head, base]);
  }
  return pairs;
}
