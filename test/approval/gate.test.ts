import { describe, expect, test } from "vitest";
import { CONFIG, replies, unavailable } from "../bot/fixtures.js";
import { Reply } from "../fake-github/wire.js";
import { CODE, explanation, GATE, HOLD, OPEN, OWNED, scene, state } from "./scene.js";

const READY = "/approve\n/lgtm";

test("the check says what is missing and who can give it, and passes once they have", async () => {
  const { bot, pull, say } = await scene({ ...CODE, "docs/a.md": "a" });
  expect(pull.check(GATE).output.title).toBe("Needs approval, needs lgtm");
  expect(explanation(pull)).toContain(
    "`docs/OWNERS`, for 1 file (`docs/a.md`): **needs one of** `triager`, `maintainer`.",
  );

  await say("triager", READY);
  await say("writer", "/approve");
  expect(state(pull)).toEqual(["failure", "lgtm"]);
  expect(explanation(pull)).toContain("approved by `triager`");
  expect(explanation(pull)).toContain("`/approve` by `writer`: only an approver of a changed file");
  expect(replies(pull)).toEqual([expect.stringContaining("@writer `/approve` doesn't count: only an approver")]);

  expect((await say("maintainer", "/approve")).reactors).toHaveLength(1);
  expect(state(pull)).toEqual(OPEN);
  expect(await bot.secondPass()).toEqual([]);
});

test("switched off, it neither reads nor writes anything for the commands and labels", async () => {
  const { bot, github, pull } = await scene(CODE, { files: { [CONFIG]: "labels: false" }, title: "WIP: x" });
  pull.setLabel("prow[bot]", "lgtm");
  pull.comment("maintainer", `${READY}\n/hold\n/retest\n/area x`);
  expect(await bot.settle()).toEqual([]);
  expect(state(pull)).toEqual([undefined, "lgtm"]);
  expect(github.calls.filter((call) => /collaborators|reactions|actions/.test(call))).toEqual([]);
});

test.each([
  ["vendor/OWNERS", "`triager`."],
  ["vendor/k8s.io/OWNERS", "`triager`."],
  ["vendor/k8s.io/api/OWNERS", "`maintainer`."],
])("with %s, a vendored file needs %s", async (path, approvers) => {
  const files = { [path]: "options: { no_parent_owners: true }\napprovers: [triager]\n" };
  const { pull } = await scene({ "vendor/k8s.io/api/types.go": "package api\n" }, { files });
  expect(explanation(pull)).toContain(`**needs one of** ${approvers}`);
});

test.each([
  ["is no edit", false, OPEN],
  ["is taken for an edit where GraphQL can't tell", true, ["failure"]],
])("a comment's later time of update %s", async (_name, isRejected, expected) => {
  const { bot, github, pull } = await scene();
  if (isRejected) github.sabotage(/graphql/, () => new Reply(200, { errors: [{ message: "No field" }] }), Infinity);
  pull.comment("maintainer", READY).updated_at = github.now();
  await bot.settle();
  expect(state(pull)).toEqual(expected);
});

test("labels are only output", async () => {
  const { bot, pull, say } = await scene();
  await say("writer", "/hold");
  for (const label of ["approved", "lgtm", "kind/bug"]) pull.setLabel("admin", label);
  pull.setLabel("admin", HOLD, false);
  await bot.settle();
  expect(state(pull)).toEqual(["failure", HOLD, "kind/bug"]);
});

test("a hold's label is on before the labels that would let it merge", async () => {
  const { pull, say } = await scene();
  await say("maintainer", `${READY}\n/hold`);
  expect(pull.labels).toEqual([HOLD, "approved", "lgtm"]);
});

test("a draft is work in progress, and a description can hold", async () => {
  const { bot, pull, say } = await scene(CODE, { draft: true });
  await say("maintainer", READY);
  expect(state(pull)).toEqual(["failure", "approved", "do-not-merge/work-in-progress", "lgtm"]);
  pull.setDraft(false);
  pull.edit({ body: "<!--\n/hold cancel\n-->\n/hold" });
  await bot.settle();
  expect(state(pull)).toEqual(["failure", "approved", HOLD, "lgtm"]);
  await say("colleague", "/hold cancel");
  expect(state(pull)).toEqual(OPEN);
});

