import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import type { Logger } from "pino";
import type { Probot } from "probot";
import type { Analyser } from "../isolation/analyser.js";
import { Pool } from "../isolation/pool.js";
import type { Backend } from "../queue/backend.js";
import type { Queue, Worker } from "../queue/index.js";
import { MemoryQueue } from "../queue/memory.js";
import type { ExpiringSets } from "../sets/expiring-sets.js";
import type { WriteLimits } from "../writes/budget.js";
import { WebhookPriority } from "./webhook-priority.js";
import { createHttpServer, WEBHOOK_PATH } from "./http.js";
import { createLog } from "./log.js";
import { createMetrics } from "./metrics.js";
import { instrumentedAnalyser, instrumentedRunner } from "./instrumented.js";
import { createProbot } from "./probot.js";
import { ResyncLoop } from "./resync-loop.js";
import { type ServerSettings, SettingsError } from "./settings.js";

export { loadEnvironment, readSettings } from "./settings.js";

interface Services {
  readonly probot: Probot;
  readonly queue: Queue;
  readonly sets: ExpiringSets;
  readonly analyse: Analyser;
  readonly writeLimits: WriteLimits;
  readonly publicUrl?: string;
}

/** Makes the part that knows about pull requests, from the services that the server gives it. */
type CreateBot = (services: Services) => {
  readonly registerWebhooks: () => void;
  readonly reconcile: Worker;
  readonly resync: () => Promise<void>;
};

interface App {
  readonly port: number;
  /** Stops listening, finishes the work in hand as far as the drain's time allows, and releases everything. */
  stop(): Promise<void>;
}

export async function startApp(
  settings: ServerSettings,
  createBot: CreateBot,
  log = createLog(settings.logLevel),
): Promise<App> {
  const queue = await openQueue(settings, log);
  const metrics = createMetrics(queue);
  const webhookPriority = new WebhookPriority();
  const pool = new Pool(settings.analysis);
  const probot = await createProbot(settings, log, metrics, () => webhookPriority.wait());
  const analyse = instrumentedAnalyser(pool.analyse, log, metrics);
  const { writeLimits, publicUrl } = settings;
  const bot = createBot({ probot, queue, sets: queue.sets, analyse, writeLimits, publicUrl });
  bot.registerWebhooks();

  const server = createHttpServer({
    receive: await probot.getNodeMiddleware(),
    trouble: () => (queue.isAvailable ? undefined : "Redis is unreachable, or takes no writes"),
    metrics,
    log,
  });
  webhookPriority.watch(server);
  const port = await listen(server, settings).catch(async (error: unknown) => {
    await queue.drain(0);
    throw error;
  });
  log.info({ host: settings.host, port, path: WEBHOOK_PATH, github: settings.github.api }, "Listening");

  queue.start(instrumentedRunner(bot.reconcile, log, metrics));
  const resyncs = new ResyncLoop({
    resync: bot.resync,
    // A little short of the period, so that a claim has lapsed when its holder comes round again.
    claim: () => queue.claim("resync", settings.resyncIntervalMs * 0.9),
    intervalMs: settings.resyncIntervalMs,
    onError(err) {
      metrics.resyncFailures.inc();
      log.error({ err }, "The resync failed and will be retried");
    },
  });
  // No replica may have been listening before this one started.
  resyncs.demand();
  queue.onRecovery(() => resyncs.demand());

  async function stop(): Promise<void> {
    log.info("Draining");
    const deadline = Date.now() + settings.drainTimeoutMs;
    resyncs.stop();
    await stopListening(server);
    await queue.drain(Math.max(0, deadline - Date.now()));
    pool.close();
    log.info("Stopped");
  }
  let stopped: Promise<void> | undefined;
  return { port, stop: () => (stopped ??= stop()) };
}

async function openQueue({ redisUrl }: ServerSettings, log: Logger): Promise<Backend> {
  if (!redisUrl) return new MemoryQueue();
  const { RedisQueue } = await import("../queue/redis.js");
  return RedisQueue.connect(redisUrl, log).catch((error: Error) => {
    throw new SettingsError(`cannot connect to REDIS_URL: ${error.message || (error as NodeJS.ErrnoException).code}`);
  });
}

async function listen(server: Server, { host, port }: ServerSettings): Promise<number> {
  await once(server.listen(port, host), "listening").catch((error: NodeJS.ErrnoException) => {
    throw new SettingsError(`cannot listen on HOST ${host} and PORT ${port} (${error.code})`);
  });
  return (server.address() as AddressInfo).port;
}

/** A delivery that is arriving gets a moment to reach the queue. */
async function stopListening(server: Server): Promise<void> {
  const grace = setTimeout(() => server.closeAllConnections(), 1000);
  await new Promise((resolve) => server.close(resolve));
  clearTimeout(grace);
}
