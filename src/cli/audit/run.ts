import { ProcessPool, type PoolLimits } from "../../bot/isolation/process-pool.js";
import { packageFile, type AuditedRepository } from "../../model/index.js";
import { warn } from "../output.js";
import { Progress } from "./progress.js";
import type { Audited, Task } from "./task.js";

/** Results wait in memory for a slow repository before them. This many for each process bounds that. */
const AHEAD_PER_PROCESS = 16;

/** Audits repositories in parallel, and gives the results in the tasks' order. */
export async function* runAll(tasks: readonly Task[], limits: PoolLimits): AsyncGenerator<AuditedRepository> {
  // Unlike the App's, these processes do their own reading, so they need git's settings and the token.
  const pool = new ProcessPool<Task, Audited>(limits, { path: packageFile("dist/audit.js"), env: process.env });
  const progress = new Progress(tasks.length);

  async function run(task: Task): Promise<AuditedRepository> {
    try {
      const { repository, warnings } = await pool.run((child) => child.ask(task, "audited"));
      progress.hide();
      warnings.forEach(warn);
      return repository;
    } catch (error) {
      return { name: task.target.name, commit: null, error: (error as Error).message };
    } finally {
      progress.advance();
    }
  }

  const waiting = [...tasks];
  const started = waiting.splice(0, limits.processes * AHEAD_PER_PROCESS).map(run);
  try {
    for (let next; (next = started.shift());) {
      progress.show();
      const repository = await next;
      started.push(...waiting.splice(0, 1).map(run));
      progress.hide();
      yield repository;
    }
  } finally {
    pool.close();
    progress.hide();
  }
}
