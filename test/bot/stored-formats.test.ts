// What released versions have left on GitHub and in Redis. A later one must go on reading it, so these
// literals are never edited: a new format gets new ones beside them.
import { expect, test } from "vitest";
import { approvalMarker, replyMarker } from "../../src/bot/approval/record.js";
import { recordMarker, refusalMarker, findingMarker, fixPartMarker, reviewMarker } from "../../src/bot/state/marker.js";
import { keyOf } from "../../src/bot/queue/index.js";
import { GATE, scene } from "../approval/scene.js";
import { FAULTY, FIXED, gate, PASSED, SCRIPT } from "./fixtures.js";
import { Harness } from "./harness.js";

const BOT = "ctrlvet[bot]";
const FINDING = `"rule":"prune/no-allowlist","severity":"error","identity":"e44d1267988f29f95b94","fingerprint":"fdb526c8cca3c2cb5ae4","path":"hack/deploy.sh","isClosed":false`;

const stored = (kind: string, json: string) => `<!-- ctrlvet:v1 ${kind} ${Buffer.from(json).toString("base64")} -->`;

test("a marker is a versioned HTML comment around JSON in base64", () => {
  expect(refusalMarker.write({ comment: 7 })).toBe("<!-- ctrlvet:v1 refusal eyJjb21tZW50Ijo3fQ== -->");
});

test.each([
  ["record", recordMarker, `{"pull":1,"baseRef":"main","since":0,"handled":0,"reviewed":true}`],
  [
    "record",
    recordMarker,
    `{"pull":1,"baseRef":"main","since":5,"handled":7,"reviewed":false,"override":{"by":"a","reason":"b"},"formerOverrideBy":"c"}`,
  ],
  ["finding", findingMarker, `{${FINDING}}`],
  ["finding", findingMarker, `{${FINDING},"offer":"4f53cda18c2b"}`],
  ["review", reviewMarker, `{"fingerprints":["fdb526c8cca3c2cb5ae4"]}`],
  ["finding", findingMarker, `{${FINDING},"offer":"4f53cda18c2b","inBase":1}`],
  ["review", reviewMarker, `{"fingerprints":["fdb526c8cca3c2cb5ae4"],"identities":["e44d1267988f29f95b94"]}`],
  [
    "record",
    recordMarker,
    `{"pull":1,"baseRef":"main","since":0,"handled":0,"reviewed":true,"handledEditAt":"2026-01-01T00:00:00Z"}`,
  ],
  [
    "approval",
    approvalMarker,
    `{"pull":1,"passes":true,"since":5,"lgtm":[],"answered":[],"withdrawn":[],"sinceReview":4}`,
  ],
  ["record", recordMarker, `{"pull":1,"baseRef":"main","since":0,"handled":0,"reviewed":true,"refusedLabels":["a"]}`],
  ["fix-part", fixPartMarker, `{"identity":"e44d1267988f29f95b94","offer":"4f53cda18c2b","isOutdated":false}`],
  ["refusal", refusalMarker, `{"comment":7}`],
  [
    "approval",
    approvalMarker,
    `{"pull":1,"passes":true,"since":5,"lgtm":["comment:7"],"answered":["review:8"],"withdrawn":["line:6/approve"]}`,
  ],
  ["approval-reply", replyMarker, `{"statement":"comment:7","to":"a"}`],
])("the %s marker is read and written as it always was", (kind, marker, json) => {
  expect(marker.read(`${stored(kind, json)}\nText`)).toEqual(JSON.parse(json));
  expect(marker.write(JSON.parse(json))).toBe(stored(kind, json));
});

test("a marker with a field from a later release is still read", () => {
  expect(refusalMarker.read(stored("refusal", `{"comment":7,"later":true}`))).toEqual({ comment: 7 });
});

