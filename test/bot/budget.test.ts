import { beforeEach, expect, test } from "vitest";
import { Reply } from "../fake-github/wire.js";
import { CLEAN, FAILED, FAULTY, gate, RULE_OFF, standing } from "./fixtures.js";
import { Harness } from "./harness.js";

let bot: Harness;
beforeEach(async () => void (bot = await Harness.start()));

/** One at a time, since the server runs only a few of an installation's jobs at once. */
async function startWith(variables = {}) {
  bot.variables = variables;
  bot.concurrency = 1;
  await bot.restart();
}

const isCheck = (write: string) => write.endsWith("check-runs");

test("a burst stays within GitHub's limits, and every check comes before any comment", async () => {
  await startWith();
  const repo = bot.github.createRepo();
  const pulls = Array.from({ length: 85 }, () => repo.open(FAULTY));
  const writes = await bot.settle();
  expect(writes).toHaveLength(repo.writeTimes.length);
  expect(writes.findLastIndex(isCheck)).toBeLessThan(writes.findIndex((write) => write.endsWith("reviews")));
  for (const pull of pulls) expect([gate(pull), standing(pull).length]).toEqual([FAILED, 1]);
  expect(repo.checkRuns).toHaveLength(pulls.length);
});

test("the limit for an hour holds too, and jobs that wait for it read nothing", async () => {
  await startWith({ CTRLVET_WRITES_PER_HOUR: "10" });
  const repo = bot.github.createRepo();
  const pulls = Array.from({ length: 14 }, () => repo.open(CLEAN));
  await bot.deliver();
  await bot.round();
  expect(repo.writeTimes).toHaveLength(10);
  expect(bot.github.calls).not.toContain(`GET /repos/${repo.fullName}/pulls/14`);
  await bot.settle();
  expect(pulls.map((pull) => pull.labels.length)).toEqual(pulls.map(() => 1));
  repo.writeTimes.slice(10).forEach((time, index) => expect(time - repo.writeTimes[index]).toBeGreaterThan(3_600_000));
});

test("one installation's burst doesn't hold another up", async () => {
  await startWith({ CTRLVET_WRITES_PER_MINUTE: "10" });
  const busy = bot.github.createRepo();
  for (let index = 0; index < 12; index++) busy.open(CLEAN);
  const other = bot.github.createRepo().open(FAULTY);
  await bot.deliver();
  await bot.round();
  expect([gate(other), standing(other).length]).toEqual([FAILED, 1]);
});

test("a loop ends at the pull request's cap, which leaves room for its checks", async () => {
  await startWith({ CTRLVET_PULL_WRITES_PER_HOUR: "20" });
  const pull = await bot.reviewed(FAULTY);
  const turn = async () => {
    await bot.deliver();
    await bot.round({ skipsWait: false });
  };
  // Another bot takes the label off whenever it is put back.
  for (let turns = 0; turns < 30; turns++) {
    pull.setLabel("rival[bot]", FAILED[1], false);
    await turn();
  }
  expect([bot.github.writes.length, bot.setbacks.at(-1).reason]).toEqual([10, "write-cap"]);

  pull.push(CLEAN);
  await turn();
  expect(gate(pull)).toEqual(["failure"]);
  for (let turns = 0; turns < 15; turns++) {
    pull.repo.rerun(pull.head);
    await turn();
    await turn();
  }
  expect(bot.github.writes).toHaveLength(20);
  await bot.settle();
  expect(gate(pull)).toEqual(FAILED);
});

test("a review makes the same requests however many pull requests are open", async () => {
  async function callsAmong(others: number) {
    await bot.restart();
    const repo = bot.github.createRepo();
    const pull = repo.open(CLEAN);
    await bot.settle();
    for (let index = 0; index < others; index++) repo.open(CLEAN);
    bot.github.outbox = [];
    bot.github.calls = [];
    pull.push(FAULTY);
    await bot.settle();
    return bot.github.calls.map((call) => call.replace(/[0-9a-f]{40}|\d+/g, "")).sort();
  }
  const calls = await callsAmong(250);
  expect(calls).toEqual(await callsAmong(0));
  expect(calls).not.toContain("GET /repos/org/widgets/pulls");
});

test.each([
  ["its check run", { isFromFork: true }, async () => (await bot.settle()) && bot.restart()],
  ["its webhook", { isFromFork: true }, () => undefined],
  ["GitHub's list for the commit", {}, () => void bot.github.outbox.splice(0)],
])("a failing pull request with the same head is found by %s", async (_, options, prepare) => {
  const repo = bot.github.createRepo();
  repo.push(RULE_OFF, "lenient");
  const strict = repo.open(FAULTY, options);
  await prepare();
  repo.open({}, { from: strict.head, base: "lenient", ...options });
  await bot.settle();
  expect(new Set(repo.checkRuns.map((run) => run.conclusion))).toEqual(new Set(["failure"]));
});

test("a commit that GitHub can't yet relate to its pull requests is reviewed all the same", async () => {
  bot.github.sabotage(/commits\/\w+\/pulls/, () => new Reply(422, "No commit found for SHA"), Infinity);
  expect([gate(await bot.reviewed(FAULTY)), bot.setbacks]).toEqual([FAILED, []]);
});
