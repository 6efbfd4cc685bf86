import { beforeEach, describe, expect, test } from "vitest";
import { OPEN, scene, state } from "../approval/scene.js";
import { Reply } from "../fake-github/wire.js";
import { CLEAN, CONFIG, FAILED, FAULTY, FIXED, gate, PASSED, replies, RULE_OFF, standing } from "./fixtures.js";
import { Harness } from "./harness.js";

let bot: Harness;
beforeEach(async () => void (bot = await Harness.start()));

const PULL = /GET .*pulls\/1$/;
const TIP = /git\/ref\//;

describe.each([1, 6])("when %i reads lag the webhook", (times) => {
  test.each([
    ["a push", PULL, (pull) => pull.push(FIXED), PASSED],
    ["another base", PULL, (pull) => pull.edit({ base: "lenient" }), PASSED],
    ["a draft", PULL, (pull) => pull.setDraft(true), ["failure"]],
    ["a label that was removed", PULL, (pull) => pull.setLabel("writer", FAILED[1], false), FAILED],
    ["a push to the config", TIP, (pull) => pull.repo.push(RULE_OFF), PASSED],
    ["a command", /GET .*issues\/1\/comments/, (pull) => pull.comment("maintainer", "/ctrlvet override ok"), PASSED],
  ])("%s still counts", async (_, route, act, expected) => {
    const repo = bot.github.createRepo();
    repo.push(RULE_OFF, "lenient");
    const pull = repo.open(FAULTY);
    await bot.settle();
    await bot.secondPass();
    bot.github.lag(route, times);
    act(pull);
    await bot.settle();
    expect(gate(pull)).toEqual(expected);
  });

  test("a pull request that was reopened is reviewed", async () => {
    const pull = bot.github.createRepo().open(FAULTY);
    pull.setState("closed");
    await bot.settle();
    bot.github.lag(PULL, times);
    pull.setState("open");
    await bot.settle();
    expect(gate(pull)).toEqual(FAILED);
  });

  test("a review's commands count", async () => {
    const { bot, github, pull } = await scene();
    github.lag(/GET .*reviews/, times);
    pull.review("maintainer", { state: "APPROVED", body: "/lgtm" });
    await bot.settle();
    expect(state(pull)).toEqual(OPEN);
  });

  test("a sibling that has closed stops counting", async () => {
    const repo = bot.github.createRepo();
    repo.push(RULE_OFF, "lenient");
    const strict = repo.open(FAULTY, { isFromFork: true });
    const lenient = repo.open({}, { from: strict.head, base: "lenient" });
    await bot.settle();
    bot.github.lag(PULL, times);
    strict.setState("closed");
    await bot.settle();
    expect(gate(lenient)).toEqual(PASSED);
  });
});

test("a stale tip doesn't blame the base's faults on a change that merged it in", async () => {
  const pull = await bot.reviewed(CLEAN);
  const { repo } = pull;
  bot.github.lag(TIP, 2);
  repo.push(FAULTY);
  repo.push({ "NOTES.md": "later" });
  pull.forcePush(repo.git.merge(repo.tip(), pull.head));
  await bot.settle();
  expect([repo.checkRuns.map((run) => run.conclusion), pull.reviews]).toEqual([["success", "success"], []]);
});

test("a read that falls back to an older head undoes nothing", async () => {
  const pull = await bot.reviewed(CLEAN);
  const older = pull.json();
  pull.push(FAULTY);
  await bot.settle();
  bot.github.sabotage(PULL, () => new Reply(200, older));
  bot.github.announce("pull_request", {
    action: "opened",
    pull_request: older,
    repository: older.base.repo,
    installation: { id: pull.repo.id },
  });
  expect([await bot.settle(), standing(pull).length]).toEqual([[], 1]);
});

test("a webhook that GitHub never bears out holds the check up for seconds only", async () => {
  const pull = await bot.reviewed(CLEAN, { [CONFIG]: "labels: false\n" });
  pull.comment("spammer", "/check");
  pull.comments = [];
  pull.push(FAULTY);
  const began = bot.github.timeMs();
  await bot.settle();
  expect(gate(pull)).toEqual(["failure"]);
  const skippedMs = bot.setbacks.filter(({ keepsRerun }) => keepsRerun).reduce((sum, { delayMs }) => sum + delayMs, 0);
  expect(skippedMs).toBeLessThanOrEqual(20_000);
  expect(bot.github.timeMs() - began).toBeGreaterThanOrEqual(120_000);
});

describe("a write is made once", () => {
  async function expectEachOnce() {
    const pull = bot.github.createRepo().open(FAULTY);
    pull.comment("stranger", "/check");
    await bot.deliver();
    await bot.round();
    pull.edit({ title: "Another event" });
    await bot.settle();
    bot.github.skipTime(60_000);
    expect([pull.repo.checkRuns.length, pull.reviews.length, replies(pull).length]).toEqual([1, 1, 1]);
  }

  test.each([/POST .*check-runs/, /POST .*reviews/, /POST .*comments/])("if %s lands 10 s after its 502", (route) => {
    bot.github.landLate(route, 10_000);
    return expectEachOnce();
  });

  test.each([/POST .*check-runs/, /POST .*reviews/, /POST .*comments/])("if %s gets a 502 and never lands", (route) => {
    bot.github.sabotage(route, () => new Reply(502, "Bad Gateway"));
    return expectEachOnce();
  });

  test.each([/GET .*check-runs/, /GET .*pulls\/1\/(reviews|comments)/, /GET .*issues\/1\/comments/])(
    "if %s doesn't list it yet",
    (route) => {
      bot.github.lag(route, 4);
      return expectEachOnce();
    },
  );
});

test("a reply that someone deletes is not posted again", async () => {
  const pull = await bot.reviewed(FAULTY);
  pull.comment("stranger", "/ctrlvet override please");
  await bot.settle();
  pull.deleteComment("maintainer", pull.comments.at(-1));
  bot.github.skipTime(3_600_000);
  pull.push(CLEAN);
  await bot.settle();
  expect(replies(pull)).toEqual([]);
});