test.each([`{${FINDING}}`, `{${FINDING},"offer":"4f53cda18c2b"}`])(
  "a comment from an earlier release is neither repeated nor edited until its finding is fixed",
  async (json) => {
    const bot = await Harness.start();
    const pull = bot.github.createRepo().open(FAULTY);
    const body = `${stored("finding", json)}\nHeading\n\nMessage`;
    pull.review(BOT, { comments: [{ path: SCRIPT, line: 3, body }] });
    await bot.settle();
    expect(pull.reviewComments.map((comment) => comment.body)).toEqual([body]);
    pull.push(FIXED);
    await bot.settle();
    expect([gate(pull), pull.reviewComments[0].body]).toEqual([PASSED, expect.stringContaining("**Fixed in")]);
  },
);

test("check runs, statements and reactions keep their names", async () => {
  const { pull, repo, say } = await scene();
  const approval = await say("maintainer", "/approve");
  await say("maintainer", "/approve cancel");
  const lgtm = await say("writer", "/check\n/lgtm");
  expect(pull.check().external_id).toMatch(/^v1:1:[0-9a-f]{32}$/);
  expect(pull.check(GATE).external_id).toMatch(/^v1:1:[0-9a-f]{32}:failure$/);
  expect(approvalMarker.read(pull.check(GATE).output.summary)).toMatchObject({
    lgtm: [`comment:${lgtm.id}`],
    withdrawn: [`comment:${approval.id}/approve`],
  });
  expect([...repo.reactions].slice(-2)).toEqual([`issues/comments/${lgtm.id} +1`, `issues/comments/${lgtm.id} eyes`]);
});

test.each([
  [`{"kind":"pull","number":7}`, "org/repo#7"],
  [`{"kind":"merge-group","headSha":"a","baseSha":"b","headRef":"c","baseRef":"d"}`, "org/repo/merge-group@a"],
  [`{"kind":"commit","sha":"a"}`, "org/repo@a"],
  [`{"kind":"repository"}`, "org/repo"],
  [`{"kind":"repository","branch":"main"}`, "org/repo/into/main"],
])("the job %s is locked by its repository's name in version 1, and by its id in version 2", (target, key) => {
  expect(keyOf(JSON.parse(`{"owner":"Org","repo":"Repo","target":${target}}`))).toBe(key);
  const withId = JSON.parse(`{"version":2,"repositoryId":12,"owner":"Org","repo":"Repo","target":${target}}`);
  expect(keyOf(withId)).toBe(key.replace("org/repo", "12"));
});

test.each([
  [`{"kind":"pull","number":1}`, "pull"],
  [`{"kind":"commit","sha":"HEAD"}`, "pull"],
  [`{"kind":"repository"}`, "pull"],
  [`{"kind":"repository","branch":"main"}`, "pull"],
  [`{"kind":"merge-group","headSha":"GROUP","baseSha":"BASE","headRef":"REF","baseRef":"refs/heads/main"}`, "group"],
])("a stored job for %s is carried out", async (target, subject) => {
  const bot = await Harness.start();
  const repo = bot.github.createRepo();
  const pull = repo.open(FAULTY);
  const names = { HEAD: pull.head, GROUP: pull.enqueue(), BASE: repo.tip(), REF: `gh-readonly-queue/main/pr-1-0` };
  bot.github.outbox = [];
  const job = `{"version":1,"installationId":${repo.id},"owner":"org1","repo":"widgets","target":${target},"rerun":false}`;
  bot.enqueue(JSON.parse(job.replace(/[A-Z]{3,}/g, (name) => names[name])));
  await bot.settle();
  expect(repo.runsOn(subject === "pull" ? names.HEAD : names.GROUP)).toMatchObject([{ conclusion: "failure" }]);
});

test("a stored re-run is still one once it has its repository's id", async () => {
  const bot = await Harness.start();
  const pull = await bot.reviewed(FAULTY);
  const job = `{"version":1,"installationId":${pull.repo.id},"owner":"org1","repo":"widgets","target":{"kind":"pull","number":1},"rerun":true}`;
  bot.enqueue(JSON.parse(job));
  await bot.round();
  expect(bot.waiting).toEqual([`${pull.repo.id}#1`]);
  await bot.settle();
  expect(pull.repo.runsOn(pull.head)).toHaveLength(2);
});
