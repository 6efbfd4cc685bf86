import PQueue from "p-queue";
import { Child, ProcessDied, type LastAnswer, type Limits, type Program } from "./child.js";
import type { Message } from "./protocol.js";

export interface PoolLimits extends Limits {
  readonly processes: number;
}

/** Runs jobs in long-lived child processes, which start when they are first needed. */
export class ProcessPool<Request extends Message, Answer extends Message> {
  readonly #limits: PoolLimits;
  readonly #program: Program;
  readonly #slots: PQueue;
  readonly #busy = new Set<Child<Request, Answer>>();
  /** The most recently used is first. */
  #idle: Child<Request, Answer>[] = [];
  #closed = false;

  constructor(limits: PoolLimits, program: Program) {
    this.#limits = limits;
    this.#program = program;
    this.#slots = new PQueue({ concurrency: limits.processes });
  }

  /** @param owner Whose job it is. A process that last worked for the same one is preferred. */
  run<Result extends LastAnswer>(
    job: (child: Child<Request, Answer>) => Promise<Result>,
    owner?: number,
  ): Promise<Result> {
    const runIn = async (child: Child<Request, Answer>) => {
      child.lastServed = owner;
      this.#busy.add(child);
      try {
        return await child.run(job);
      } finally {
        this.#busy.delete(child);
        this.#idle.unshift(child);
      }
    };
    return this.#slots.add(async () => {
      const warm = this.#takeIdle(owner);
      try {
        if (warm) return await runIn(warm);
      } catch (error) {
        // A job is blamed for running out of memory only in a process that it had to itself.
        if (!(error instanceof ProcessDied)) throw error;
      }
      if (this.#closed) throw new Error("The server is shutting down");
      return runIn(new Child(this.#program, this.#limits));
    });
  }

  /** Jobs that are under way reject, but not with `CouldNotRun`: they are not at fault. */
  close(): void {
    this.#closed = true;
    for (const child of [...this.#idle, ...this.#busy]) child.stop();
  }

  #takeIdle(owner: number | undefined): Child<Request, Answer> | undefined {
    const alive = this.#idle.filter((child) => child.isAlive);
    const taken = alive.find((child) => child.lastServed === owner) ?? alive[0];
    this.#idle = alive.filter((child) => child !== taken);
    return taken;
  }
}
