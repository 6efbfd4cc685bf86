import PQueue from "p-queue";
import type { Blobs } from "../../github/snapshot.js";
import { packageFile } from "../../model/index.js";
import type { Analyser, Analysis } from "./analyser.js";
import type { Child } from "./child.js";
import { ProcessPool, type PoolLimits } from "./process-pool.js";
import type { FromChild, ToChild } from "./protocol.js";

/** A message is copied on both sides, so a large repository crosses in parts. */
const BATCH_BYTES = 8 * 1024 * 1024;

/** Analyses the App's changes, in processes that have no secrets. */
export class Pool {
  readonly #limits: PoolLimits;
  readonly #processes: ProcessPool<ToChild, FromChild>;
  readonly #installations = new Map<number, PQueue>();

  constructor(limits: PoolLimits, program = packageFile("dist/analysis.js")) {
    this.#limits = limits;
    this.#processes = new ProcessPool(limits, { path: program, env: {} });
  }

  readonly analyse: Analyser = async (analysis) => {
    const { installationId } = analysis;
    const run = () => this.#processes.run((child) => analyseIn(child, analysis), installationId);
    return (await this.#queueOf(installationId).add(run)).report;
  };

  close(): void {
    this.#processes.close();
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
}

async function analyseIn(child: Child<ToChild, FromChild>, { head, base, renames, config, blobs }: Analysis) {
  const { shas } = await child.ask({ type: "task", task: { head, base, renames, config } }, "missing");
  for (const batch of batches(blobs, shas)) await child.send({ type: "blobs", blobs: batch });
  return child.ask({ type: "run" }, "report");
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