describe("lgtm belongs to one head", () => {
  test("a push drops it without a word in the conversation, and keeps the approval", async () => {
    const { bot, pull, say } = await scene();
    await say("maintainer", READY);
    pull.review("writer", { body: "/lgtm" });
    await bot.settle();
    pull.push({ "pkg/more.go": "package widget\n" });
    await bot.settle();
    expect(state(pull)).toEqual(["failure", "approved"]);
    expect(explanation(pull)).toContain("`/lgtm` by `maintainer`: it came before ctrlvet saw the present commit");
    expect(replies(pull)).toEqual([]);
  });

  test("one that may have come before a push is refused", async () => {
    const { bot, pull } = await scene();
    pull.comment("maintainer", READY);
    pull.push({ "pkg/more.go": "package widget\n" });
    await bot.settle();
    expect(state(pull)).toEqual(["failure", "approved"]);
    expect(replies(pull)).toEqual([expect.stringContaining("`/lgtm` doesn't count")]);
  });

  test("a force push back to an earlier commit doesn't inherit it", async () => {
    const { bot, pull, say } = await scene();
    const unreviewed = pull.head;
    pull.push({ "pkg/widget.go": "package harmless\n" });
    await bot.settle();
    await say("maintainer", READY);
    pull.forcePush(unreviewed);
    await bot.settle();
    expect(state(pull)).toEqual(["failure", "approved"]);
  });

  test("a rebase drops one from an approving review, although GitHub moves that review to the new head", async () => {
    const { bot, repo, pull } = await scene();
    pull.review("maintainer", { state: "APPROVED", body: "/lgtm" });
    await bot.settle();
    expect(state(pull)).toEqual(OPEN);
    repo.push({ "README.md": "more" });
    pull.rebase();
    await bot.settle();
    expect([state(pull), replies(pull), await bot.secondPass()]).toEqual([["failure", "approved"], [], []]);
  });

  test("a review or a comment on a line counts for the commit that it was written on", async () => {
    const { bot, pull } = await scene();
    const old = pull.head;
    const comments = [{ path: "pkg/widget.go", line: 1, body: "/lgtm" }];
    pull.push({ "pkg/more.go": "package widget\n" });
    pull.review("maintainer", { state: "APPROVED", body: "/lgtm", commit: old, comments });
    await bot.settle();
    expect(state(pull)).toEqual(["failure", "approved"]);
    pull.review("writer", { comments });
    await bot.settle();
    expect(state(pull)).toEqual(OPEN);
    expect(await bot.secondPass()).toEqual([]);
  });
});

describe("a writer can't put words in an approver's mouth", () => {
  test("by editing a comment", async () => {
    const { bot, pull, say } = await scene();
    pull.editComment("colleague", await say("maintainer", "I'll look tomorrow"), READY);
    await bot.settle();
    expect(state(pull)).toEqual(["failure"]);
  });

  test("by editing a review or a comment on a line", async () => {
    const { bot, github, pull } = await scene();
    const review = pull.review("maintainer", {
      body: "Hm",
      comments: [{ path: "pkg/widget.go", line: 1, body: "Hm" }],
    });
    Object.assign(review, { body: READY, editedAt: github.now() });
    Object.assign(pull.reviewComments[0], { body: READY, updated_at: github.now(), editedAt: github.now() });
    await bot.settle();
    expect(state(pull)).toEqual(["failure"]);
  });

  test("while GitHub can't say whether a review was edited", async () => {
    const { bot, github, pull } = await scene();
    github.sabotage(/graphql/, () => new Reply(200, { errors: [{ type: "RATE_LIMITED", message: "Slow down" }] }), 2);
    Object.assign(pull.review("maintainer", { body: READY }), { editedAt: github.now() });
    await bot.settle();
    expect(pull.repo.runsOn(pull.head, GATE).map(({ conclusion }) => conclusion)).not.toContain("success");
  });

  test("by deleting a cancellation", async () => {
    const { bot, pull, say } = await scene();
    await say("maintainer", READY);
    pull.deleteComment("colleague", await say("maintainer", "/approve cancel"));
    await bot.settle();
    expect(state(pull)).toEqual(["failure", "lgtm"]);
  });

  test("through a bot", async () => {
    const { repo, pull, say } = await scene(CODE, { files: { OWNERS: 'approvers: ["robot[bot]"]' } });
    repo.roles["robot[bot]"] = "write";
    await say("robot[bot]", READY);
    expect(state(pull)).toEqual(["failure"]);
  });
});

