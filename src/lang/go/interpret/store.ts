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

export function save(store: Store, slot: number, value: Value, shift = TOP): Store {
  const copy = store?.slice() ?? [];
  const index = (slot >> shift) % WIDTH;
  copy[index] = shift === 0 ? value : save(copy[index] as Store, slot, value, shift - BITS);
  return copy;
}

/** One store from several. `settle` is asked about each slot on which they disagree. */
export function combine(
  stores: readonly Store[],
  settle: (slot: number, values: readonly (Value | undefined)[]) => Value | undefined,
  prefix = 0,
  shift = TOP,
): Store {
  let width = 0;
  for (const store of stores) if (store && store.length > width) width = store.length;
  const combined: (Store | Value)[] = [];
  for (let index = 0; index < width; index++) {
    if (agreeOn(stores, index)) {
      combined.push(stores[0]?.[index]);
      continue;
    }
    const parts = partsAt(stores, index);
    const slot = prefix * WIDTH + index;
    combined.push(shift === 0 ? settle(slot, parts as Value[]) : combine(parts as Store[], settle, slot, shift - BITS));
  }
  return combined;
}

function agreeOn(stores: readonly Store[], index: number): boolean {
  const first = stores[0]?.[index];
  for (let other = 1; other < stores.length; other++) if (stores[other]?.[index] !== first) return false;
  return true;
}

function partsAt(stores: readonly Store[], index: number): (Store | Value)[] {
  return stores.map((store) => store?.[index]);
}
