import { setTimeout as sleep } from "node:timers/promises";
import { type Job as BullJob, DelayedError, Queue as BullQueue, Worker as BullWorker } from "bullmq";
import { Redis } from "ioredis";
import type { Logger } from "pino";
import { RedisSets } from "../sets/redis.js";
import { type Backend, CONCURRENCY, type Depth, type Runner } from "./backend.js";
import { type Job, JOB_VERSION, keyOf } from "./job.js";
import { RedisHealth } from "./redis-health.js";

const NAME = "ctrlvet";
/** The name of a BullMQ job that only waits, and then adds the job that it holds. */
const TIMER = "timer";

/** A dead replica's locks lapse in 10 s, and another replica notices within two checks. */
const TAKEOVER = { lockDuration: 10_000, lockRenewTime: 2500, stalledInterval: 3000, maxStalledCount: 5 };

/** How long a burst of jobs counts against its installation's place in line. */
const BURST_MS = 60_000;
const LOWEST_PRIORITY = 2 ** 20;
const RERUN_KEPT_MS = 24 * 60 * 60 * 1000;
/** For a job that a newer release wrote, during a rolling upgrade. */
const UNKNOWN_VERSION_DELAY_MS = 30_000;

/** Adds one to a counter, which expires ARGV[1] ms after it was created. */
const COUNT = `local count = redis.call("INCR", KEYS[1])
if count == 1 then redis.call("PEXPIRE", KEYS[1], ARGV[1]) end
return count`;
const DELETE_IF_EQUAL = `if redis.call("GET", KEYS[1]) == ARGV[1] then redis.call("DEL", KEYS[1]) end`;
/** Keeps a key for at least ARGV[1] ms more. */
const HOLD = `if redis.call("PTTL", KEYS[1]) < tonumber(ARGV[1]) then redis.call("SET", KEYS[1], 1, "PX", ARGV[1]) end`;

const JOB_OPTIONS = {
  removeOnComplete: true,
  removeOnFail: true,
  // The runner has its own retries. These are for Redis failing around it.
  attempts: 5,
  backoff: { type: "exponential", delay: 1000 },
};

interface Stored extends Job {
  readonly failures?: number;
}

/** One queue for any number of replicas, on Redis or Valkey. */
export class RedisQueue implements Backend {
  readonly sets: RedisSets;
  readonly #redis: Redis;
  readonly #health: RedisHealth;
  readonly #queue: BullQueue<Stored>;
  readonly #log: Logger;
  /** The jobs that this replica is running. */
  readonly #running = new Set<Job>();
  #worker?: { readonly bull: BullWorker<Stored>; readonly redis: Redis };

  /** Rejects if the server can't be reached. Once connected, it reconnects for ever. */
  static async connect(url: string, log: Logger): Promise<RedisQueue> {
    const redis = new Redis(url, {
      lazyConnect: true,
      // A webhook that can't be queued must fail while GitHub still listens, so that it shows as failed there.
      enableOfflineQueue: false,
      commandTimeout: 5000,
      // After a failover the old primary keeps its connections, while the URL leads to the new one.
      reconnectOnError: ({ message }) => message.includes("READONLY"),
    });
    let cause: Error | undefined;
    redis.on("error", (error: Error) => (cause = error));
    try {
      await redis.connect();
    } catch (error) {
      redis.disconnect();
      throw cause ?? error;
    }
    return new RedisQueue(redis, log);
  }

  private constructor(redis: Redis, log: Logger) {
    this.sets = new RedisSets(redis);
    this.#redis = redis;
    this.#health = new RedisHealth(redis);
    this.#log = log;
    this.#queue = new BullQueue<Stored>(NAME, { connection: redis });
    this.#queue.on("error", (err) => log.error({ err }, "Redis failed"));
  }

  get isAvailable(): boolean {
    return this.#health.isWritable;
  }

