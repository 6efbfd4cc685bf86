import { Queue } from "bullmq";
import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import { checkRedis } from "../../src/bot/doctor/redis.js";
import { RedisQueue } from "../../src/bot/queue/redis.js";
import { createLog } from "../../src/bot/server/log.js";
import { eventually } from "../support/eventually.js";
import { describeQueue, emptied, manualWorker, pullJob } from "../support/queue-contract.js";
import { freePort } from "../support/free-port.js";
import { startRedis } from "../support/redis-server.js";

async function connect(url: string) {
  const queue = await RedisQueue.connect(url, createLog("silent"));
  onTestFinished(() => queue.drain(0));
  return queue;
}

async function replicas() {
  const { url } = await startRedis();
  return [await connect(url), await connect(url)];
}

describeQueue("the Redis queue", async () => connect((await startRedis()).url));

test("two replicas never run one key at once, and run it after its last add", async () => {
  const queues = await replicas();
  const running = new Set();
  const overlaps = [];
  const added = new Map();
  const seen = new Map();
  for (const queue of queues) {
    queue.start(async ({ job: { target } }) => {
      if (running.has(target.number)) overlaps.push(target.number);
      running.add(target.number);
      seen.set(target.number, added.get(target.number));
      await queue.depth();
      running.delete(target.number);
      return { kind: "done" };
    });
  }
  for (let index = 0; index < 300; index++) {
    added.set(index % 3, index);
    await queues[index % 2].add(pullJob(index % 3));
  }
  await emptied(queues[0]);
  expect(overlaps).toEqual([]);
  expect(seen).toEqual(added);
});

test("a dead replica's job is taken over with its flag, and so is a push during it", async () => {
  const [doomed, survivor] = await replicas();
  const stuck = manualWorker();
  const heir = manualWorker();
  doomed.start(stuck.runner);
  await doomed.add(pullJob(1, { rerun: true }));
  await stuck.run(0);
  await doomed.add(pullJob(1));
  await doomed.drain(0);

  survivor.start(heir.runner);
  expect((await heir.run(0)).job).toEqual(pullJob(1, { rerun: true }));
  heir.runs[0].finish();
  expect((await heir.run(1)).job).toEqual(pullJob(1));
});

test("a job that an earlier release stored is run, with its failures and its rerun flag", async () => {
  const { url } = await startRedis();
  const redis = new Redis(url);
  const earlier = new Queue("ctrlvet", { connection: redis });
  const job = `{"version":1,"installationId":1,"owner":"org1","repo":"r","target":{"kind":"pull","number":1},"rerun":false,"failures":2}`;
  await earlier.add("pull", JSON.parse(job), { deduplication: { id: "org1/r#1" } });
  await redis.set("ctrlvet:rerun:org1/r#1", 1);
  await earlier.close();
  redis.disconnect();

  const { runner, run } = manualWorker();
  (await connect(url)).start(runner);
  expect(await run(0)).toMatchObject({
    job: { version: 1, owner: "org1", target: { number: 1 }, rerun: true },
    attempt: 3,
  });
  (await run(0)).finish();
});

test("a job of a newer release is left for a replica that can read it", async () => {
  const [queue] = await replicas();
  const { runner, run, runs } = manualWorker();
  queue.start(runner);
  await queue.add(pullJob(1, { version: 3 }));
  await queue.add(pullJob(2));
  (await run(0)).finish();
  await eventually(async () => expect(await queue.depth()).toEqual({ waiting: 1, running: 0 }));
  expect(runs.map(({ job }) => job)).toEqual([pullJob(2)]);
});

test("only one replica gets a chore in each period", async () => {
  const [first, second] = await replicas();
  expect([await first.claim("resync", 3_600_000), await second.claim("resync", 3_600_000)]).toEqual([true, false]);
});

test("while Redis is down an add fails, and work goes on when it is back", async () => {
  const redis = await startRedis();
  const queue = await connect(redis.url);
  const { runner, run } = manualWorker();
  queue.start(runner);
  await queue.add(pullJob(1));
  const interrupted = await run(0);

  await redis.stop();
  await eventually(() => expect(queue.isAvailable).toBe(false));
  await expect(queue.add(pullJob(2))).rejects.toThrow();
  interrupted.fail(new Error("502"));

  await redis.start();
  expect((await run(1)).job).toEqual(pullJob(1));
  await eventually(() => queue.add(pullJob(3)));
  expect((await run(2)).job).toEqual(pullJob(3));
});

test("a Redis that a failover has made a replica is left and reported, until it takes writes again", async () => {
  const { url } = await startRedis();
  const queue = await connect(url);
  const admin = new Redis(url);
  onTestFinished(() => admin.disconnect());
  const connections = async () => Number(/total_connections_received:(\d+)/.exec(await admin.info("stats"))[1]);
  let recoveries = 0;
  queue.onRecovery(() => recoveries++);
  const before = await connections();

  await admin.replicaof("127.0.0.1", await freePort());
  await eventually(async () => expect(await connections()).toBeGreaterThan(before + 1));
  expect([queue.isAvailable, recoveries]).toEqual([false, 0]);

  await admin.replicaof("NO", "ONE");
  await eventually(() => expect([queue.isAvailable, recoveries]).toEqual([true, 1]));
  await queue.add(pullJob(1));
});

test("a drain ends while Redis is down", async () => {
  const redis = await startRedis();
  const queue = await connect(redis.url);
  queue.start(manualWorker().runner);
  await redis.stop();
  await expect(queue.drain(100)).resolves.toBeUndefined();
});

test("a server that isn't there is reported", async () => {
  await expect(connect(`redis://127.0.0.1:${await freePort()}`)).rejects.toThrow("ECONNREFUSED");
});

test("the doctor reads a real Redis's settings, writes nothing and shows no password", async () => {
  const { url } = await startRedis();
  const admin = new Redis(url);
  onTestFinished(() => admin.disconnect());
  expect([await checkRedis(url), await admin.dbsize()]).toMatchObject([[{ status: "ok" }], 0]);

  await admin.config("SET", "maxmemory-policy", "allkeys-lru");
  await admin.replicaof("127.0.0.1", await freePort());
  expect((await checkRedis(url)).map(({ text }) => text).join()).toMatch(/replica.*allkeys-lru/);

  await admin.config("SET", "requirepass", "right");
  const [refused] = await checkRedis(url.replace("//", "//:hunter2@"));
  expect([refused.text, JSON.stringify(refused)]).toEqual([
    expect.stringContaining("WRONGPASS"),
    expect.not.stringContaining("hunter2"),
  ]);
  expect(await checkRedis(`redis://127.0.0.1:${await freePort()}`)).toMatchObject([
    { text: expect.stringContaining("ECONNREFUSED") },
  ]);
});
