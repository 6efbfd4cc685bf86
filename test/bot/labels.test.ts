import { beforeEach, expect, test } from "vitest";
import { CODE, explanation, HOLD, OWNED } from "../approval/scene.js";
import { Reply } from "../fake-github/wire.js";
import {
  APPROVED,
  CHANGES_NEEDED,
  CLEAN,
  FAILED,
  FAULTY,
  gate,
  PASSED,
  standing,
  summary,
  unavailable,
} from "./fixtures.js";
import { Harness } from "./harness.js";

let bot: Harness;
beforeEach(async () => void (bot = await Harness.start()));

const labelWrites = () => bot.github.writes.filter((write) => write.endsWith("/labels"));

function withoutPermission(files?) {
  const repo = bot.github.createRepo(files);
  repo.permissions.issues = "read";
  return repo;
}

test("a missing label is created once, with a colour and a description", async () => {
  const repo = bot.github.createRepo();
  const pulls = [repo.open(FAULTY), repo.open(FAULTY)];
  await bot.settle();
  expect(repo.labels).toEqual([
    { name: CHANGES_NEEDED, color: "cf222e", description: expect.stringContaining("error") },
  ]);
  expect([pulls.map(gate), bot.setbacks]).toEqual([[FAILED, FAILED], []]);
});

test("a label that the repository has keeps its look and its case, and needs no permission", async () => {
  const repo = withoutPermission();
  repo.labels.push({ name: "Conventions/Approved", color: "123456" });
  const pull = repo.open(CLEAN);
  await bot.settle();
  expect([pull.labels, repo.labels.length, await bot.secondPass()]).toEqual([["Conventions/Approved"], 1, []]);
});

test.each([/GET .*\/labels\//, /POST .*widgets\/labels/])(
  "an outage of %s delays no check and leaves no grey label",
  async (route) => {
    bot.github.sabotage(route, unavailable);
    const pull = bot.github.createRepo().open(FAULTY);
    await bot.deliver();
    await bot.round();
    expect(gate(pull)).toEqual(["failure"]);
    await bot.settle();
    expect([gate(pull), pull.repo.labels[0].color]).toEqual([FAILED, "cf222e"]);
  },
);

test("without the permission the review goes on, and its one check says what is missing", async () => {
  const repo = withoutPermission();
  const pull = repo.open(FAULTY);
  await bot.settle();
  pull.push(CLEAN);
  await bot.settle();
  expect([gate(pull), standing(pull).length, repo.checkRuns.length, labelWrites().length]).toEqual([
    ["failure"],
    1,
    2,
    1,
  ]);
  expect(summary(pull)).toMatch(/`conventions\/changes-needed`.*`issues: write`/);
  expect(await bot.secondPass()).toEqual([`POST /repos/${repo.fullName}/labels`]);
});

test.each([
  ["the permission is granted", (pull) => pull.repo.grant("issues", "write")],
  ["someone creates it", (pull) => pull.repo.labels.push({ name: APPROVED }) && pull.comment("writer", "/check")],
])("the label comes and the note goes once %s", async (_, cure) => {
  const pull = withoutPermission().open(CLEAN);
  await bot.settle();
  await bot.resync();
  cure(pull);
  await bot.settle();
  expect([gate(pull), summary(pull)]).toEqual([PASSED, expect.not.stringContaining("issues: write")]);
});

test("a label that GitHub refuses to add is tried once, and again on /check", async () => {
  bot.github.sabotage(/POST .*issues\/1\/labels/, () => new Reply(403, "Forbidden"), Infinity);
  const pull = await bot.reviewed(FAULTY);
  expect([labelWrites().length, summary(pull), await bot.resync()]).toEqual([
    2,
    expect.stringContaining(CHANGES_NEEDED),
    [],
  ]);
  bot.github.heal();
  pull.comment("contributor", "/check");
  await bot.settle();
  expect(gate(pull)).toEqual(FAILED);
});

test("pull requests that share a head agree on what is missing", async () => {
  const repo = withoutPermission();
  repo.labels.push({ name: APPROVED });
  const first = repo.open(FAULTY);
  repo.open({}, { from: first.head, draft: true });
  await bot.settle();
  expect([summary(first), await bot.resync()]).toEqual([expect.stringContaining(CHANGES_NEEDED), []]);
});

test("a hold that can't be shown keeps lgtm off, for a merger that reads labels", async () => {
  const repo = withoutPermission(OWNED);
  repo.labels.push({ name: "approved" }, { name: "lgtm" });
  const pull = repo.open(CODE, { author: "writer" });
  await bot.settle();
  pull.comment("maintainer", "/approve\n/lgtm\n/hold");
  await bot.settle();
  expect([pull.labels, explanation(pull)]).toEqual([["approved"], expect.stringContaining(`set \`${HOLD}\``)]);
});
