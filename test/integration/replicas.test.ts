import { expect, test } from "vitest";
import { FAILED, FAULTY, gate } from "../bot/fixtures.js";
import { deliverWebhooks } from "../fake-github/loopback.js";
import { eventually } from "../support/eventually.js";
import { ctrlvet, folderWith } from "../support/folders.js";
import { freePort } from "../support/free-port.js";
import { startRedis } from "../support/redis-server.js";
import { openGitHub, startServe } from "../support/serve.js";

test("a replica that is killed as it comments leaves one verdict and one comment, through another", async () => {
  const github = await openGitHub();
  const { url: REDIS_URL } = await startRedis();
  const doomed = await startServe(github, { REDIS_URL });
  await eventually(() => expect(github.calls).toContain("GET /app/installations"));
  github.sabotage(/POST .*\/reviews/, (serve) => {
    doomed.process.kill("SIGKILL");
    return serve();
  });
  const pull = github.createRepo().open(FAULTY);
  await deliverWebhooks(github, doomed.port);
  await eventually(() => expect(doomed.process.signalCode).toBe("SIGKILL"));

  // Only the queue knows of the push: its webhook is lost, and the survivor's resync finds nothing.
  pull.push({ "README.md": "changed" });
  github.addRoutes({ "GET /app/installations": () => [] });
  await startServe(github, { REDIS_URL });
  await eventually(() => expect(gate(pull)).toEqual(FAILED));
  expect([pull.reviewComments.length, pull.repo.runsOn(pull.head).length]).toEqual([1, 1]);
});

test("without Redis a replica is unhealthy and turns webhooks away, until Redis is back", async () => {
  const github = await openGitHub();
  const redis = await startRedis();
  const { port } = await startServe(github, { REDIS_URL: redis.url });
  const status = async (path: string) => (await fetch(`http://127.0.0.1:${port}${path}`)).status;
  await redis.stop();
  await eventually(async () => expect([await status("/healthz"), await status("/metrics")]).toEqual([503, 200]));
  const pull = github.createRepo().open(FAULTY);
  await expect(deliverWebhooks(github, port)).rejects.toThrow("500");

  await redis.start();
  await eventually(() => expect(gate(pull)).toEqual(FAILED));
  expect(await status("/healthz")).toBe(200);
});

test("a replica that can't reach Redis refuses to start, without showing its password", async () => {
  const REDIS_URL = `redis://:hunter2@127.0.0.1:${await freePort()}`;
  const env = { ...(await openGitHub()).environment, REDIS_URL };
  const { status, stderr } = ctrlvet(["serve"], { cwd: folderWith(), env });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^ctrlvet: cannot connect to REDIS_URL: .*ECONNREFUSED/)]);
  expect(stderr).not.toContain("hunter2");
});
