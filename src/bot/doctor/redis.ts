import { Redis } from "ioredis";
import { causeOf, ok, problem, type Diagnosis } from "./diagnosis.js";

const TIMEOUT_MS = 5000;

export async function checkRedis(url: string): Promise<Diagnosis[]> {
  const options = { lazyConnect: true, connectTimeout: TIMEOUT_MS, commandTimeout: TIMEOUT_MS };
  const redis = new Redis(url, { ...options, retryStrategy: () => null });
  let cause: unknown;
  redis.on("error", (error) => (cause ??= error));
  try {
    await redis.connect();
    return diagnoseRedis(await redis.info());
  } catch (error) {
    const cure = "See that it runs, and check the host, port, password and scheme (rediss:// for TLS) in REDIS_URL.";
    return [problem(`Redis can't be used: ${causeOf(cause ?? error)}`, cure)];
  } finally {
    redis.disconnect();
  }
}

/** @param info The answer to INFO. Hosted servers often forbid CONFIG GET. */
export function diagnoseRedis(info: string): Diagnosis[] {
  const field = (name: string) => new RegExp(`^${name}:(\\S+)`, "m").exec(info)?.[1];
  const version = field("redis_version") ?? "";
  const policy = field("maxmemory_policy") ?? "noeviction";
  const found = [
    Number.parseInt(version, 10) < 5 &&
      problem(`Redis ${version} is too old for the queue.`, "Use Redis 6.2 or later, or Valkey."),
    field("role") === "slave" &&
      problem(
        "Redis is a replica, and takes no writes.",
        "Point REDIS_URL at the primary, by a name that follows a failover.",
      ),
    field("cluster_enabled") === "1" && problem("Redis is in cluster mode.", "Use a server that is not."),
    policy !== "noeviction" &&
      problem(`Redis may drop queued work, by its policy ${policy}.`, "Set maxmemory-policy to noeviction."),
  ].filter((diagnosis) => diagnosis !== false);
  return found.length > 0 ? found : [ok("Redis is a primary, and evicts nothing.")];
}
