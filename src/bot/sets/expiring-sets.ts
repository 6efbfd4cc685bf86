/**
 * What the bot remembers for a while and GitHub can't tell it: recent webhooks and writes. Replicas share it.
 * No verdict depends on it, so losing it costs at most a repeated write or a later check.
 */
export interface ExpiringSets {
  /** Adding a member again gives it the new lifetime. */
  add(key: string, member: string, lifetimeMs: number): Promise<void>;
  /** Resolves to whether it was a member. */
  delete(key: string, member: string): Promise<boolean>;
  clear(key: string): Promise<void>;
  size(key: string): Promise<number>;
  /** The first to expire comes first. */
  entries(key: string): Promise<Entry[]>;
}

export interface Entry {
  readonly member: string;
  readonly remainingMs: number;
}
