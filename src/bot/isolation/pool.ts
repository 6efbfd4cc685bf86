import PQueue from "p-queue";
import { packageFile, type Report } from "../../model/index.js";
import type { Analyser, Analysis } from "./analyser.js";
import { Child, ProcessDied, type Limits } from "./child.js";

export interface PoolLimits extends Limits {
  readonly processes: number;
}

/** Analyses in long-lived child processes, which start when they are first needed. */
export class Pool {
  readonly #limits: PoolLimits;
  readonly #program: string;
  readonly #slots: PQueue;
  readonly #installations = new Map<number, PQueue>();
  readonly #busy = new Set<Child>();
  /** The most recently used is first. */
  #idle: Child[] = [];
  #closed = false;

  constructor(limits: PoolLimits, program = packageFile("dist/analysis.js")) {
    this.#limits = limits;
    this.#program = program;
    this.#slots = new PQueue({ concurrency: limits.processes });
  }

  readonly analyse: Analyser = (analysis) =>
    this.#queueOf(analysis.installationId).add(() => this.#slots.add(() => this.#analyseNow(analysis)));

  /** Analyses that are under way reject, but not with `CouldNotRun`: their changes are not at fault. */
  close(): void {
    this.#closed = true;
    for (const child of [...this.#idle, ...this.#busy]) child.stop();
  }

  /** An installation always leaves one process to the others. */
  #queueOf(installationId: number): PQueue {
    let queue = this.#installations.get(installationId);
    if (!queue) {
      queue = new PQueue({ concurrency: Math.max(1, this.#limits.processes - 1) });
      queue.on("idle", () => this.#installations.delete(installationId));
      this.#installations.set(installationId, queue);
    }
    return queue;
  }

  async #analyseNow(analysis: Analysis): Promise<Report> {
    const warm = this.#takeIdle(analysis.installationId);
    try {
      if (warm) return await this.#analyseIn(warm, analysis);
    } catch (error) {
      // A change is blamed for running out of memory only in a process that it had to itself.
      if (!(error instanceof ProcessDied)) throw error;
    }
    if (this.#closed) throw new Error("The server is shutting down");
    return this.#analyseIn(new Child(this.#program, this.#limits), analysis);
  }

  #takeIdle(installationId: number): Child | undefined {
    const alive = this.#idle.filter((child) => child.isAlive);
    const taken = alive.find((child) => child.lastServed === installationId) ?? alive[0];
    this.#idle = alive.filter((child) => child !== taken);
    return taken;
  }

  async #analyseIn(child: Child, analysis: Analysis): Promise<Report> {
    this.#busy.add(child);
    try {
      return await child.analyse(analysis);
    } finally {
      this.#busy.delete(child);
      this.#idle.unshift(child);
    }
  }
}
