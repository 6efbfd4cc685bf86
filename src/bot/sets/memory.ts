import { LRUCache } from "lru-cache";
import type { Entry, ExpiringSets } from "./expiring-sets.js";

const MAX_SETS = 50_000;

/** The sets of a single process. */
export class MemorySets implements ExpiringSets {
  /** For each key, when each member expires. */
  readonly #sets = new LRUCache<string, Map<string, number>>({ max: MAX_SETS });
  readonly #now: () => number;

  constructor(now = () => Date.now()) {
    this.#now = now;
  }

  add(key: string, member: string, lifetimeMs: number): Promise<void> {
    const members = this.#live(key);
    // Of members that expire in the same millisecond, the last to be added must come last.
    members.delete(member);
    members.set(member, this.#now() + lifetimeMs);
    this.#sets.set(key, members);
    return Promise.resolve();
  }

  delete(key: string, member: string): Promise<boolean> {
    return Promise.resolve(this.#live(key).delete(member));
  }

  clear(key: string): Promise<void> {
    this.#sets.delete(key);
    return Promise.resolve();
  }

  size(key: string): Promise<number> {
    return Promise.resolve(this.#live(key).size);
  }

  entries(key: string): Promise<Entry[]> {
    const now = this.#now();
    const entries = [...this.#live(key)].map(([member, expiresAt]) => ({ member, remainingMs: expiresAt - now }));
    return Promise.resolve(entries.sort((a, b) => a.remainingMs - b.remainingMs));
  }

  #live(key: string): Map<string, number> {
    const members = this.#sets.get(key) ?? new Map<string, number>();
    const now = this.#now();
    for (const [member, expiresAt] of members) if (expiresAt <= now) members.delete(member);
    if (members.size === 0) this.#sets.delete(key);
    return members;
  }
}
