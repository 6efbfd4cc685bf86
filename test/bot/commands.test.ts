import fc from "fast-check";
import { beforeEach, describe, expect, test } from "vitest";
import { commandLines } from "../../src/bot/markdown/command-lines.js";
import { CLEAN, CONFIG, FAILED, FAULTY, FIXED, gate, PASSED, replies, summary, unavailable } from "./fixtures.js";
import { Harness } from "./harness.js";

const OVERRIDE = "/ctrlvet override the namespace holds nothing else";

describe("finding commands", () => {
  test.each([
    "/check",
    "/CHECK please",
    "Once more.\r\n/check\r\n",
    "```\ncode\n```\n/check",
    "````\n```\n````\n/check",
    "```inline``` code\n/check",
    "<!-- a -->\n/check",
    "Write `<!--` to hide text.\n/check",
    "> quoted\n\n/check",
    "> quoted\n/check",
    "> ```\n/check",
    "1. ```\n   code\n   ```\n/check",
    "<img src=x>\n/check",
  ])("%j has one", (body) => expect(commandLines(body).map(({ name }) => name)).toEqual(["check"]));

  test.each([
    "Say /check",
    " /check",
    "> /check",
    "/check/this/path",
    "```\n/check\n```",
    "~~~\n```\n/check",
    "````\n```\n/check",
    "<!--\n/check\n-->",
    "<!-- a --> b <!--\n/check",
    "<pre>\n/check\n</pre>",
    "<blockquote>\n\n/check\n\n</blockquote>",
    "<details>\n```\n/check\n```",
    "- ```\n/check\n```",
    "`a\n/check\n`",
  ])("%j has none", (body) => expect(commandLines(body)).toEqual([]));

  test("no text inside a fence is a command", () => {
    const line = fc.constantFrom("/check", "```", "~~~", "<!--", "-->", "", "`");
    const isInert = (lines: string[]) => commandLines(["````", ...lines, "````"].join("\n")).length === 0;
    fc.assert(fc.property(fc.array(line), isInert), { seed: 1 });
  });
});

