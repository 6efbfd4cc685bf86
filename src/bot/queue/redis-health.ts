import { EventEmitter } from "node:events";
import type { Redis } from "ioredis";

const PROBE_KEY = "ctrlvet:probe";
const PROBE_INTERVAL_MS = 2000;

/** Tells whether Redis takes writes. One that a failover has made a replica, or that is full, still answers a ping. */
export class RedisHealth extends EventEmitter<{ recovery: [] }> {
  readonly #redis: Redis;
  readonly #timer: NodeJS.Timeout;
  #isWritable = true;

  constructor(redis: Redis) {
    super();
    this.#redis = redis;
    this.#timer = setInterval(() => void this.#probe(), PROBE_INTERVAL_MS).unref();
    redis.on("close", () => (this.#isWritable = false));
  }

  get isWritable(): boolean {
    return this.#isWritable;
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  async #probe(): Promise<void> {
    try {
      await this.#redis.set(PROBE_KEY, 1, "PX", PROBE_INTERVAL_MS);
    } catch {
      this.#isWritable = false;
      return;
    }
    const hasRecovered = !this.#isWritable;
    this.#isWritable = true;
    if (hasRecovered) this.emit("recovery");
  }
}
