import PQueue from "p-queue";
import { createBot, type Bot } from "../../src/bot/index.js";
import type { Analyser } from "../../src/bot/isolation/analyser.js";
import { attempt } from "../../src/bot/queue/attempt.js";
import { keyOf, type Job } from "../../src/bot/queue/index.js";
import { readSettings } from "../../src/bot/server/index.js";
import { createLog } from "../../src/bot/server/log.js";
import { createMetrics } from "../../src/bot/server/metrics.js";
import { createProbot } from "../../src/bot/server/probot.js";
import { MemorySets } from "../../src/bot/sets/memory.js";
import { review } from "../../src/engine/index.js";
import { sourceFileOf, treesOf } from "../../src/github/index.js";
import { serveBehindNock } from "../fake-github/behind-nock.js";
import type { Changes } from "../fake-github/git.js";
import type { FakeGitHub } from "../fake-github/github.js";
import type { FakePull, PullOptions } from "../fake-github/pull.js";
import { lostAnswer, unavailable } from "./fixtures.js";

const MAX_ROUNDS = 100;

export const analyseHere: Analyser = ({ base, head, blobs, renames, config }) =>
  review({ ...treesOf({ base, head }, (entry) => sourceFileOf(entry, blobs.get(entry.sha))), renames, config });

/** The real Probot app and controller on a fake GitHub. Its queue runs only when a test says so, and skips every wait. */
export class Harness {
  /** What the queue was told to do after each attempt that failed. */
  readonly setbacks = [];
  #waiting = new Map<string, { job: Job; failures: number }>();
  /** What the operator has set, for the next start. */
  variables = {};
  concurrency = Infinity;
  #probot;
  #waitMs = 0;
  #bot: Bot;

  constructor(
    readonly github: FakeGitHub,
    public analyse: Analyser,
  ) {}

  static async start(analyse = analyseHere): Promise<Harness> {
    const harness = new Harness(serveBehindNock(), analyse);
    await harness.restart();
    return harness;
  }

  /** Loses the queue and all else that the process held. */
  async restart(): Promise<void> {
    this.#waiting = new Map();
    const metrics = createMetrics({ depth: async () => ({ waiting: 0, running: 0 }) });
    const settings = readSettings({ ...this.github.environment, ...this.variables });
    this.#probot = await createProbot(settings, createLog("silent"), metrics);
    const queue = { add: async (job: Job) => this.enqueue(job) };
    const sets = new MemorySets(() => this.github.timeMs());
    this.#bot = createBot({
      probot: this.#probot,
      queue,
      sets,
      writeLimits: settings.writeLimits,
      publicUrl: settings.publicUrl,
      analyse: (analysis) => this.analyse(analysis),
    });
    this.#bot.registerWebhooks();
  }

  /** Works on, but dies once GitHub has served so many more requests, before it hears the last answer. */
  async killAfter(calls: number): Promise<void> {
    let left = calls;
    const stop = this.github.sabotage(
      /./,
      (serve) => (left-- > 0 ? serve() : left === -1 ? lostAnswer(serve) : unavailable()),
      Infinity,
    );
    await this.deliver();
    await this.round();
    stop();
    await this.restart();
  }

  enqueue(job: Job): void {
    this.#add(job, 0);
  }

  get waiting(): string[] {
    return [...this.#waiting.keys()];
  }

  async deliver(webhooks = this.github.outbox.splice(0)): Promise<void> {
    for (const webhook of webhooks) await this.#probot.webhooks.verifyAndReceive(webhook);
  }

  /** Makes one attempt at every waiting job, having skipped the longest delay that one of them asked for. */
  async round({ skipsWait = true } = {}): Promise<void> {
    if (skipsWait) this.github.skipTime(this.#waitMs);
    this.#waitMs = 0;
    const turns = [...this.#waiting.values()];
    this.#waiting.clear();
    const jobs = new PQueue({ concurrency: this.concurrency });
    await jobs.addAll(
      turns.map(
        ({ job, failures }) =>
          () =>
            this.#attempt(job, failures),
      ),
    );
  }

  /** Delivers and works until nothing is left to do. Gives the writes that this made. */
  async settle(): Promise<string[]> {
    const before = this.github.writes.length;
    for (let rounds = 0; this.github.outbox.length + this.#waiting.size > 0; rounds++) {
      if (rounds > MAX_ROUNDS) throw new Error(`The bot never comes to rest: ${this.github.writes.slice(-5)}`);
      await this.deliver();
      await this.round();
    }
    return this.github.writes.slice(before);
  }

  /** A pull request in a new repository, once the bot has come to rest. */
  async reviewed(changes: Changes, base?: Changes, options?: PullOptions): Promise<FakePull> {
    const pull = this.github.createRepo(base).open(changes, options);
    await this.settle();
    return pull;
  }

  async resync(): Promise<string[]> {
    await this.#bot.resync();
    return this.settle();
  }

  /** What a new process would write on looking at everything again. */
  async secondPass(): Promise<string[]> {
    await this.restart();
    return this.resync();
  }

  async #attempt(job: Job, failures: number): Promise<void> {
    const outcome = await attempt(this.#bot.reconcile, { job, failures, queuedAt: 0 });
    if (outcome.kind === "done") return;
    this.setbacks.push(outcome);
    if (outcome.kind === "abandoned") return;
    const rerun = job.rerun && (outcome.kind !== "postponed" || outcome.keepsRerun);
    this.#add({ ...job, rerun }, outcome.kind === "retry" ? failures + 1 : failures);
    this.#waitMs = Math.max(this.#waitMs, outcome.delayMs);
  }

  #add(job: Job, failures: number): void {
    const rerun = job.rerun || (this.#waiting.get(keyOf(job))?.job.rerun ?? false);
    this.#waiting.set(keyOf(job), { job: { ...job, rerun }, failures });
  }
}