describe("on a pull request that fails", () => {
  let bot: Harness;
  let pull;
  const runs = () => pull.repo.runsOn(pull.head).length;
  async function say(login: string, body: string) {
    const comment = pull.comment(login, body);
    await bot.settle();
    return comment;
  }

  beforeEach(async () => {
    bot = await Harness.start();
    pull = bot.github.createRepo().open(FAULTY);
    await bot.settle();
  });

  test.each(["contributor", "writer"])("/check from the %s completes the check once more", async (login) => {
    expect((await say(login, "/check")).reactors).toEqual(["ctrlvet[bot]"]);
    expect([runs(), await bot.secondPass()]).toEqual([2, []]);
  });

  test("/check finds a push whose webhook was lost", async () => {
    pull.push(FIXED);
    bot.github.outbox = [];
    await say("contributor", "/check");
    expect(gate(pull)).toEqual(PASSED);
  });

  test("a mistyped /check that is corrected after a push runs, once", async () => {
    const typo = await say("contributor", "/chekc");
    pull.push(CLEAN);
    await bot.settle();
    bot.github.sabotage(/POST .*reactions/, unavailable, 2);
    pull.editComment("contributor", typo, "/check");
    await bot.settle();
    expect([typo.reactors.length, runs(), await bot.secondPass()]).toEqual([1, 2, []]);
  });

  test.each([
    ["maintain", PASSED],
    ["write", FAILED],
  ])("a custom role that is built on %s leaves the check %j with an override", async (role, expected) => {
    pull.repo.customRoles["release-captain"] = role;
    pull.repo.roles.captain = "release-captain";
    await say("captain", OVERRIDE);
    expect(gate(pull)).toEqual(expected);
  });

  test("a renamed App knows its comments, replies and reactions, with or without a restart", async () => {
    await say("contributor", "/check");
    await say("stranger", "/check");
    bot.github.appSlug = "renamed";
    pull.edit({ title: "Another title" });
    expect([await bot.settle(), await bot.secondPass()]).toEqual([[], []]);
    pull.push(FIXED);
    await bot.settle();
    expect(pull.reviewComments.map(({ body }) => body)).toEqual([expect.stringContaining("**Fixed in")]);
  });

  test("/check runs once even if the reaction keeps failing", async () => {
    bot.github.sabotage(/POST .*reactions/, unavailable, 3);
    expect((await say("contributor", "/check")).reactors).toHaveLength(1);
    expect(runs()).toBe(2);
  });

  test.each(["/check-cla", "/ctrlvets override x", "/lgtm", "Thanks!"])("%s is none of ours", async (body) => {
    pull.comment("maintainer", body);
    expect(await bot.settle()).toEqual([]);
  });

  test.each(["check_run", "check_suite"] as const)(
    "the re-run button of a %s completes it once more",
    async (event) => {
      pull.repo.rerun(pull.head, event);
      expect(await bot.settle()).toEqual([expect.stringContaining("check-runs")]);
    },
  );

  test.each([
    ["stranger", "/check", "Only the author and people with write access"],
    ["triager", "/check", "Only the author and people with write access"],
    ["contributor", OVERRIDE, "maintain or admin role"],
    ["writer", OVERRIDE, "maintain or admin role"],
    ["maintainer", "/ctrlvet override  ", "needs a reason"],
  ])("%s is refused %j, once", async (login, body, why) => {
    expect((await say(login, body)).reactors).toEqual([]);
    expect(await bot.secondPass()).toEqual([]);
    expect([replies(pull), gate(pull), runs()]).toEqual([[expect.stringContaining(why)], FAILED, 1]);
  });

  test.each(["/ctrlvet", "/ctrlvet overide a typo"])("%s is answered with the commands", async (body) => {
    pull.comment("maintainer", body);
    await bot.settle();
    expect([gate(pull), replies(pull)]).toEqual([FAILED, [expect.stringContaining("`/ctrlvet override REASON`")]]);
  });

  test("an override counts although GitHub dates its update after its creation", async () => {
    pull.comment("maintainer", OVERRIDE).updated_at = bot.github.now();
    await bot.settle();
    expect(gate(pull)).toEqual(PASSED);
  });

  test("refusals stop after twenty, but not for a writer", async () => {
    for (let index = 0; index < 25; index++) pull.comment("stranger", "/check");
    await bot.settle();
    expect([replies(pull).length, await bot.secondPass()]).toEqual([20, []]);
    await say("writer", OVERRIDE);
    expect(replies(pull)).toHaveLength(21);
  });

  test.each(["maintainer", "admin"])("an override by the %s passes this head, on record", async (login) => {
    const comment = await say(login, OVERRIDE);
    pull.deleteComment(login, comment);
    expect(await bot.secondPass()).toEqual([]);
    expect(gate(pull)).toEqual(PASSED);
    expect(summary(pull)).toContain(`by \`${login}\`, for this commit only: the namespace holds nothing else`);
  });

  test("an override also passes a review that could not run", async () => {
    pull.push({ [CONFIG]: "mode: [" });
    await bot.settle();
    await say("maintainer", OVERRIDE);
    expect(gate(pull)).toEqual(PASSED);
  });

  test("someone else's comment can't be edited into an override", async () => {
    pull.editComment("writer", await say("maintainer", "Hmm."), OVERRIDE);
    await bot.settle();
    expect([gate(pull), replies(pull)]).toEqual([FAILED, [expect.stringContaining("edited comment")]]);
  });

  test("an override does not reach a head that was pushed before it was read", async () => {
    pull.comment("maintainer", OVERRIDE);
    pull.push(CLEAN);
    await bot.settle();
    expect([gate(pull), replies(pull)]).toEqual([FAILED, [expect.stringContaining("Post it again")]]);
  });

  test("an override of a later head does not reach an earlier one that is pushed again", async () => {
    const first = pull.head;
    pull.push(CLEAN);
    await bot.settle();
    await say("maintainer", OVERRIDE);
    pull.forcePush(first);
    await bot.settle();
    expect(gate(pull)).toEqual(FAILED);
  });

  test("an override ends with a change of base branch", async () => {
    await say("maintainer", OVERRIDE);
    pull.repo.push(CLEAN, "release");
    pull.edit({ base: "release" });
    await bot.settle();
    expect(gate(pull)).toEqual(FAILED);
  });

  test("an override that was given while the App was down counts", async () => {
    pull.comment("maintainer", OVERRIDE);
    bot.github.outbox = [];
    await bot.secondPass();
    expect(gate(pull)).toEqual(PASSED);
  });

  test("an override is carried into the merge queue", async () => {
    const before = pull.enqueue();
    await bot.settle();
    expect(pull.repo.runsOn(before)).toMatchObject([{ conclusion: "failure" }]);
    await say("maintainer", OVERRIDE);
    const after = pull.enqueue();
    await bot.settle();
    expect(pull.repo.runsOn(after)).toMatchObject([{ conclusion: "success" }]);
  });
});
