// Each test is a way in which another review bot has failed its users, named after the public report.
import { beforeEach, expect, test } from "vitest";
import { story } from "../demo/story.js";
import { Reply } from "../fake-github/wire.js";
import { CHANGES_NEEDED, CLEAN, CONFIG, FAILED, FAULTY, filler, FIXED, gate, manyFiles, PASSED } from "./fixtures.js";
import { prune, replies, RULE, RULE_OFF, script, SCRIPT, standing, summary, unavailable } from "./fixtures.js";
import { Harness } from "./harness.js";

let bot: Harness;
beforeEach(async () => void (bot = await Harness.start()));

const pages = (amount: number) => manyFiles(amount, (index) => [`docs/${index}.md`, "page\n"]);

test("reviewdog#1696: a diff of over 20,000 lines is never requested whole", async () => {
  const refuseDiffs = (serve, { headers }) =>
    /diff|patch/.test(headers.accept) ? new Reply(406, "Too large") : serve();
  bot.github.sabotage(/^GET/, refuseDiffs, Infinity);
  const pull = await bot.reviewed({ ...FAULTY, "docs/long.md": "line\n".repeat(21_000) });
  expect([gate(pull), standing(pull).length]).toEqual([FAILED, 1]);
});

test("reviewdog#2150: past 300 files there is still a comment, and past 3,000 still a verdict", async () => {
  expect(standing(await bot.reviewed({ ...pages(350), ...FAULTY }))).toHaveLength(1);
  const pull = await bot.reviewed({ ...pages(3001), ...FAULTY });
  expect([gate(pull), pull.reviews[0].body]).toEqual([FAILED, expect.stringContaining(RULE)]);
});

test("reviewdog#1831: when GitHub rejects a comment's place, the review's body says it instead", async () => {
  bot.github.sabotage(/POST .*reviews/, () => new Reply(422, "Line could not be resolved"));
  const pull = await bot.reviewed(FAULTY);
  expect([pull.reviews.map(({ body }) => body), pull.reviewComments]).toEqual([[expect.stringContaining(RULE)], []]);
  expect(await bot.secondPass()).toEqual([]);
});

test("reviewdog#568: a comment says that it is fixed, even by a change to another line", async () => {
  const withList = (list: string) => ({ [SCRIPT]: script(`LIST="${list}"`, `${prune()} $LIST`) });
  const pull = await bot.reviewed(withList(""));
  pull.push(withList("--prune-allowlist=core/v1/ConfigMap"));
  await bot.settle();
  expect(pull.reviewComments[0].body).toContain(`Fixed in ${pull.head.slice(0, 7)}`);
});

test("reviewdog#1150: a force push that moves the line posts nothing again", async () => {
  const pull = await bot.reviewed(FAULTY);
  pull.forcePush(pull.repo.git.commit([pull.repo.tip()], { [SCRIPT]: script(...filler(5), `${prune()} --wait`) }));
  expect(await bot.settle()).toEqual([expect.stringContaining("check-runs")]);
});

test("reviewdog#187: a new error on an unchanged line gates, and gets a comment at the change", async () => {
  const withList = (list: string) => ({ [SCRIPT]: script(`LIST="${list}"`, ...filler(10), `${prune()} $LIST`) });
  const pull = await bot.reviewed(withList(""), withList("--prune-allowlist=core/v1/ConfigMap"));
  expect(gate(pull)).toEqual(FAILED);
  expect(pull.reviewComments).toMatchObject([{ line: 3, body: expect.stringContaining(`${SCRIPT}:14`) }]);
});

test("reviewdog#932: old debt is counted, not annotated or named", async () => {
  const pull = await bot.reviewed(CLEAN, FAULTY);
  expect([gate(pull), pull.check().output.annotations]).toEqual([PASSED, []]);
  expect(summary(pull)).toContain("The base branch already had 1 error");
  expect(summary(pull)).not.toContain(SCRIPT);
});

test("policy-bot#528: pull requests with one head show the worst verdict, and whose it is", async () => {
  const strict = await bot.reviewed(FAULTY);
  strict.repo.push(RULE_OFF, "lenient");
  const lenient = strict.repo.open({}, { from: strict.head, base: "lenient" });
  await bot.settle();
  expect([lenient.check().conclusion, lenient.check().output.title]).toEqual(["failure", "#1: 1 error"]);
  expect(await bot.secondPass()).toEqual([]);
});

test("policy-bot#57: a lenient base's pass does not outlive a change of base", async () => {
  const repo = bot.github.createRepo();
  repo.push(RULE_OFF, "lenient");
  const pull = repo.open(FAULTY, { base: "lenient", from: repo.tip() });
  await bot.settle();
  expect(gate(pull)).toEqual(PASSED);
  pull.edit({ base: "main" });
  await bot.settle();
  expect(gate(pull)).toEqual(FAILED);
});

