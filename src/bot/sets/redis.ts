import type { Redis } from "ioredis";
import type { Entry, ExpiringSets } from "./expiring-sets.js";

const PREFIX = "ctrlvet:set:";

/** A member's score is when it expires. Redis tells the time, since the replicas' clocks may differ. */
const DROP_EXPIRED = `local time = redis.call("TIME")
local now = time[1] * 1000 + time[2] / 1000
redis.call("ZREMRANGEBYSCORE", KEYS[1], "-inf", string.format("%.3f", now))
`;
const ADD = `${DROP_EXPIRED}redis.call("ZADD", KEYS[1], string.format("%.3f", now + ARGV[2]), ARGV[1])
if redis.call("PTTL", KEYS[1]) < tonumber(ARGV[2]) then redis.call("PEXPIRE", KEYS[1], ARGV[2]) end`;
const DELETE = `${DROP_EXPIRED}return redis.call("ZREM", KEYS[1], ARGV[1])`;
const SIZE = `${DROP_EXPIRED}return redis.call("ZCARD", KEYS[1])`;
const ENTRIES = `${DROP_EXPIRED}local flat = redis.call("ZRANGE", KEYS[1], 0, -1, "WITHSCORES")
local entries = {}
for i = 1, #flat, 2 do entries[#entries + 1] = { flat[i], math.ceil(flat[i + 1] - now) } end
return entries`;

/** The sets that all replicas share. */
export class RedisSets implements ExpiringSets {
  readonly #redis: Redis;

  constructor(redis: Redis) {
    this.#redis = redis;
  }

  async add(key: string, member: string, lifetimeMs: number): Promise<void> {
    await this.#redis.eval(ADD, 1, PREFIX + key, member, Math.ceil(lifetimeMs));
  }

  async delete(key: string, member: string): Promise<boolean> {
    return (await this.#redis.eval(DELETE, 1, PREFIX + key, member)) === 1;
  }

  async clear(key: string): Promise<void> {
    await this.#redis.del(PREFIX + key);
  }

  async size(key: string): Promise<number> {
    return Number(await this.#redis.eval(SIZE, 1, PREFIX + key));
  }

  async entries(key: string): Promise<Entry[]> {
    const entries = (await this.#redis.eval(ENTRIES, 1, PREFIX + key)) as [string, number][];
    return entries.map(([member, remainingMs]) => ({ member, remainingMs }));
  }
}