  async add(job: Job): Promise<void> {
    // Deduplication keeps one job's data and drops the other's, so the flag lives beside the job.
    if (job.rerun) await this.#redis.eval(COUNT, 1, rerunKey(job), RERUN_KEPT_MS);
    // Every installation's first job goes before anyone's second.
    const place = Number(await this.#redis.eval(COUNT, 1, `${NAME}:burst:${job.installationId}`, BURST_MS));
    await this.#queue.add(job.target.kind, job, {
      ...JOB_OPTIONS,
      deduplication: { id: keyOf(job), keepLastIfActive: true, replace: true },
      priority: Math.min(place, LOWEST_PRIORITY),
    });
  }

  onRecovery(listener: () => void): void {
    this.#health.on("recovery", listener);
  }

  start(run: Runner): void {
    // Unlike a webhook, a worker should wait for Redis to come back.
    const redis = this.#redis.duplicate({
      lazyConnect: false,
      enableOfflineQueue: true,
      commandTimeout: undefined,
      maxRetriesPerRequest: null,
    });
    const process = async (stored: BullJob<Stored>, token?: string) => {
      const delayMs = await this.#process(stored, run);
      if (delayMs === undefined) return;
      await stored.moveToDelayed(Date.now() + delayMs, token);
      throw new DelayedError();
    };
    const bull = new BullWorker<Stored>(NAME, process, {
      ...TAKEOVER,
      connection: redis,
      concurrency: CONCURRENCY.total,
      runRetryDelay: 1000,
    });
    bull.on("error", (err) => this.#log.error({ err }, "Redis failed"));
    bull.on("failed", (stored, err) => this.#log.error({ err, job: stored?.data }, "The queue could not run a job"));
    redis.on("error", () => {}); // The worker reports it.
    this.#worker = { bull, redis };
  }

  async depth(): Promise<Depth> {
    const [waiting, running] = await Promise.all([
      this.#queue.getJobCountByTypes("waiting", "prioritized", "delayed"),
      this.#queue.getActiveCount(),
    ]);
    return { waiting, running };
  }

  async claim(task: string, periodMs: number): Promise<boolean> {
    return (await this.#redis.set(`${NAME}:chore:${task}`, 1, "PX", Math.ceil(periodMs), "NX")) !== null;
  }

  /** Only running jobs are finished. Those that wait, or don't finish in time, are left to other replicas. */
  async drain(timeoutMs: number): Promise<void> {
    const timeout = new AbortController();
    const closed = this.#worker?.bull.close();
    await Promise.race([closed, sleep(timeoutMs, undefined, timeout)]).finally(() => timeout.abort());
    this.#health.stop();
    await this.#queue.close();
    this.#worker?.redis.disconnect();
    this.#redis.disconnect();
  }

  /** Resolves to how long the job must wait for another turn, if it needs one. */
  async #process(stored: BullJob<Stored>, run: Runner): Promise<number | undefined> {
    const { failures = 0, ...job } = stored.data;
    if (job.version > JOB_VERSION) return UNKNOWN_VERSION_DELAY_MS;
    if (stored.name === TIMER) {
      await this.add(stored.data);
      return undefined;
    }

    const holdKey = `${NAME}:hold:${job.installationId}`;
    const [heldMs, reruns] = await Promise.all([this.#redis.pttl(holdKey), this.#redis.get(rerunKey(job))]);
    if (heldMs > 0) return heldMs;
    // The further back in its installation's line, the later it asks again, so that a long line doesn't spin.
    if (this.#hasItsShare(job.installationId)) return Math.min(200 + 25 * (stored.opts.priority ?? 0), 15_000);

    this.#running.add(job);
    const outcome = await run({ job: { ...job, rerun: reruns !== null }, failures, queuedAt: stored.timestamp });
    this.#running.delete(job);

    switch (outcome.kind) {
      case "done":
      case "abandoned":
        await this.#useUpReruns(job, reruns);
        return undefined;
      case "postponed":
        await this.#addTimer({ ...job, rerun: false, failures }, outcome.delayMs);
        if (!outcome.keepsRerun) await this.#useUpReruns(job, reruns);
        return undefined;
      case "retry":
        await stored.updateData({ ...job, failures: failures + 1 });
        return outcome.delayMs;
      case "rate-limited":
        await this.#redis.eval(HOLD, 1, holdKey, Math.max(1, Math.ceil(outcome.delayMs)));
        return outcome.delayMs;
    }
  }

  /** A count that has risen meanwhile belongs to the next run. */
  async #useUpReruns(job: Job, count: string | null): Promise<void> {
    if (count !== null) await this.#redis.eval(DELETE_IF_EQUAL, 1, rerunKey(job), count);
  }

  /** Delaying the job itself would also delay an event that came while it ran. */
  async #addTimer(job: Stored, delayMs: number): Promise<void> {
    await this.#queue.add(TIMER, job, {
      ...JOB_OPTIONS,
      deduplication: { id: `${TIMER}/${keyOf(job)}`, keepLastIfActive: true, replace: true },
      delay: Math.ceil(delayMs),
    });
  }

  #hasItsShare(installationId: number): boolean {
    const own = [...this.#running].filter((job) => job.installationId === installationId);
    return own.length >= CONCURRENCY.perInstallation;
  }
}

function rerunKey(job: Job): string {
  return `${NAME}:rerun:${keyOf(job)}`;
}
