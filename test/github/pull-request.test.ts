import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { checkPullRequest, parseTarget } from "../../src/cli/pull-request.js";
import { SourceFile } from "../../src/model/index.js";
import { CONFIG, FAULTY, FIXED, RULE, RULE_OFF, unavailable } from "../bot/fixtures.js";
import { serveBehindNock } from "../fake-github/behind-nock.js";
import { Reply } from "../fake-github/wire.js";

let github;
let repo;
beforeEach(() => {
  github = serveBehindNock();
  repo = github.createRepo(undefined, "example/widgets");
  vi.stubEnv("GITHUB_API_URL", `${github.url}/api/v3/`);
  vi.stubEnv("GITHUB_TOKEN", github.tokenFor(repo));
});
afterEach(() => void vi.unstubAllEnvs());

const rulesFound = async (target = "example/widgets#1", configFile?) =>
  (await checkPullRequest(target, { configFile })).report.findings.map(({ rule }) => rule);

test("a pull request is named by number or by URL", async () => {
  repo.open(FAULTY);
  expect(await rulesFound()).toEqual([RULE]);
  expect(await rulesFound(`${github.url}/example/widgets/pull/1/files#diff-1`)).toEqual([RULE]);
});

test("a site's URL belongs to the API on its api. host", () => {
  const target = parseTarget("https://github.example/a/b.c/pull/7", new URL("https://api.github.example"));
  expect(target).toEqual({ name: { owner: "a", repo: "b.c" }, number: 7 });
});

test("a merged pull request is judged against the base that it had", async () => {
  repo.open(FAULTY).merge();
  expect(await rulesFound()).toEqual([RULE]);
});

test("an earlier commit of it can be judged, and under a single rule", async () => {
  const pull = repo.open(FAULTY);
  const headSha = pull.head;
  pull.push(FIXED);
  const findingsWith = async (options) => (await checkPullRequest("example/widgets#1", options)).report.findings;
  expect(await findingsWith({})).toEqual([]);
  expect(await findingsWith({ headSha })).toMatchObject([{ rule: RULE }]);
  expect(await findingsWith({ headSha, only: ["pause/*"] })).toEqual([]);
});

test("the base's config applies, unless another is given", async () => {
  repo.push(RULE_OFF);
  repo.open(FAULTY);
  expect(await rulesFound()).toEqual([]);
  expect(await rulesFound(undefined, SourceFile.of("ctrlvet.yml", "{}"))).toEqual([RULE]);
});

test("a broken config is an error", async () => {
  repo.open({ [CONFIG]: "mode: gentle\n" });
  await expect(rulesFound()).rejects.toThrow(`${CONFIG}:1: mode must be`);
});

test.each(["widgets#1", "example/widgets", "example/..#1", "http://127.0.0.1:9/example/widgets/issues/1"])(
  "%s names no pull request",
  (target) => expect(rulesFound(target)).rejects.toThrow("--pr takes OWNER/REPO#NUMBER"),
);

test("a URL on another host sends the token nowhere", async () => {
  await expect(rulesFound("http://127.0.0.1:7/example/widgets/pull/1")).rejects.toThrow("Set GITHUB_API_URL");
  expect(github.calls).toEqual([]);
});

test("a failure says what to do", async () => {
  await expect(rulesFound()).rejects.toThrow("cannot read example/widgets#1 from 127.0.0.1:9: it was not found");
  const inAnHour = { "x-ratelimit-reset": String(Math.ceil(Date.now() / 1000) + 3600) };
  github.sabotage(/pulls/, () => new Reply(403, "API rate limit exceeded", inAnHour));
  await expect(rulesFound()).rejects.toThrow("the rate limit is used up");
  vi.stubEnv("GITHUB_TOKEN", "expired");
  await expect(rulesFound()).rejects.toThrow("GITHUB_TOKEN was rejected");
});

test.each([
  ["an outage", /git\/blobs/, unavailable],
  ["an answer that is cut short", /git\/trees/, (serve) => new Reply(200, serve().body.subarray(0, 1))],
  ["a short rate limit", /compare/, () => new Reply(429, "Slow down", { "retry-after": "1" })],
])("%s is retried", async (_, pattern, fault) => {
  repo.open(FAULTY);
  github.sabotage(pattern, fault);
  expect(await rulesFound()).toEqual([RULE]);
});

test("a lasting outage ends after five attempts", async () => {
  github.sabotage(/pulls/, unavailable, Infinity);
  await expect(rulesFound()).rejects.toThrow("Service Unavailable");
  expect(github.calls).toHaveLength(5);
});
