import { beforeEach, describe, expect, test } from "vitest";
import { MAX_FILE_BYTES } from "../../src/model/index.js";
import { APPROVED, CHANGES_NEEDED, CLEAN, CONFIG, FAILED, FAULTY, FIXED, gate, PASSED } from "./fixtures.js";
import { prune, RULE, RULE_OFF, safePrune, script, SCRIPT, standing, summary } from "./fixtures.js";
import { Harness } from "./harness.js";

let bot: Harness;
beforeEach(async () => void (bot = await Harness.start()));

describe("the check and the labels", () => {
  test("a clean pull request passes without a comment", async () => {
    const pull = await bot.reviewed({ ...CLEAN, ...FIXED });
    expect(gate(pull)).toEqual(PASSED);
    expect(summary(pull)).toContain("1 use of prune");
    expect([...pull.reviews, ...pull.comments]).toEqual([]);
  });

  test("the verdict is written first, in under 25 requests", async () => {
    const pull = bot.github.createRepo().open(FAULTY);
    pull.repo.labels.push({ name: FAILED[1] });
    const writes = await bot.settle();
    expect(writes.map((call) => call.split("/").at(-1))).toEqual(["check-runs", "labels", "reviews"]);
    expect(bot.github.calls.length).toBeLessThan(25);
    expect(gate(pull)).toEqual(FAILED);
    expect(pull.check().output.annotations).toMatchObject([{ path: SCRIPT, start_line: 3, title: RULE }]);
    expect(await bot.secondPass()).toEqual([]);
  });

  test("a label that someone changes is put back, and other labels are left alone", async () => {
    const pull = await bot.reviewed(FAULTY);
    pull.setLabel("writer", "area/deploy");
    pull.setLabel("writer", CHANGES_NEEDED, false);
    pull.setLabel("other[bot]", "Conventions/Approved");
    await bot.settle();
    expect(pull.labels).toEqual(["area/deploy", CHANGES_NEEDED]);
  });

  test.each([
    ["labels: { approved: ok, changesNeeded: not-ok }", ["failure", "not-ok"]],
    ["labels: false", ["failure"]],
    ["mode: advisory", ["neutral", CHANGES_NEEDED]],
    [`rules: { ${RULE}: warning }`, PASSED],
  ])("with %s", async (config, expected) => {
    expect(gate(await bot.reviewed(FAULTY, { [CONFIG]: config }))).toEqual(expected);
  });

  test("a draft gets only the check until it is ready", async () => {
    const pull = await bot.reviewed(FAULTY, undefined, { draft: true });
    expect([gate(pull), pull.reviews]).toEqual([["failure"], []]);
    pull.setDraft(false);
    await bot.settle();
    expect([gate(pull), standing(pull).length]).toEqual([FAILED, 1]);
  });

  test("going back to draft drops the label, which would go stale", async () => {
    const pull = await bot.reviewed(CLEAN);
    pull.setDraft(true);
    await bot.settle();
    expect(pull.labels).not.toContain(APPROVED);
  });

  test("a closed pull request is left alone", async () => {
    bot.github.createRepo().open(FAULTY).setState("closed");
    expect(await bot.settle()).toEqual([]);
  });

  test("what the base branch gained or lost since the branch point is not the change's doing", async () => {
    const repo = bot.github.createRepo(FAULTY);
    const from = repo.tip();
    repo.push({ ...FIXED, "hack/other.sh": script(prune("other")) });
    const pull = repo.open(CLEAN, { from });
    await bot.settle();
    expect(gate(pull)).toEqual(PASSED);
  });

  test("another App's run of the same name counts for nothing", async () => {
    const first = await bot.reviewed(FAULTY);
    first.check().app.id = 1;
    expect(await bot.secondPass()).toEqual([expect.stringContaining("check-runs")]);
  });

  test("the summary names a waiver that the change adds, and one that doesn't count", async () => {
    const waived = script(`# ctrlvet:ignore ${RULE} the namespace is ours`, prune());
    const pull = await bot.reviewed({ [SCRIPT]: waived, "b.sh": script(`# ctrlvet:ignore ${RULE}`, prune("b")) });
    expect(summary(pull)).toMatch(/Waivers that this change adds\n\n.*the namespace is ours/);
    expect(summary(pull)).toMatch(/Waivers that don't count\n\n.*b\.sh.*no reason/);
  });

  test("a script that is made too large to read can't hide its fault", async () => {
    const pull = await bot.reviewed({ [SCRIPT]: script(prune(), "#".repeat(MAX_FILE_BYTES)) });
    expect([gate(pull), summary(pull)]).toEqual([FAILED, expect.stringContaining("ctrlvet/unchecked")]);
  });

  test("the summary names what lapsed", async () => {
    const pull = await bot.reviewed({ [SCRIPT]: script(`${prune()} $(./flags.py)`) }, FIXED);
    expect(summary(pull)).toMatch(/No longer checked.*\n\n.*hack\/deploy\.sh.*unknown/);
  });
});

describe("the config", () => {
  test("comes from the base branch", async () => {
    expect(gate(await bot.reviewed({ ...FAULTY, ...RULE_OFF }))).toEqual(FAILED);
    expect(gate(await bot.reviewed(FAULTY, RULE_OFF))).toEqual(PASSED);
  });

  test("must be valid in the change that edits it", async () => {
    const pull = await bot.reviewed({ [CONFIG]: "mod: advisory\n" });
    expect(gate(pull)).toEqual(FAILED);
    expect(summary(pull)).toContain(`${CONFIG}:1: unknown key mod`);
  });

  test("still gives the mode and the labels when the change breaks it", async () => {
    const base = { [CONFIG]: "mode: advisory\nlabels: { approved: ok, changesNeeded: not-ok }\n" };
    expect(gate(await bot.reviewed({ [CONFIG]: "mod: advisory\n" }, base))).toEqual(["neutral", "not-ok"]);
  });

  test("is blamed on the side that broke it", async () => {
    const broken = { [CONFIG]: "mdoe: enforce\n" };
    expect(summary(await bot.reviewed(broken))).toContain("This change makes the config invalid");
    expect(summary(await bot.reviewed(CLEAN, broken))).toContain("The base branch's config is invalid");
  });

  test("can be repaired, which judges the open pull requests anew", async () => {
    const blocked = await bot.reviewed(CLEAN, { [CONFIG]: "rules: [\n" });
    const repair = blocked.repo.open({ [CONFIG]: "rules: {}\n" });
    await bot.settle();
    expect([gate(blocked), gate(repair)]).toEqual([FAILED, PASSED]);
    blocked.repo.push({ [CONFIG]: "rules: {}\n" });
    await bot.settle();
    expect(gate(blocked)).toEqual(PASSED);
  });

  test("on another branch costs the open pull requests nothing", async () => {
    const { repo } = await bot.reviewed(CLEAN);
    bot.github.calls = [];
    repo.push(RULE_OFF, "topic");
    await bot.settle();
    expect(bot.github.calls).toEqual([`GET /repos/${repo.fullName}/pulls`]);
  });

  test("is not followed through a link", async () => {
    expect(summary(await bot.reviewed(CLEAN, { [CONFIG]: { link: "../other.yml" } }))).toContain("symbolic link");
  });
});

describe("review comments", () => {
  async function pushed(pull, changes) {
    pull.push(changes);
    const writes = await bot.settle();
    expect(await bot.secondPass()).toEqual([]);
    return writes;
  }

  test("one gives the rule, the message and the waiver line", async () => {
    const [comment, ...others] = (await bot.reviewed(FAULTY)).reviewComments;
    expect([comment.path, comment.line, others]).toEqual([SCRIPT, 3, []]);
    expect(comment.body).toContain(`**error** \`${RULE}\``);
    expect(comment.body).toContain(`\`# ctrlvet:ignore ${RULE} REASON\``);
  });

  test("`comments` sets the least severity that gets one", async () => {
    const pull = await bot.reviewed(FAULTY, { [CONFIG]: `comments: error\nrules: { ${RULE}: warning }` });
    expect(pull.reviews).toEqual([]);
    expect(summary(pull)).toContain(RULE);
  });

  test("a finding that comes back reopens its comment", async () => {
    const pull = await bot.reviewed(FAULTY);
    await pushed(pull, FIXED);
    await pushed(pull, FAULTY);
    expect([pull.reviewComments.length, standing(pull).length]).toEqual([1, 1]);
  });

  test("a waived finding is not called fixed", async () => {
    const pull = await bot.reviewed(FAULTY);
    await pushed(pull, { [SCRIPT]: script(`${prune()} # ctrlvet:ignore ${RULE} the namespace is ours`) });
    expect(pull.reviewComments[0].body).toContain(`**Waived in ${pull.head.slice(0, 7)}:** the namespace is ours`);
  });

  test("nor is one in a file that can no longer be read", async () => {
    const pull = await bot.reviewed(FAULTY);
    await pushed(pull, { [SCRIPT]: `\0${FAULTY[SCRIPT]}` });
    expect(pull.reviewComments[0].body).toContain("it may only be hidden: this file is binary");
  });

  test.each([RULE_OFF, { [CONFIG]: "exclude: [hack]\n" }])(
    "nor is one that the config %j leaves out",
    async (config) => {
      const pull = await bot.reviewed(FAULTY);
      pull.repo.push(config);
      await bot.settle();
      expect(pull.reviewComments[0].body).toContain("**Not checked in");
    },
  );

  test("nor is one that a new base branch has too", async () => {
    const pull = await bot.reviewed(FAULTY);
    pull.repo.git.refs.set("heads/stacked", pull.head);
    pull.push(CLEAN);
    pull.edit({ base: "stacked" });
    await bot.settle();
    expect([gate(pull), pull.reviewComments[0].body]).toEqual([PASSED, expect.stringContaining("**Not new in")]);
  });

  test("nor is one that reached the base with the lower half of a stack", async () => {
    const pull = await bot.reviewed(FAULTY);
    const lower = pull.head;
    await pushed(pull, CLEAN);
    pull.repo.git.refs.set("heads/main", lower);
    pull.reviewComments[0].line = null;
    pull.comment("contributor", "/check");
    await bot.settle();
    expect([gate(pull), pull.reviewComments[0].body]).toEqual([PASSED, expect.stringContaining("**Not new in")]);
  });

  test("a second copy of the base's fault is called fixed when it goes", async () => {
    const pull = await bot.reviewed({ [SCRIPT]: script(prune(), "echo again", prune()) }, FAULTY);
    await pushed(pull, FAULTY);
    expect(pull.reviewComments[0].body).toContain("**Fixed in");
  });

  test("a comment is still ours under a note, and the note stays", async () => {
    const pull = await bot.reviewed(FAULTY);
    for (const post of [...pull.reviewComments, ...pull.reviews]) post.body = `Agreed.\r\n\r\n${post.body}`;
    await pushed(pull, FIXED);
    expect(pull.reviewComments[0].body).toMatch(/^Agreed\.\s+<!--.*\n\*\*Fixed in[^]*\*\*error\*\*/);
  });

  test("a deleted comment is not posted again after a rename, but a second copy of its fault gets one", async () => {
    const pull = await bot.reviewed(FAULTY);
    pull.reviewComments = [];
    await pushed(pull, { [SCRIPT]: null, "hack/a.sh": FAULTY[SCRIPT] });
    expect(pull.reviewComments).toEqual([]);
    await pushed(pull, { "hack/b.sh": FAULTY[SCRIPT] });
    expect(pull.reviewComments).toHaveLength(1);
  });

  test("nor is one whose subject can no longer be judged", async () => {
    const pull = await bot.reviewed(FAULTY);
    pull.push({ [SCRIPT]: script(`${prune()} $(cat flags)`) });
    await bot.settle();
    expect(pull.reviewComments[0].body).toContain("may only be hidden");
  });

  test("no waiver is advised where it would not count", async () => {
    const [{ body }] = (await bot.reviewed(FAULTY, { [CONFIG]: "waivers: base\n" })).reviewComments;
    expect([body.includes("ctrlvet:ignore"), body.includes("/ctrlvet override")]).toEqual([false, true]);
  });

  test("a comment is carried across a rename, and closed after it", async () => {
    const pull = await bot.reviewed(FAULTY);
    await pushed(pull, { [SCRIPT]: null, "scripts/apply.sh": FAULTY[SCRIPT] });
    expect([pull.reviewComments.length, standing(pull).length]).toEqual([1, 1]);
    await pushed(pull, { "scripts/apply.sh": FIXED[SCRIPT] });
    expect([pull.reviewComments.length, standing(pull).length]).toEqual([1, 0]);
  });

  test("the same fault in another file gets a comment of its own", async () => {
    const pull = await bot.reviewed(FAULTY);
    await pushed(pull, { ...FIXED, "hack/other.sh": FAULTY[SCRIPT] });
    expect(standing(pull).map(({ path }) => path)).toEqual(["hack/other.sh"]);
  });

  test("of twins in one file, the comment of the one that was fixed says so", async () => {
    const pull = await bot.reviewed({ [SCRIPT]: script(prune(), "echo again", prune()) });
    await pushed(pull, { [SCRIPT]: script(safePrune(), "echo again", prune()) });
    expect(standing(pull).map(({ line }) => line)).toEqual([5]);
  });

  test("a comment that a person deletes is not posted again", async () => {
    const pull = await bot.reviewed(FAULTY);
    pull.reviewComments = [];
    await pushed(pull, CLEAN);
    expect([gate(pull), pull.reviewComments]).toEqual([FAILED, []]);
  });

  test("a changed severity is edited in", async () => {
    const pull = await bot.reviewed(FAULTY, { [CONFIG]: `rules: { ${RULE}: warning }` });
    pull.repo.push({ [CONFIG]: null });
    await bot.settle();
    expect(pull.reviewComments.map(({ body }) => body)).toEqual([expect.stringContaining("**error**")]);
  });

  test("a pull request gets 30 in its life, errors first", async () => {
    const apps = (prefix: string) => Array.from({ length: 20 }, (_, index) => `${prefix}${index}`);
    const warnings = apps("a").map((app) => `${prune(app)} "$@"`);
    const pull = await bot.reviewed({ "a.sh": script(...warnings), "b.sh": script(...apps("b").map(prune)) });
    await pushed(pull, { "c.sh": script(prune("c")) });
    expect(pull.reviewComments.map(({ path }) => path)).toEqual([...Array(20).fill("b.sh"), ...Array(10).fill("a.sh")]);
    expect(summary(pull)).toContain("c.sh:3");
  });

  test("findings that the diff has no place for stand in the review's body, and are closed there", async () => {
    const huge = (...lines: string[]) => script(...lines, `# ${"x".repeat(600_000)}`);
    const pull = await bot.reviewed({ [SCRIPT]: huge(prune("a"), prune("b")) });
    expect([pull.reviewComments, pull.reviews[0].body.match(/\*\*error\*\*/g).length]).toEqual([[], 2]);
    await pushed(pull, { [SCRIPT]: huge(safePrune("a"), prune("b")) });
    expect(pull.reviews.map(({ body }) => body.match(/\*\*Fixed in/g).length)).toEqual([1]);
  });

  test("text from the repository stays text", async () => {
    const path = "hack/a` --> @maintainer [click](x) <img src=x>\n/lgtm `b.sh";
    const pull = await bot.reviewed({ [path]: script(prune("@maintainer")) });
    const inert = /\\[`<[\]]|<!--.*?-->|(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/gs;
    for (const text of [summary(pull), pull.reviews[0].body, pull.reviewComments[0].body]) {
      expect(text.replace(inert, " ")).not.toMatch(/@maintainer|\[click\]|<img/);
      expect(text).not.toMatch(/^\//m);
    }
  });
});
