import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { expect, test } from "vitest";
import { diagnose } from "../../src/bot/doctor/index.js";
import { diagnoseRedis } from "../../src/bot/doctor/redis.js";
import { serveBehindNock } from "../fake-github/behind-nock.js";
import type { FakeGitHub } from "../fake-github/github.js";
import { MANIFEST } from "../fake-github/manifest.js";
import { Reply } from "../fake-github/wire.js";
import { folderWith } from "../support/folders.js";
import { launch, openGitHub } from "../support/serve.js";
import { unavailable } from "./fixtures.js";

function deliver(github: FakeGitHub, status_code: number, fields = {}) {
  const guid = String(github.nextId());
  github.hook.deliveries.unshift({ guid, status_code, status: "timed out", delivered_at: github.now(), ...fields });
}

function healthy(github = serveBehindNock()) {
  github.createRepo();
  deliver(github, 200);
  return github;
}

/** What is not in order, a line each. */
async function complaints(github: FakeGitHub, variables = {}) {
  const diagnoses = await diagnose({ ...github.environment, ...variables });
  return diagnoses.flatMap(({ status, text, cure }) => (status === "ok" ? [] : [`${status}: ${text} ${cure}`]));
}

test("a sound deployment has no complaint, and is only read", async () => {
  const github = healthy();
  expect(await complaints(github)).toEqual([]);
  expect(github.calls).toEqual([
    "GET /app",
    "GET /app/installations",
    "GET /app/hook/config",
    "GET /app/hook/deliveries",
  ]);
});

const setUrl = (url: string) => (github) => (github.hook.config.url = url);

test.each([
  [
    /^problem: .*org1 lacks the permission issues: write, so labels.*accept.*installations\/\d+/,
    ({ repos }) => (repos[0].permissions.issues = "read"),
  ],
  [/^problem: .*lacks the permission checks: write/, ({ repos }) => delete repos[0].permissions.checks],
  [/^warning: .*merge_queues: read/, ({ repos }) => delete repos[0].permissions.merge_queues],
  [
    /^problem: .*lacks the event push/,
    ({ repos }) => (repos[0].events = repos[0].events.filter((event) => event !== "push")),
  ],
  [/^problem: .*org2 is suspended/, (github) => (github.createRepo().suspendedAt = github.now())],
  [/^problem: .*installed nowhere.*installations\/new/, ({ repos }) => repos.pop()],
  [/^problem: The webhook has no URL/, setUrl("https://example.com/api/github/webhooks")],
  [
    /^problem: The webhook's URL, https:..ci.example.org., doesn't end in/,
    setUrl("https://me:hunter2@ci.example.org/?key=1"),
  ],
  [/^warning: .*not encrypted/, setUrl("http://ci.example.org/api/github/webhooks")],
  [/^warning: .*leads GitHub to itself/, setUrl("https://localhost/api/github/webhooks")],
  [/^problem: .*no secret/, ({ hook }) => delete hook.config.secret],
  [/^problem: .*forms/, ({ hook }) => (hook.config.content_type = "form")],
  [/^warning: .*certificate/, ({ hook }) => (hook.config.insecure_ssl = "1")],
  [/^warning: .*no recent delivery/, ({ hook }) => hook.deliveries.pop()],
  [
    /^problem: .* 2 failed with status 400.*WEBHOOK_SECRET/,
    (github) => [400, 400].forEach((status) => deliver(github, status)),
  ],
  [/^problem: .*"timed out".*DNS/, (github) => deliver(github, 0)],
  [/^warning: .*status 502.*Later ones arrived/, (github) => [502, 202].forEach((status) => deliver(github, status))],
  [/^warning: The recent deliveries could not be read/, (github) => github.sabotage(/deliveries/, unavailable)],
  [/^problem: .*no usable answer.*HTTPS_PROXY/, (github) => github.sabotage(/app$/, unavailable)],
  [
    /^problem: .*clock/,
    (github) =>
      github.sabotage(/app$/, () => new Reply(401, "'Expiration time' claim ('exp') is too far in the future")),
  ],
])("finds %s", async (complaint, spoil) => {
  const github = healthy();
  spoil(github);
  expect(await complaints(github)).toEqual([expect.stringMatching(complaint)]);
});

test("a delivery that was sent again and arrived is no failure", async () => {
  const github = healthy();
  for (const status of [502, 200]) deliver(github, status, { guid: "same" });
  expect(await complaints(github)).toEqual([]);
});

test("what the App doesn't ask for is blamed on it, and not on each installation", async () => {
  const github = healthy();
  const permissions = { ...MANIFEST.default_permissions, issues: "read" };
  github.addRoutes({ "GET /app": () => ({ id: 1, slug: "ctrlvet", permissions }) });
  github.repos[0].permissions.issues = "read";
  expect(await complaints(github)).toEqual([
    expect.stringMatching(/The App lacks the permission issues: write.*Permissions & events/),
  ]);
});

test("another App's key, and settings that are wrong, are named", async () => {
  const PRIVATE_KEY = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({
    type: "pkcs8",
    format: "pem",
  });
  expect(await complaints(healthy(), { PRIVATE_KEY })).toEqual([
    expect.stringMatching(/rejects the key for App 4242.*APP_ID/),
  ]);
  expect(await complaints(healthy(), { PRIVATE_KEY: "nonsense", APP_ID: "" })).toEqual([
    expect.stringContaining("APP_ID is not set"),
    expect.stringContaining("PRIVATE_KEY does not give an RSA private key"),
  ]);
});

test.each([
  ["role:slave", "is a replica"],
  ["cluster_enabled:1", "cluster mode"],
  ["maxmemory_policy:allkeys-lru", "allkeys-lru"],
  ["redis_version:4.0.14", "too old"],
])("a Redis with %s is a problem", (line, text) => {
  expect(diagnoseRedis(`# Server\r\n${line}\r\n`)).toMatchObject([
    { status: "problem", text: expect.stringContaining(text) },
  ]);
});

test("the command exits 0 without a problem, and 1 with one and its cure", async () => {
  const github = healthy(await openGitHub());
  async function run() {
    const doctor = launch(["doctor"], folderWith(), github.environment);
    const [status] = await once(doctor.process, "close");
    return [status, doctor.output()];
  }
  expect(await run()).toEqual([
    0,
    expect.stringMatching(/^ok +The key is that of App 4242[^]*\n0 problems, 0 warnings.\n$/),
  ]);
  deliver(github, 404);
  expect(await run()).toEqual([1, expect.stringMatching(/\nproblem +Of the last .*404.*\n +Have the webhook's URL/)]);
});