test("policy-bot#598 and #266: a push ends an override whatever the commit's date, and the check says so", async () => {
  const pull = await bot.reviewed(FAULTY);
  const madeEarlier = pull.repo.git.commit([pull.head], CLEAN);
  pull.comment("maintainer", "/ctrlvet override the namespace is ours");
  await bot.settle();
  pull.forcePush(madeEarlier);
  await bot.settle();
  expect([gate(pull), replies(pull)]).toEqual([FAILED, []]);
  expect(summary(pull)).toContain("The override by `maintainer` no longer counts");
});

test("policy-bot#800 and danger-js#1427: a merge group gets a check, on its own tree", async () => {
  const pick = (files, name: string) =>
    Object.fromEntries(Object.entries(files).filter(([path]) => path.endsWith(name)));
  const first = await bot.reviewed(pick(story.main, "certificate.yaml"));
  const second = first.repo.open(pick(story.pullRequest, "service.yaml"));
  const front = first.enqueue();
  const back = second.enqueue(front);
  await bot.settle();
  expect([gate(first), gate(second)]).toEqual([PASSED, PASSED]);
  expect([front, back].map((sha) => first.repo.runsOn(sha).map((run) => run.conclusion))).toEqual([
    ["success"],
    ["failure"],
  ]);
});

test("policy-bot#960: a stale check mends without anyone looking at it", async () => {
  const pull = await bot.reviewed(FAULTY);
  pull.push(FIXED);
  bot.github.sabotage(/./, unavailable, Infinity);
  await bot.settle();
  bot.github.heal();
  await bot.resync();
  expect(gate(pull)).toEqual(PASSED);
});

test("danger-js#553: a comment is ours only if both its author and its marker are", async () => {
  const pull = await bot.reviewed(FAULTY);
  const { body } = pull.reviewComments[0];
  pull.review("writer", { body, comments: [{ path: SCRIPT, line: 3, body }] });
  pull.review("ctrlvet[bot]", {
    comments: [{ path: SCRIPT, line: 3, body: `<!-- ctrlvet:v1 other e30= -->\nQuoted:\n${body}` }],
  });
  pull.push(FIXED);
  const edits = (await bot.settle()).filter((call) => /^(PATCH|PUT)/.test(call));
  expect(edits).toEqual([expect.stringContaining(`/comments/${pull.reviewComments[0].id}`)]);
});

test("danger#698: a long report is cut by bytes between findings, and says how many it left out", async () => {
  const pull = await bot.reviewed(manyFiles(700, (index) => [`hack/${"é".repeat(30)}${index}.sh`, FAULTY[SCRIPT]]));
  const left = Number(/and (\d+) more, left out/.exec(summary(pull))[1]);
  expect(summary(pull).match(/^- \*\*error\*\* .*`$/gm)).toHaveLength(700 - left);
  expect([gate(pull), pull.reviewComments.length]).toEqual([FAILED, 30]);
});

test("test-infra#9402: a command may be followed by text", async () => {
  const pull = await bot.reviewed(FAULTY);
  const comment = pull.comment("contributor", "/check once more, please");
  await bot.settle();
  expect(comment.reactors).toHaveLength(1);
});

test("test-infra#5719: a bot gives no commands, and we write none", async () => {
  const pull = await bot.reviewed(FAULTY);
  pull.repo.roles["robot[bot]"] = "admin";
  pull.comment("robot[bot]", "/ctrlvet override merging");
  pull.comment("stranger", "/check");
  await bot.secondPass();
  expect([gate(pull), replies(pull).length]).toEqual([FAILED, 1]);
  for (const text of [summary(pull), ...replies(pull), pull.reviewComments[0].body]) expect(text).not.toMatch(/^\//m);
});

test("kube-linter#1162: a skipped file that the change touched is shown with its cause", async () => {
  const pull = await bot.reviewed({ "new.sh": `\0${prune()}` }, { "old.sh": `\0${prune("old")}` });
  expect(summary(pull)).toMatch(
    /### Skipped\n\n.*new\.sh.* is binary[^]*1 file outside this change[^]*<details>[^]*old\.sh.* is binary/,
  );
});

test("kube-linter-action#20: could not check is not nothing to check", async () => {
  const empty = await bot.reviewed(CLEAN);
  const broken = await bot.reviewed(CLEAN, { [CONFIG]: "rules: [" });
  expect([gate(empty), summary(empty)]).toEqual([PASSED, expect.stringContaining("Nothing: no rule")]);
  expect([gate(broken), broken.check().output.title]).toEqual([["failure", CHANGES_NEEDED], "Could not run"]);
});

test("semgrep#6621: a file that is renamed out of an excluded path is new", async () => {
  const base = { [CONFIG]: "exclude: [old/**]\n", "old/deploy.sh": FAULTY[SCRIPT] };
  const pull = await bot.reviewed({ "old/deploy.sh": null, ...FAULTY }, base);
  expect([gate(pull), pull.reviews[0].body]).toEqual([FAILED, expect.stringContaining(RULE)]);
});

test("semgrep#6157: renaming a file doesn't make its old findings new", async () => {
  expect(gate(await bot.reviewed({ [SCRIPT]: null, "scripts/deploy.sh": FAULTY[SCRIPT] }, FAULTY))).toEqual(PASSED);
});
