import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { attempt } from "../../src/bot/queue/attempt.js";
import { keyOf, RateLimited } from "../../src/bot/queue/index.js";
import { MemoryQueue } from "../../src/bot/queue/memory.js";
import { describeQueue, manualWorker, pullJob } from "../support/queue-contract.js";

describeQueue("the in-process queue", async () => {
  const queue = new MemoryQueue();
  onTestFinished(() => queue.drain(0));
  return queue;
});

test("a drain also runs what waits, since no one else would, but doesn't wait for a long rate limit", async () => {
  const queue = new MemoryQueue();
  const { runner, run } = manualWorker();
  queue.start(runner);
  await queue.add(pullJob(1));
  await queue.add(pullJob(1));
  const drained = queue.drain(3_600_000);
  (await run(0)).finish();
  (await run(1)).fail(new RateLimited(7_200_000));
  await drained;
  expect(await queue.depth()).toEqual({ waiting: 1, running: 0 });
});

test("the delay grows with each failure, and the job is abandoned in the end", async () => {
  const delays = [];
  for (let outcome; outcome?.kind !== "abandoned"; delays.push(outcome.delayMs)) {
    const turn = { job: pullJob(1), failures: delays.length, queuedAt: 0 };
    outcome = await attempt(() => Promise.reject(new Error("503")), turn);
  }
  expect(delays).toEqual([500, 1000, 2000, 4000, 8000, 16_000, 30_000, 60_000, 120_000, undefined]);
});

test("in any order of adds and outcomes, a key never runs twice at once and no add or rerun is lost", async () => {
  const step = fc.oneof(
    fc.record({ number: fc.nat(5), installationId: fc.nat(2), rerun: fc.boolean() }),
    fc.record({ end: fc.nat(), kind: fc.constantFrom("done", "retry", "rate-limited") }),
  );
  const property = fc.asyncProperty(fc.array(step, { maxLength: 60, size: "max" }), async (steps) => {
    const queue = new MemoryQueue();
    const running = new Map();
    const overlaps = [];
    const adds = [];
    let finishAtOnce = false;
    queue.start(async ({ job }) => {
      const key = keyOf(job);
      if (running.has(key)) overlaps.push(key);
      const covered = adds.filter((add) => add.key === key && (job.rerun || !add.rerun));
      const kind = finishAtOnce ? "done" : await new Promise((end) => running.set(key, end));
      running.delete(key);
      if (kind === "done") for (const add of covered) add.served = true;
      return { kind, delayMs: 0 };
    });
    for (const { number, end, kind, ...fields } of steps) {
      if (kind) [...running.values()][end % running.size]?.(kind);
      else {
        adds.push({ key: keyOf(pullJob(number, fields)), rerun: fields.rerun });
        await queue.add(pullJob(number, fields));
      }
      await new Promise(setImmediate);
    }
    finishAtOnce = true;
    for (const end of running.values()) end("done");
    await queue.drain(60_000);
    expect(overlaps).toEqual([]);
    expect(adds.filter(({ served }) => !served)).toEqual([]);
  });
  await fc.assert(property, { seed: 7, numRuns: 200 });
});
