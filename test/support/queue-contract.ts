import { describe, expect, test } from "vitest";
import { attempt } from "../../src/bot/queue/attempt.js";
import { type Backend, CONCURRENCY } from "../../src/bot/queue/backend.js";
import { type Job, JOB_VERSION, Postponed, RateLimited } from "../../src/bot/queue/index.js";
import { eventually } from "./eventually.js";

export function pullJob(number: number, fields: Partial<Job> = {}): Job {
  const installationId = fields.installationId ?? 1;
  const target = { kind: "pull", number } as const;
  return {
    version: JOB_VERSION,
    installationId,
    repositoryId: installationId,
    owner: `org${installationId}`,
    repo: "r",
    target,
    rerun: false,
    ...fields,
  };
}

/** A worker whose runs last until the test ends them. */
export function manualWorker() {
  const runs = [];
  const worker = (job, { number }) =>
    new Promise<void>((finish, fail) => runs.push({ job, attempt: number, at: Date.now(), finish, fail }));
  return {
    runs,
    runner: (turn) => attempt(worker, turn),
    /** Waits for the run with this index to start. */
    run: (index: number) =>
      eventually(() => {
        expect(runs.length).toBeGreaterThan(index);
        return runs[index];
      }),
  };
}

export function emptied(queue: Backend) {
  return eventually(async () => expect(await queue.depth()).toEqual({ waiting: 0, running: 0 }));
}

