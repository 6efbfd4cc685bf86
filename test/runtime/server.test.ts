import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { Postponed } from "../../src/bot/queue/index.js";
import { MAX_WEBHOOK_BYTES } from "../../src/bot/server/http.js";
import { readSettings, startApp } from "../../src/bot/server/index.js";
import { createLog } from "../../src/bot/server/log.js";
import { eventually } from "../support/eventually.js";
import { pullJob } from "../support/queue-contract.js";
import { CREDENTIALS, PEM } from "./credentials.js";

const TOKEN = `ghs_${"t0ken".repeat(8)}`;

/** A GitHub Enterprise Server that gives out tokens, and answers everything else with one status. */
async function startGitHub(status: number) {
  const requests = [];
  const server = createServer((incoming, response) => {
    requests.push(`${incoming.method} ${incoming.url}`);
    const wantsToken = incoming.url.endsWith("/access_tokens");
    response.writeHead(wantsToken ? 201 : status, { "content-type": "application/json" });
    response.end(JSON.stringify(wantsToken ? { token: TOKEN, expires_at: "2999-01-01T00:00:00Z" } : {}));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { host: `127.0.0.1:${server.address().port}`, requests };
}

/** The real server around a bot that queues every `pull_request` event. */
async function start({
  reconcile = async () => {},
  resync = async () => {},
  status = 200,
  variables = {},
  settings = {},
} = {}) {
  const github = await startGitHub(status);
  const lines = [];
  const local = { HOST: "127.0.0.1", PORT: "0", GHE_HOST: github.host, GHE_PROTOCOL: "http" };
  const createBot = ({ probot, queue }) => ({
    registerWebhooks: () => probot.on("pull_request", ({ payload }) => queue.add(pullJob(payload.number))),
    reconcile: (job) => reconcile(job, probot),
    resync,
  });
  const log = createLog("trace", { write: (line) => lines.push(line) });
  const app = await startApp(
    { ...readSettings({ ...CREDENTIALS, ...local, ...variables }), ...settings },
    createBot,
    log,
  );
  onTestFinished(() => app.stop());

  const url = `http://127.0.0.1:${app.port}`;
  const text = async (path: string) => (await fetch(url + path)).text();
  async function deliver(body = '{"action":"opened","number":1,"body":"private prose"}', secret = "a-webhook-secret") {
    const headers = {
      "content-type": "application/json",
      "x-github-event": "pull_request",
      "x-github-delivery": "1",
      "x-hub-signature-256": `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`,
    };
    return (await fetch(`${url}/api/github/webhooks`, { method: "POST", headers, body })).status;
  }
  return { app, url, text, deliver, lines, github };
}

test("serves its routes and nothing else", async () => {
  const { url, text } = await start();
  expect(await text("/healthz")).toBe("ok\n");
  expect(await text("/metrics")).toContain('ctrlvet_queue_depth{state="waiting"} 0');
  expect(await text("/rules/pause/missing")).toMatch(/<h1>pause\/missing<\/h1>[^]*<table>/);
  for (const path of ["/", "/probot", "/rules/pause/missing.ts", "/rules/..%2Fpackage.json", "/api/github/webhooks"])
    expect((await fetch(url + path)).status).toBe(404);
});

test("queues only a delivery that is signed and whole", async () => {
  const jobs = [];
  const { deliver, text } = await start({ reconcile: async (job) => void jobs.push(job) });
  expect([await deliver(undefined, "development"), await deliver("{"), await deliver("")]).toEqual([400, 400, 400]);
  expect(await deliver()).toBe(200);
  await eventually(() => expect(jobs).toEqual([pullJob(1)]));
  const metrics = await text("/metrics");
  expect(metrics).toContain('ctrlvet_webhooks_total{status="400"} 3');
  expect(metrics).toContain("ctrlvet_time_to_verdict_seconds_count 1");
});

test("takes a delivery of 25 MB, and no more", async () => {
  const { deliver } = await start();
  expect(await deliver('{"number":1}'.padEnd(MAX_WEBHOOK_BYTES))).toBe(200);
  expect(await deliver('{"number":1}'.padEnd(MAX_WEBHOOK_BYTES + 1))).toBe(413);
});

test.each([
  ["says that it is too long, before any of it comes", { "content-length": MAX_WEBHOOK_BYTES + 1 }, 0],
  ["has no stated length, before it ends", { "transfer-encoding": "chunked" }, MAX_WEBHOOK_BYTES + 1],
])("refuses a body that %s", async (_, headers, sent) => {
  const { url } = await start();
  const unfinished = request(`${url}/api/github/webhooks`, { method: "POST", headers });
  unfinished.flushHeaders();
  unfinished.write(Buffer.alloc(sent));
  const [response] = await once(unfinished, "response");
  unfinished.destroy();
  expect(response.statusCode).toBe(413);
});

test("sends a failing write to the Enterprise Server once, counts it, and logs no secret", async () => {
  async function reconcile(job, probot) {
    const octokit = await probot.auth(job.installationId);
    await octokit.rest.checks.create({ owner: "o", repo: "r", name: "ctrlvet", head_sha: "0" });
  }
  const variables = { CTRLVET_DRAIN_SECONDS: "0" };
  const { app, deliver, text, github, lines } = await start({ reconcile, status: 502, variables });
  await deliver(undefined, "forged");
  await deliver();
  await eventually(async () => expect(await text("/metrics")).toMatch(/job_failures_total{outcome="retry"} [1-9]/));
  expect(await text("/metrics")).toContain('ctrlvet_github_api_calls_total{method="POST",status="201"} 1');
  await app.stop();

  expect(new Set(github.requests)).toEqual(
    new Set(["POST /api/v3/app/installations/1/access_tokens", "POST /api/v3/repos/o/r/check-runs"]),
  );
  await eventually(() => {
    const failures = lines.map((line) => JSON.parse(line)).filter(({ job }) => job === "org1/r#1");
    expect(failures[0]).toMatchObject({ level: "warn", attempt: 1, err: { status: 502 } });
    expect(failures).toHaveLength(github.requests.length - 1);
  });
  expect(lines.join("")).not.toMatch(/t0ken|a-webhook-secret|private prose|sha256=|eyJ/);
});

test("a pull request that reaches its cap on writes is logged as an error, and counted", async () => {
  const reconcile = () => Promise.reject(new Postponed("write-cap", 3_600_000));
  const { deliver, text, lines } = await start({ reconcile });
  await deliver();
  await eventually(async () => expect(await text("/metrics")).toContain('jobs_postponed_total{reason="write-cap"} 1'));
  expect(lines.map((line) => JSON.parse(line))).toContainEqual(
    expect.objectContaining({ level: "error", job: expect.stringMatching(/#1$/), msg: expect.stringContaining("cap") }),
  );
});

test("the log masks credentials wherever they stand", () => {
  const lines = [];
  const secrets = [PEM, TOKEN, "eyJhbGc.eyJpc3M.c2ln", "redis://:hunter2@cache:6379", "/x.tar.gz?token=hunter2"];
  for (const secret of secrets) {
    const err = new Error("failed", { cause: new Error(`with ${secret} inside`) });
    createLog("info", { write: (line) => lines.push(line) }).error({ err, other: secret }, secret);
  }
  expect(lines.map((line) => JSON.parse(line).msg.includes("[redacted]"))).toEqual(secrets.map(() => true));
  for (const part of [PEM.split("\n")[2], "t0ken", "c2ln", "hunter2"]) expect(lines.join("")).not.toContain(part);
});

test("resyncs on start, again after a failure, and in every period", async () => {
  let resyncs = 0;
  async function resync() {
    if (++resyncs === 1) throw new Error("GitHub is down");
  }
  const { text } = await start({ resync, settings: { resyncIntervalMs: 1000 } });
  await eventually(() => expect(resyncs).toBeGreaterThanOrEqual(3));
  expect(await text("/metrics")).toContain("ctrlvet_resync_failures_total 1");
});

test("a drain stops listening, and then waits for the job in hand", async () => {
  const order = [];
  let finish;
  const { app, deliver, text } = await start({ reconcile: () => new Promise((resolve) => (finish = resolve)) });
  await deliver();
  await eventually(() => expect(finish).toBeDefined());
  const stopped = app.stop().then(() => order.push("stopped"));
  await eventually(() => expect(text("/healthz")).rejects.toThrow());
  order.push("finished");
  finish();
  await stopped;
  expect(order).toEqual(["finished", "stopped"]);
});

test("names the port when it is taken", async () => {
  const { app } = await start();
  await expect(start({ variables: { PORT: `${app.port}` } })).rejects.toThrow(`PORT ${app.port} (EADDRINUSE)`);
});
