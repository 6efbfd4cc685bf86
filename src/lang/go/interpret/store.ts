// What has been assigned so far, as a persistent trie: paths share all that they have in common, so a
// branch copies nothing and a join looks only at what differs.
import type { Value } from "./values.js";

const BITS = 4;
const WIDTH = 1 << BITS;
/** Room for a million slots. */
const TOP = 4 * BITS;
export const MAX_SLOTS = WIDTH << TOP;

export type Store = readonly (Store | Value)[] | undefined;

export function load(store: Store, slot: number): Value | undefined {
  let node: Store | Value = store;
  for (let shift = TOP; shift >= 0; shift -= BITS) node = (node as Store)?.[(slot >> shift) % WIDTH];
  return node as Value | undefined;
}

export function save(store: Store, slot: number, value: Value | undefined, shift = TOP): Store {
  const copy = store?.slice() ?? [];
  const index = (slot >> shift) % WIDTH;
  copy[index] = shift === 0 ? value : save(copy[index] as Store, slot, value, shift - BITS);
  return copy;
}

/** One store from several. `settle` is asked about each slot on which they disagree. */
export function combine(
  stores: readonly Store[],
  settle: (slot: number, values: readonly (Value | undefined)[]) => Value,
  prefix = 0,
  shift = TOP,
): Store {
  const combined: (Store | Value)[] = [];
  const width = stores.reduce((most, store) => Math.max(most, store?.length ?? 0), 0);
  for (let index = 0; index < width; index++) {
    const first = stores[0]?.[index];
    if (stores.every((store) => store?.[index] === first)) {
      combined.push(first);
      continue;
    }
    const parts = stores.map((store) => store?.[index]);
    const slot = prefix * WIDTH + index;
    combined.push(shift === 0 ? settle(slot, parts as Value[]) : combine(parts as Store[], settle, slot, shift - BITS));
  }
  return combined;
}