/** What every queue promises. `open` gives an empty one that the caller's own hooks close. */
export function describeQueue(name: string, open: () => Promise<Backend>) {
  async function started(...jobs: Job[]) {
    const queue = await open();
    const worker = manualWorker();
    for (const job of jobs) await queue.add(job);
    queue.start(worker.runner);
    return { queue, ...worker };
  }

  describe(name, () => {
    test.each([
      [[true, false, false], true],
      [[false, false, true], true],
      [[false, false], false],
    ])("merges waiting jobs whose rerun flags are %j", async (flags, rerun) => {
      const { queue, run, runs } = await started(...flags.map((flag) => pullJob(1, { rerun: flag })));
      (await run(0)).finish();
      await emptied(queue);
      expect(runs.map(({ job }) => job)).toEqual([pullJob(1, { rerun })]);
    });

    test("runs once more, and never at the same time, for pushes during a run", async () => {
      const { queue, run, runs } = await started(pullJob(1));
      const first = await run(0);
      for (const job of [pullJob(1, { rerun: true }), pullJob(1), pullJob(2)]) await queue.add(job);
      expect((await run(1)).job).toEqual(pullJob(2));
      runs[1].finish();
      first.finish();
      expect((await run(2)).job).toEqual(pullJob(1, { rerun: true }));
      runs[2].finish();
      await emptied(queue);
      expect(runs).toHaveLength(3);
    });

    test("uses a rerun flag up", async () => {
      const { queue, run } = await started(pullJob(1, { rerun: true }));
      const first = await run(0);
      await queue.add(pullJob(1));
      first.finish();
      expect((await run(1)).job.rerun).toBe(false);
    });

    test("retries a failure, with its flag", async () => {
      const { run } = await started(pullJob(1, { rerun: true }));
      (await run(0)).fail(new Error("502"));
      expect(await run(1)).toMatchObject({ attempt: 2, job: { rerun: true } });
    });

    test("runs a delayed job at once when it is added again", async () => {
      const queue = await open();
      const turns = [];
      queue.start(async (turn) => (turns.push(turn) === 1 ? { kind: "retry", delayMs: 3_600_000 } : { kind: "done" }));
      await queue.add(pullJob(1, { rerun: true }));
      await eventually(async () =>
        expect([turns.length, await queue.depth()]).toEqual([1, { waiting: 1, running: 0 }]),
      );
      await queue.add(pullJob(1));
      await emptied(queue);
      expect(turns[1]).toMatchObject({ failures: 0, job: { rerun: true } });
    });

    test("holds a rate-limited installation's jobs back, and no one else's", async () => {
      const { queue, run, runs } = await started(pullJob(1));
      (await run(0)).fail(new RateLimited(3_600_000));
      await eventually(async () => expect(await queue.depth()).toEqual({ waiting: 1, running: 0 }));
      for (const job of [pullJob(1), pullJob(2), pullJob(1, { installationId: 2 })]) await queue.add(job);
      (await run(1)).finish();
      await eventually(async () => expect(await queue.depth()).toEqual({ waiting: 2, running: 0 }));
      expect(runs.map(({ job }) => job.installationId)).toEqual([1, 2]);
    });

    test("comes back after a rate limit without using an attempt", async () => {
      const { run } = await started(pullJob(1));
      (await run(0)).fail(new RateLimited(50));
      expect((await run(1)).attempt).toBe(1);
    });

    test.each([true, false])(
      "brings a postponed job back without using an attempt (keepsRerun: %s)",
      async (keepsRerun) => {
        const { run } = await started(pullJob(1, { rerun: true }));
        (await run(0)).fail(new Error("502"));
        (await run(1)).fail(new Postponed("lag", 50, keepsRerun));
        expect(await run(2)).toMatchObject({ attempt: 2, job: pullJob(1, { rerun: keepsRerun }) });
      },
    );

    test("ends a postponement for an event that comes during the run, or after it", async () => {
      const { queue, run } = await started(pullJob(1));
      const first = await run(0);
      await queue.add(pullJob(1));
      first.fail(new Postponed("pace", 3_600_000));
      (await run(1)).fail(new Postponed("pace", 3_600_000));
      await eventually(async () => expect(await queue.depth()).toEqual({ waiting: 1, running: 0 }));
      await queue.add(pullJob(1, { rerun: true }));
      expect((await run(2)).job).toEqual(pullJob(1, { rerun: true }));
    });

    test("keeps sets whose members expire each in its time", async () => {
      const { sets } = await open();
      for (const member of ["again", "kept", "deleted", "again"]) await sets.add("key", member, 3_600_000);
      await sets.add("key", "brief", 1);
      await sets.add("other", "kept", 3_600_000);
      expect([await sets.delete("key", "deleted"), await sets.delete("key", "deleted")]).toEqual([true, false]);
      await eventually(async () => expect(await sets.size("key")).toBe(2));
      const entries = await sets.entries("key");
      expect(entries.map(({ member }) => member)).toEqual(["kept", "again"]);
      expect(entries[0].remainingMs / 3_600_000).toBeCloseTo(1, 1);
      await sets.clear("key");
      expect([await sets.entries("key"), await sets.size("other")]).toEqual([[], 1]);
    });

    test("serves a newcomer while another installation's backlog is stuck", async () => {
      const backlog = Array.from({ length: 60 }, (_, number) => pullJob(number));
      const { queue, run, runs } = await started(...backlog);
      await run(CONCURRENCY.perInstallation - 1);
      await queue.add(pullJob(1, { installationId: 2 }));
      expect((await run(CONCURRENCY.perInstallation)).job.installationId).toBe(2);
      expect(runs).toHaveLength(CONCURRENCY.perInstallation + 1);
    });

    test("lets installations take turns when every place is taken", async () => {
      const jobs = [1, 2, 3, 4, 5, 6, 7, 8].flatMap((installationId) =>
        [1, 2, 3, 4].map((number) => pullJob(number, { installationId })),
      );
      const { run, runs } = await started(...jobs);
      await run(CONCURRENCY.total - 1);
      expect(new Set(runs.map(({ job }) => job.installationId)).size).toBe(8);
      expect(runs).toHaveLength(CONCURRENCY.total);
    });

    test("drains only once the running job has finished", async () => {
      const { queue, run } = await started(pullJob(1));
      const first = await run(0);
      const order = [];
      const drained = queue.drain(60_000).then(() => order.push("drained"));
      await queue.depth();
      order.push("finished");
      first.finish();
      await drained;
      expect(order).toEqual(["finished", "drained"]);
    });

    test("gives up draining a job that hangs", async () => {
      const { queue, run } = await started(pullJob(1));
      await run(0);
      await expect(queue.drain(20)).resolves.toBeUndefined();
    });
  });
}