describe("the base branch has the say", () => {
  test("not the pull request's own OWNERS or config", async () => {
    const { pull, say } = await scene({ OWNERS: "approvers: [colleague, writer]", [CONFIG]: "labels: false" });
    await say("writer", READY);
    expect(state(pull)).toEqual(["failure", "lgtm"]);
  });

  test("as it is now", async () => {
    const { bot, repo, pull, say } = await scene();
    await say("maintainer", READY);
    repo.push({ OWNERS: "approvers: [admin]" });
    await bot.settle();
    expect(state(pull)).toEqual(["failure", "lgtm"]);
  });

  test("for both paths of a rename", async () => {
    const { pull, say } = await scene(
      { "pkg/widget.go": null, "docs/widget.go": CODE["pkg/widget.go"] },
      { files: CODE },
    );
    await say("triager", "/approve");
    expect(explanation(pull)).toContain("(`pkg/widget.go`): **needs one of** `maintainer`");
  });

  test.each([
    ["breaks the config", {}, { [CONFIG]: "nonsense: [" }],
    ["repairs the config", { [CONFIG]: `${OWNED[CONFIG]}rules: [` }, { [CONFIG]: OWNED[CONFIG] }],
  ])("also when the pull request %s", async (_, files, changes) => {
    const { pull, say } = await scene(changes, { files });
    await say("maintainer", READY);
    expect(state(pull)).toEqual(expect.arrayContaining(OPEN));
  });

  test("and nobody can approve what no OWNERS file covers", async () => {
    const { pull } = await scene(CODE, { files: { OWNERS: "approvers: maintainer" } });
    expect(explanation(pull)).toContain("**No OWNERS file names an approver** for 1 file");
    expect(explanation(pull)).toContain("`OWNERS` needs a list of names on line 1");
  });
});

test("the merge queue gets the pull request's approval, and loses it to a hold", async () => {
  const { bot, repo, pull, say } = await scene();
  await say("maintainer", READY);
  const group = pull.enqueue();
  await bot.settle();
  await say("writer", "/hold");
  expect(repo.runsOn(group, GATE).map(({ conclusion }) => conclusion)).toEqual(["success", "failure"]);
  expect(await bot.secondPass()).toEqual([]);
});

test("pull requests that share a head pass only together", async () => {
  const { bot, repo, pull, say } = await scene();
  const twin = repo.open({}, { from: pull.head, author: "colleague" });
  await bot.settle();
  await say("maintainer", READY, twin);
  expect([state(pull), state(twin)]).toEqual([["failure"], ["failure", "approved", "lgtm"]]);
  expect(await bot.secondPass()).toEqual([]);
  pull.setState("closed");
  await bot.settle();
  expect(state(twin)).toEqual(OPEN);
});

test("the re-run button completes it again", async () => {
  const { bot, repo, pull } = await scene();
  repo.rerun(pull.head);
  await bot.settle();
  expect(repo.runsOn(pull.head, GATE)).toHaveLength(2);
});

test("one comment may hold both /check and /lgtm", async () => {
  const { repo, pull, say } = await scene();
  await say("maintainer", `/check\n${READY}`);
  expect([state(pull), repo.runsOn(pull.head).length]).toEqual([OPEN, 2]);
});

test("a lasting outage fails the check, and it recovers with its lgtm", async () => {
  const { bot, github, pull, say } = await scene();
  await say("maintainer", READY);
  github.sabotage(/collaborators/, unavailable, Infinity);
  await say("writer", "/lgtm");
  expect(pull.check(GATE)).toMatchObject({ conclusion: "failure", output: { title: "Could not run" } });
  github.heal();
  await bot.resync();
  expect(explanation(pull)).toContain("`lgtm` from `maintainer`, `writer`");
});

test("OWNERS files that are too large fail the check with the cause", async () => {
  const { pull } = await scene(CODE, { files: { OWNERS_ALIASES: "#".repeat(3_000_000) } });
  expect(pull.check(GATE)).toMatchObject({
    conclusion: "failure",
    output: { summary: expect.stringContaining("2 MB") },
  });
});

test("names from the repository stay text, and a large change fits the check", async () => {
  const folders = Array.from({ length: 150 }, (_, index) => `${"long-".repeat(40)}${index}`);
  const files = Object.fromEntries(folders.map((folder) => [`${folder}/OWNERS`, 'approvers: ["x` @admin [a](b)"]']));
  const { pull } = await scene(Object.fromEntries(folders.map((folder) => [`${folder}/a.md`, "a"])), { files });
  expect(explanation(pull)).toContain("``x` @admin [a](b)``");
  expect(explanation(pull)).toContain("more, left out for lack of room");
});

test("replies to one person stop after five", async () => {
  const { bot, pull } = await scene();
  for (let index = 0; index < 8; index++) pull.comment("stranger", "/lgtm");
  pull.comment("colleague", "/lgtm");
  await bot.settle();
  expect(replies(pull).map((reply) => /@\w+/.exec(reply)[0])).toEqual([...Array(5).fill("@stranger"), "@colleague"]);
  expect(await bot.secondPass()).toEqual([]);
});
