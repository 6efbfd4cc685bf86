import { MemorySets } from "../sets/memory.js";
import { type Backend, CONCURRENCY, type Depth, type AttemptResult, type Runner, type DueJob } from "./backend.js";
import { type Job, keyOf } from "./job.js";

interface Waiting extends DueJob {
  readonly dueAt: number;
}

/** One installation's share of the queue. */
interface InstallationQueue {
  /** By key, oldest first. */
  readonly waiting: Map<string, Waiting>;
  running: number;
  heldUntil: number;
}

/** The queue of a single process. What it holds dies with it, and the resync on start finds that work again. */
export class MemoryQueue implements Backend {
  readonly sets = new MemorySets();
  readonly isAvailable = true;
  /** By installation. A queue goes to the back when it is served, so that they take turns. */
  readonly #installations = new Map<number, InstallationQueue>();
  readonly #running = new Set<string>();
  #run?: Runner;
  #wakeUp?: NodeJS.Timeout;
  #onChange?: () => void;

  add(job: Job): Promise<void> {
    const { waiting } = this.#queueOf(job);
    const earlier = waiting.get(keyOf(job));
    const rerun = job.rerun || (earlier?.job.rerun ?? false);
    waiting.set(keyOf(job), {
      job: { ...job, rerun },
      failures: 0,
      queuedAt: earlier?.queuedAt ?? Date.now(),
      dueAt: 0,
    });
    this.#dispatch();
    return Promise.resolve();
  }

  onRecovery(): void {}

  start(run: Runner): void {
    this.#run = run;
    this.#dispatch();
  }

  depth(): Promise<Depth> {
    const waiting = [...this.#installations.values()].reduce((sum, queue) => sum + queue.waiting.size, 0);
    return Promise.resolve({ waiting, running: this.#running.size });
  }

  claim(): Promise<boolean> {
    return Promise.resolve(true);
  }

  async drain(timeoutMs: number): Promise<void> {
    const deadline = Date.now() + timeoutMs;
    let timeout: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      timeout = setTimeout(resolve, timeoutMs);
      this.#onChange = () => {
        if (this.#running.size === 0 && this.#nextDue() > deadline) resolve();
      };
      this.#onChange();
    });
    clearTimeout(timeout);
    clearTimeout(this.#wakeUp);
    this.#run = undefined;
  }

  #queueOf({ installationId }: Job): InstallationQueue {
    const queue = this.#installations.get(installationId) ?? { waiting: new Map(), running: 0, heldUntil: 0 };
    this.#installations.set(installationId, queue);
    return queue;
  }

  /** Starts every job that may start, and sets a timer for the next delayed one. */
  #dispatch(): void {
    const run = this.#run;
    if (!run) return;
    clearTimeout(this.#wakeUp);
    const now = Date.now();
    // A map's iterator also visits what is appended meanwhile, so this goes round until no queue has work.
    for (const [installationId, queue] of this.#installations) {
      if (this.#running.size >= CONCURRENCY.total) return;
      const next = this.#nextOf(queue, now);
      if (next) {
        this.#installations.delete(installationId);
        this.#installations.set(installationId, queue);
        void this.#runJob(queue, next, run);
      } else if (queue.waiting.size + queue.running === 0 && queue.heldUntil <= now) {
        this.#installations.delete(installationId);
      }
    }
    const dueAt = this.#nextDue(now);
    if (dueAt < Infinity) this.#wakeUp = setTimeout(() => this.#dispatch(), dueAt - now);
    this.#onChange?.();
  }

  #nextOf(queue: InstallationQueue, now: number): Waiting | undefined {
    if (queue.heldUntil > now || queue.running >= CONCURRENCY.perInstallation) return undefined;
    for (const [key, waiting] of queue.waiting) if (waiting.dueAt <= now && !this.#running.has(key)) return waiting;
    return undefined;
  }

  /** The earliest time after `after` at which a waiting job is due. */
  #nextDue(after = -1): number {
    let earliest = Infinity;
    for (const { waiting, heldUntil } of this.#installations.values()) {
      for (const { dueAt } of waiting.values()) {
        const due = Math.max(dueAt, heldUntil);
        if (due > after) earliest = Math.min(earliest, due);
      }
    }
    return earliest;
  }

  async #runJob(queue: InstallationQueue, due: Waiting, run: Runner): Promise<void> {
    const key = keyOf(due.job);
    queue.waiting.delete(key);
    queue.running++;
    this.#running.add(key);
    // The worker may add jobs itself, so it must not start in the middle of a dispatch.
    const outcome = await Promise.resolve(due).then(run);
    queue.running--;
    this.#running.delete(key);
    requeue(queue, due, outcome);
    this.#dispatch();
  }
}

function requeue(queue: InstallationQueue, due: Waiting, outcome: AttemptResult): void {
  if (outcome.kind === "done" || outcome.kind === "abandoned") return;
  const key = keyOf(due.job);
  const dueAt = Date.now() + outcome.delayMs;
  if (outcome.kind === "rate-limited") queue.heldUntil = Math.max(queue.heldUntil, dueAt);

  const rerun = due.job.rerun && (outcome.kind !== "postponed" || outcome.keepsRerun);
  const addedMeanwhile = queue.waiting.get(key)?.job;
  queue.waiting.set(key, {
    ...due,
    job: { ...(addedMeanwhile ?? due.job), rerun: rerun || (addedMeanwhile?.rerun ?? false) },
    dueAt: addedMeanwhile && outcome.kind === "postponed" ? 0 : dueAt,
    failures: due.failures + (outcome.kind === "retry" ? 1 : 0),
  });
}
