import { type ChildProcess, fork } from "node:child_process";
import type { Blobs } from "../../github/snapshot.js";
import type { Report } from "../../model/index.js";
import { type Analysis, CouldNotRun } from "./analyser.js";
import type { FromChild, ToChild } from "./protocol.js";

const MB = 1024 * 1024;
/** A message is copied on both sides, so a large repository crosses in parts. */
const BATCH_BYTES = 8 * MB;
const KEPT_STDERR_CHARS = 2000;

export interface Limits {
  readonly deadlineMs: number;
  readonly memoryMb: number;
}

/** The process ended by itself, which an earlier analysis in it may have caused. */
export class ProcessDied extends CouldNotRun {}

/** The server's handle on one analysis process. It does one analysis at a time. */
export class Child {
  /** The installation that it last worked for, whose files it is likeliest to have. */
  lastServed?: number;
  readonly #process: ChildProcess;
  readonly #limits: Limits;
  readonly #ready: Promise<unknown>;
  #awaited?: { resolve(message: FromChild): void; reject(error: Error): void };
  #end?: Error;
  #stderr = "";

  constructor(program: string, limits: Limits) {
    this.#limits = limits;
    this.#process = fork(program, [String(limits.memoryMb * MB)], {
      env: {},
      // Below the cap, so that garbage is collected before it counts.
      execArgv: [`--max-old-space-size=${Math.floor(limits.memoryMb * 0.75)}`],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    this.#process.stderr?.on("data", (chunk) => (this.#stderr = `${this.#stderr}${chunk}`.slice(-KEPT_STDERR_CHARS)));
    this.#process.on("message", (message: FromChild) => this.#awaited?.resolve(message));
    this.#process.on("error", (error) => this.stop(error));
    this.#process.on("close", (code, signal) => this.stop(this.#explain(code, signal)));
    this.#ready = this.#expect("ready").catch(() => undefined);
  }

  get isAlive(): boolean {
    return !this.#end;
  }

  async analyse({ installationId, head, base, renames, config, blobs }: Analysis): Promise<Report> {
    this.lastServed = installationId;
    const { deadlineMs, memoryMb } = this.#limits;
    const late = () => this.stop(new CouldNotRun(`the analysis took longer than the limit of ${deadlineMs / 1000} s`));
    const deadline = setTimeout(late, deadlineMs);
    try {
      await this.#ready;
      const { shas } = await this.#ask({ type: "task", task: { head, base, renames, config } }, "missing");
      for (const batch of batches(blobs, shas)) await this.#send({ type: "blobs", blobs: batch });
      const { report, residentBytes } = await this.#ask({ type: "run" }, "report");
      // WASM memory never shrinks, and the next analysis needs most of the cap.
      if (residentBytes > (memoryMb * MB) / 2) this.stop();
      return report;
    } catch (error) {
      // A parser that threw may be left in any state.
      this.stop();
      throw error;
    } finally {
      clearTimeout(deadline);
    }
  }

  stop(reason = new Error("The analysis process was stopped")): void {
    this.#end ??= reason;
    this.#awaited?.reject(this.#end);
    this.#process.kill("SIGKILL");
  }

  #ask<Type extends FromChild["type"]>(message: ToChild, type: Type) {
    const answer = this.#expect(type);
    void this.#send(message);
    return answer;
  }

  /** Never rejects: a message fails only when the process has ended, and the next answer says how. */
  #send(message: ToChild): Promise<void> {
    return new Promise((resolve) => (this.#end ? resolve() : this.#process.send(message, () => resolve())));
  }

  async #expect<Type extends FromChild["type"]>(type: Type): Promise<Extract<FromChild, { type: Type }>> {
    if (this.#end) throw this.#end;
    const message = await new Promise<FromChild>((resolve, reject) => (this.#awaited = { resolve, reject }));
    if (message.type === "error")
      throw new CouldNotRun(`the analysis crashed: ${message.error.message}`, { cause: message.error });
    if (message.type !== type) throw new Error(`The analysis process sent "${message.type}" instead of "${type}"`);
    return message as Extract<FromChild, { type: Type }>;
  }

  #explain(code: number | null, signal: NodeJS.Signals | null): Error {
    const options = { cause: new Error(this.#stderr || "It printed nothing") };
    // It ignores these once it has started, so the change had no part in this.
    if (signal === "SIGTERM" || signal === "SIGINT") return new Error(`The analysis process got ${signal}`, options);
    // The watchdog and the kernel kill; V8 aborts.
    if (signal === "SIGKILL" || signal === "SIGABRT")
      return new ProcessDied(
        `the analysis was killed, most likely at its memory cap of ${this.#limits.memoryMb} MB`,
        options,
      );
    return new ProcessDied(`the analysis process ended with ${signal ?? `status ${code}`}`, options);
  }
}

function* batches(blobs: Blobs, shas: readonly string[]): Iterable<Blobs> {
  let batch = new Map<string, Uint8Array>();
  let size = 0;
  for (const sha of shas) {
    const bytes = blobs.get(sha);
    if (!bytes) continue;
    batch.set(sha, bytes);
    size += bytes.length;
    if (size < BATCH_BYTES) continue;
    yield batch;
    batch = new Map();
    size = 0;
  }
  if (batch.size > 0) yield batch;
}
