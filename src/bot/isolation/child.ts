import { type ChildProcess, fork } from "node:child_process";
import { CouldNotRun } from "./analyser.js";
import type { Lifecycle, Message } from "./protocol.js";

const MB = 1024 * 1024;
const KEPT_STDERR_CHARS = 2000;

export interface Limits {
  readonly deadlineMs: number;
  readonly memoryMb: number;
}

export interface Program {
  /** A script that calls `answerParent`. */
  readonly path: string;
  readonly env: NodeJS.ProcessEnv;
}

/** What a job ends with: the process's last answer. */
export interface LastAnswer {
  readonly residentBytes: number;
}

/** The process ended by itself, which an earlier analysis in it may have caused. */
export class ProcessDied extends CouldNotRun {}

/** The parent's handle on one analysis process. It does one job at a time. */
export class Child<Request extends Message, Answer extends Message> {
  /** Whom it last worked for, whose files it is likeliest to have. */
  lastServed?: number;
  readonly #process: ChildProcess;
  readonly #limits: Limits;
  readonly #ready: Promise<unknown>;
  #awaited?: { resolve(message: Message): void; reject(error: Error): void };
  #end?: Error;
  #stderr = "";

  constructor({ path, env }: Program, limits: Limits) {
    this.#limits = limits;
    this.#process = fork(path, [String(limits.memoryMb * MB)], {
      env,
      // Below the cap, so that garbage is collected before it counts.
      execArgv: [`--max-old-space-size=${Math.floor(limits.memoryMb * 0.75)}`],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    this.#process.stderr?.on("data", (chunk) => (this.#stderr = `${this.#stderr}${chunk}`.slice(-KEPT_STDERR_CHARS)));
    this.#process.on("message", (message: Message) => this.#awaited?.resolve(message));
    this.#process.on("error", (error) => this.stop(error));
    this.#process.on("close", (code, signal) => this.stop(this.#explain(code, signal)));
    this.#ready = this.#expect("ready").catch(() => undefined);
  }

  get isAlive(): boolean {
    return !this.#end;
  }

  /** Runs a job, which talks to the process with `ask` and `send`, within the limits. */
  async run<Result extends LastAnswer>(job: (child: this) => Promise<Result>): Promise<Result> {
    const { deadlineMs, memoryMb } = this.#limits;
    const late = () => this.stop(new CouldNotRun(`the analysis took longer than the limit of ${deadlineMs / 1000} s`));
    const deadline = setTimeout(late, deadlineMs);
    try {
      await this.#ready;
      const result = await job(this);
      // A process seldom gives memory back, and the next analysis needs most of the cap.
      if (result.residentBytes > (memoryMb * MB) / 2) this.stop();
      return result;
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

  ask<Type extends Answer["type"]>(message: Request, type: Type): Promise<Extract<Answer, { type: Type }>> {
    const answer = this.#expect(type);
    void this.send(message);
    return answer as Promise<Extract<Answer, { type: Type }>>;
  }

  /** Never rejects: a message fails only when the process has ended, and the next answer says how. */
  send(message: Request): Promise<void> {
    return new Promise((resolve) => (this.#end ? resolve() : this.#process.send(message, () => resolve())));
  }

  async #expect(type: string): Promise<Message> {
    if (this.#end) throw this.#end;
    const message = await new Promise<Message>((resolve, reject) => (this.#awaited = { resolve, reject }));
    if (isCrash(message))
      throw new CouldNotRun(`the analysis crashed: ${message.error.message}`, { cause: message.error });
    if (message.type !== type) throw new Error(`The analysis process sent "${message.type}" instead of "${type}"`);
    return message;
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

function isCrash(message: Message): message is Extract<Lifecycle, { type: "error" }> {
  return message.type === "error";
}
