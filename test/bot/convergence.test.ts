import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { CouldNotRun } from "../../src/bot/isolation/analyser.js";
import { Reply } from "../fake-github/wire.js";
import { CLEAN, CONFIG, FAILED, FAULTY, FIXED, gate, lostAnswer, PASSED, RULE_OFF, SCRIPT } from "./fixtures.js";
import { manyFiles, standing, summary, unavailable } from "./fixtures.js";
import { analyseHere, Harness } from "./harness.js";

let bot: Harness;
beforeEach(async () => void (bot = await Harness.start()));

describe("when GitHub misbehaves", () => {
  const STEPS = [
    /access_tokens/,
    /users/,
    /GET \/app$/,
    /pulls\/1$/,
    /compare/,
    /git\/trees/,
    /git\/blobs/,
    /GET .*check-runs/,
    /GET .*reviews/,
  ];
  const WRITES = [/POST .*check-runs/, /POST .*labels/, /POST .*reviews/];

  async function expectOneVerdict() {
    const pull = bot.github.createRepo().open(FAULTY);
    await bot.settle();
    expect(bot.setbacks).not.toEqual([]);
    expect([gate(pull), pull.repo.checkRuns.length, pull.reviews.length]).toEqual([FAILED, 1, 1]);
    expect(pull.reviewComments).toHaveLength(1);
  }

  test.each([...STEPS, ...WRITES])("a 503 on %s is retried unseen", async (pattern) => {
    bot.github.sabotage(pattern, unavailable);
    await expectOneVerdict();
  });

  test.each(WRITES)("a write to %s that succeeds but answers 502 is not repeated", async (pattern) => {
    bot.github.sabotage(pattern, lostAnswer);
    await expectOneVerdict();
  });

  test.each(STEPS)("an answer to %s that is cut short is not believed", async (pattern) => {
    bot.github.sabotage(pattern, (serve) => new Reply(200, serve().body.subarray(0, 1)));
    await expectOneVerdict();
  });

  const inAMinute = () => String(Math.ceil(Date.now() / 1000) + 60);
  test.each([
    [403, "You have exceeded a secondary rate limit.", () => ({ "retry-after": "7" }), 7],
    [429, "Too many requests", () => ({ "retry-after": "7" }), 7],
    [403, "You have exceeded a secondary rate limit.", () => ({}), 60],
    [403, "API rate limit exceeded", () => ({ "x-ratelimit-remaining": "0", "x-ratelimit-reset": inAMinute() }), 55],
  ])("%i %j is waited out", async (status, message, headers, seconds) => {
    bot.github.sabotage(/git\/blobs/, () => new Reply(status, message, headers()), 4);
    await expectOneVerdict();
    for (const { kind, delayMs } of bot.setbacks)
      expect([kind, delayMs >= seconds * 1000]).toEqual(["rate-limited", true]);
  });

  test("a review that was submitted too quickly waits, and keeps its comments", async () => {
    const errors = [{ resource: "PullRequestReview", code: "abuse", message: "was submitted too quickly" }];
    bot.github.sabotage(/POST .*reviews/, () => new Reply(422, { message: "Validation Failed", errors }));
    await expectOneVerdict();
    expect(bot.setbacks).toMatchObject([{ kind: "rate-limited", delayMs: 60_000 }]);
  });

  test.each([
    [422, "Sorry, this diff is taking too long to generate."],
    [500, "Server Error: Sorry, this diff is taking too long to generate."],
    [502, "Server Error"],
  ])("a comparison that always ends in %i %j changes no verdict", async (status, message) => {
    bot.github.sabotage(/compare/, () => new Reply(status, message), Infinity);
    const repo = bot.github.createRepo(FAULTY);
    const from = repo.tip();
    repo.push(FIXED);
    const clean = repo.open(CLEAN, { from });
    const faulty = repo.open(FAULTY);
    await bot.settle();
    expect([gate(clean), gate(faulty), standing(faulty).length]).toEqual([PASSED, FAILED, 1]);
  });

  test("a script that can't be downloaded is never a pass, and the check recovers by itself", async () => {
    const pull = bot.github.createRepo().open(FIXED);
    bot.github.sabotage(/git\/blobs/, () => new Reply(404, "Not Found"), Infinity);
    await bot.settle();
    expect([gate(pull), pull.repo.checkRuns.length]).toEqual([FAILED, 1]);
    expect(summary(pull)).toContain(`${SCRIPT} could not be downloaded`);
    bot.github.heal();
    await bot.resync();
    expect(gate(pull)).toEqual(PASSED);
  });

  test("an outage does not turn a passed check red", async () => {
    const pull = bot.github.createRepo().open(FIXED);
    await bot.settle();
    bot.github.sabotage(/git\/trees/, unavailable, Infinity);
    expect([await bot.secondPass(), gate(pull)]).toEqual([[], PASSED]);
  });

  test("an outage does not make an advisory repository's check block", async () => {
    const pull = bot.github.createRepo({ [CONFIG]: "mode: advisory\nlabels: false\n" }).open(CLEAN);
    await bot.settle();
    bot.github.sabotage(/git\//, unavailable, Infinity);
    pull.push(FIXED);
    await bot.settle();
    expect(gate(pull)).toEqual(["neutral"]);
  });

  test("a token that GitHub has revoked is replaced", async () => {
    const pull = bot.github.createRepo().open(FAULTY);
    await bot.settle();
    // Octokit waits out a 401 while a token is only seconds old.
    vi.setSystemTime(Date.now() + 60_000);
    onTestFinished(() => void vi.useRealTimers());
    pull.repo.tokenSerial++;
    pull.push(FIXED);
    await bot.settle();
    expect(gate(pull)).toEqual(PASSED);
  });

  test("a check never hangs for want of something else to read", async () => {
    const pull = bot.github.createRepo().open(FIXED);
    bot.github.sabotage(
      /issues\/1\/comments/,
      () => new Reply(403, "Resource not accessible by integration"),
      Infinity,
    );
    await bot.settle();
    expect(pull.repo.checkRuns).toMatchObject([{ conclusion: "failure" }]);
    expect(summary(pull)).toContain("Resource not accessible");
  });

  test("a label that can't be set holds up neither the check nor the review", async () => {
    const pull = bot.github.createRepo().open(FAULTY);
    bot.github.sabotage(/labels/, () => new Reply(403, "Forbidden"), Infinity);
    await bot.settle();
    expect([gate(pull), standing(pull).length]).toEqual([["failure"], 1]);
  });

  test.each([
    [/POST .*reviews/, 422, "lock prevents review"],
    [/POST .*check-runs/, 403, "Resource not accessible by integration"],
  ])("a refusal of %s is left alone by resyncs, until something happens", async (pattern, status, message) => {
    bot.github.sabotage(pattern, () => new Reply(status, message), Infinity);
    const pull = await bot.reviewed(FAULTY);
    await bot.resync();
    expect([bot.setbacks.at(-1).kind, await bot.resync()]).toEqual(["abandoned", []]);

    bot.github.heal();
    pull.comment("contributor", "/check");
    await bot.settle();
    expect([gate(pull), standing(pull).length]).toEqual([FAILED, 1]);
  });

  test("a refusal does not multiply a re-run", async () => {
    bot.github.sabotage(/POST .*labels/, () => new Reply(403, "Resource not accessible by integration"), Infinity);
    const pull = await bot.reviewed(FAULTY);
    pull.repo.rerun(pull.head);
    await bot.settle();
    expect(pull.repo.runsOn(pull.head)).toHaveLength(2);
  });

  test("a refusal does not end the retries of another write", async () => {
    bot.github.sabotage(/POST .*labels/, () => new Reply(403, "Resource not accessible by integration"), Infinity);
    bot.github.sabotage(/POST .*reviews/, unavailable, 7);
    expect(standing(await bot.reviewed(FAULTY))).toHaveLength(1);
  });

  test("a list of files that GitHub can't make does not keep a verdict back", async () => {
    bot.github.sabotage(/files$/, () => new Reply(422, "This diff is taking too long to generate"), Infinity);
    const pull = await bot.reviewed({ ...manyFiles(300, (index) => [`docs/${index}.md`, `${index}`]), ...FAULTY });
    expect([pull.check().output.title, pull.reviews.length]).toEqual(["1 error", 1]);
  });

  test("repeated and reordered webhooks change nothing", async () => {
    const pull = bot.github.createRepo().open(CLEAN);
    pull.push(FAULTY);
    pull.push(FIXED);
    const webhooks = bot.github.outbox.splice(0).reverse();
    for (const webhook of [...webhooks, ...webhooks]) {
      await bot.deliver([webhook]);
      await bot.settle();
    }
    expect([gate(pull), pull.repo.checkRuns.length, pull.reviews]).toEqual([PASSED, 1, []]);
  });
});

test("events under a repository's former and present names are one job", async () => {
  const pull = bot.github.createRepo().open(FAULTY);
  pull.repo.rename("org1/gadgets");
  pull.edit({ title: "Improve gadgets" });
  await bot.deliver(bot.github.outbox.splice(0).reverse());
  expect(bot.waiting).toHaveLength(1);
  await bot.settle();
  expect([gate(pull), pull.reviews.length]).toEqual([FAILED, 1]);
});

test("a job is dropped once its repository's name belongs to another", async () => {
  const pull = bot.github.createRepo().open(FAULTY);
  await bot.deliver();
  const other = { ...pull.json(), base: { ...pull.json().base, repo: { ...pull.repo.json(), id: 1 } } };
  bot.github.sabotage(/pulls\/1$/, () => new Reply(200, other));
  expect(await bot.settle()).toEqual([]);
});

test("a webhook with a wrong signature queues nothing", async () => {
  bot.github.createRepo().open(FAULTY);
  const [webhook] = bot.github.outbox.splice(0);
  await expect(bot.deliver([{ ...webhook, signature: `sha256=${"0".repeat(64)}` }])).rejects.toThrow(/signature/);
  expect(bot.waiting).toEqual([]);
});

test("an analysis that is killed fails the check, and is tried again only when asked", async () => {
  bot.analyse = () => Promise.reject(new CouldNotRun("the analysis took longer than 60 s"));
  const pull = bot.github.createRepo().open(CLEAN);
  await bot.settle();
  expect([gate(pull), pull.check().output.title, bot.setbacks]).toEqual([FAILED, "Could not run", []]);

  bot.analyse = analyseHere;
  pull.edit({ title: "Another title" });
  expect(await bot.settle()).toEqual([]);
  pull.comment("contributor", "/check");
  await bot.settle();
  expect(gate(pull)).toEqual(PASSED);
});

describe("pull requests that share a head", () => {
  async function strictAndLenient() {
    const repo = bot.github.createRepo();
    repo.push(RULE_OFF, "lenient");
    const strict = repo.open(FAULTY);
    await bot.settle();
    const lenient = repo.open({}, { from: strict.head, base: "lenient" });
    await bot.settle();
    return { strict, lenient };
  }

  test.each([
    ["closes", (pull) => pull.setState("closed")],
    ["moves on", (pull) => pull.push(CLEAN)],
    ["is overridden", (pull) => pull.comment("maintainer", "/ctrlvet override fine")],
  ])("the check recovers when the failing one %s", async (_name, act) => {
    const { strict, lenient } = await strictAndLenient();
    act(strict);
    await bot.settle();
    expect([gate(lenient), await bot.secondPass()]).toEqual([PASSED, []]);
  });

  test("an override on one does not pass the other", async () => {
    const { strict, lenient } = await strictAndLenient();
    lenient.comment("maintainer", "/ctrlvet override fine");
    await bot.settle();
    expect(gate(strict)).toEqual(FAILED);
  });

  test("a pass that was planned before the failing one opened does not have the last word", async () => {
    const repo = bot.github.createRepo();
    repo.push(RULE_OFF, "lenient");
    await bot.settle();
    const lenient = repo.open(FAULTY, { base: "lenient", from: repo.tip() });
    bot.github.sabotage(/POST .*check-runs/, async (serve) => {
      repo.open({}, { from: lenient.head });
      await bot.deliver();
      await bot.round();
      return serve();
    });
    await bot.settle();
    expect(repo.checkRuns.map(({ conclusion }) => conclusion)).toEqual(["failure", "success", "failure"]);
  });
});

describe("a resync", () => {
  test("finds pull requests and merge groups that no webhook announced", async () => {
    const pull = bot.github.createRepo().open(FAULTY);
    const group = pull.enqueue();
    bot.github.outbox = [];
    await bot.resync();
    expect([gate(pull), pull.repo.runsOn(group).length]).toEqual([FAILED, 1]);
  });

  test("compares each merge group with the entry before it", async () => {
    const repo = bot.github.createRepo();
    const front = repo.open(FAULTY).enqueue();
    const back = repo.open(CLEAN).enqueue(front);
    bot.github.outbox = [];
    await bot.resync();
    expect([front, back].map((sha) => repo.runsOn(sha).map((run) => run.conclusion))).toEqual([
      ["failure"],
      ["success"],
    ]);
  });

  test("leaves a dormant pull request alone", async () => {
    bot.github.createRepo().open(FAULTY).updatedAt = "2020-01-01T00:00:00Z";
    bot.github.outbox = [];
    expect(await bot.resync()).toEqual([]);
  });

  test("spends no request on a pull request that is in order, or on a repository with none", async () => {
    bot.github.createRepo();
    const repo = bot.github.createRepo();
    for (let index = 0; index < 5; index++) repo.open(FAULTY);
    await bot.settle();
    await bot.resync();
    bot.github.calls = [];
    await bot.resync();
    expect(bot.github.calls.filter((call) => call.includes("/repos/"))).toEqual([
      `GET /repos/${repo.fullName}/pulls`,
      `GET /repos/${repo.fullName}/git/matching-refs/heads/gh-readonly-queue/`,
      `GET /repos/${repo.fullName.split("/")[0]}/.github/contents/ctrlvet-policy.yml`,
    ]);
  });

  test("goes on past an installation that fails, and then says so", async () => {
    bot.github.createRepo();
    const pull = bot.github.createRepo().open(FAULTY);
    bot.github.outbox = [];
    bot.github.sabotage(/installation\/repositories/, unavailable);
    await expect(bot.resync()).rejects.toThrow("could not be listed");
    await bot.settle();
    expect(gate(pull)).toEqual(FAILED);
  });

  test("follows the App's installation on a repository", async () => {
    const pull = bot.github.createRepo().open(FAULTY);
    bot.github.outbox = [];
    const { repo } = pull;
    bot.github.announce("installation", {
      action: "created",
      installation: { id: repo.id },
      repositories: [repo.json()],
    });
    await bot.settle();
    expect(gate(pull)).toEqual(FAILED);
  });
});

test("the re-run button works on a merge group", async () => {
  const pull = bot.github.createRepo().open(CLEAN);
  const group = pull.enqueue();
  await bot.settle();
  pull.repo.rerun(group);
  await bot.settle();
  expect(pull.repo.runsOn(group)).toHaveLength(2);
});
