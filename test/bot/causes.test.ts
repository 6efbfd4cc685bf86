import { beforeEach, expect, test } from "vitest";
import { findingMarker, sectionsOf } from "../../src/bot/state/marker.js";
import { Reply } from "../fake-github/wire.js";
import { FAILED, gate, manyFiles, PASSED, prune, safePrune, script } from "./fixtures.js";
import { analyseHere, Harness } from "./harness.js";

let bot: Harness;
let extras = {};

/** Each finding's cause is the folder of its file. */
beforeEach(async () => {
  extras = {};
  bot = await Harness.start(async (analysis) => {
    const report = await analyseHere(analysis);
    const findings = report.findings.map((finding) => ({ ...finding, cause: finding.path.split("/")[0], ...extras }));
    return { ...report, findings };
  });
});

const faulty = (...paths: string[]) => manyFiles(paths.length, (at) => [paths[at], script(prune(`app${at}`))]);
const numbered = (amount: number, folder = "a") => Array.from({ length: amount }, (_, at) => `${folder}/${at}.sh`);

/** The files that a post tells of, in order, with a tick where it says that the finding is gone. */
function told({ body }): string[] {
  const tags = sectionsOf(body).flatMap((text) => findingMarker.read(text) ?? []);
  return tags.map(({ path, isClosed }) => (isClosed ? `${path} ✓` : path));
}

test("findings of one cause share a comment, which folds all but their messages", async () => {
  const pull = await bot.reviewed(faulty("a/1.sh", "a/2.sh", "b/1.sh"));
  expect([gate(pull), pull.reviewComments.map(told)]).toEqual([FAILED, [["a/1.sh", "a/2.sh"], ["b/1.sh"]]]);
  const [shared, single] = pull.reviewComments.map(({ body }) => body.replace(/<details>[^]*?<\/details>/g, ""));
  expect([shared.match(/has no allowlist/g).length, shared.includes("ctrlvet:ignore")]).toEqual([2, false]);
  expect([single.includes("ctrlvet:ignore"), await bot.secondPass()]).toEqual([true, []]);
});

test("each is marked on its own, and the comment starts with the marker of one that is still open", async () => {
  const pull = await bot.reviewed(faulty("a/1.sh", "a/2.sh", "a/3.sh"));
  const [comment] = pull.reviewComments;
  pull.push({
    "a/1.sh": script(safePrune("app0")),
    "a/3.sh": script("# ctrlvet:ignore prune/no-allowlist ours", prune("app2")),
  });
  expect((await bot.settle()).filter((write) => write.includes("comments"))).toHaveLength(1);
  expect([told(comment), findingMarker.read(comment.body).path]).toEqual([
    ["a/2.sh", "a/1.sh ✓", "a/3.sh ✓"],
    "a/2.sh",
  ]);
  expect(comment.body).toMatch(/\*\*Fixed in [^]*\*\*Waived in /);

  pull.push({ ...faulty("a/1.sh"), "a/2.sh": null });
  await bot.settle();
  expect(pull.reviewComments.map(told)).toEqual([["a/1.sh", "a/2.sh ✓", "a/3.sh ✓"]]);
  pull.push({ "a/1.sh": null });
  await bot.settle();
  expect([gate(pull), told(comment).every((path) => path.endsWith("✓"))]).toEqual([PASSED, true]);
  expect(await bot.secondPass()).toEqual([]);
});

test("a later finding joins the open comment of its cause, under anything that a person wrote there", async () => {
  const pull = await bot.reviewed(faulty("a/1.sh"));
  const [comment] = pull.reviewComments;
  comment.body = `See the design.\r\n${comment.body}`;
  pull.push(faulty("a/1.sh", "a/2.sh"));
  await bot.settle();
  expect([pull.reviewComments.map(told), pull.reviews.length]).toEqual([[["a/1.sh", "a/2.sh"]], 1]);
  expect([comment.body.startsWith("See the design."), await bot.secondPass()]).toEqual([true, []]);
});

test("a later finding gets a new comment if its cause's is all fixed, and none if that was deleted", async () => {
  const pull = await bot.reviewed(faulty("a/1.sh", "b/1.sh"));
  pull.reviewComments.pop();
  pull.push({ ...faulty("a/2.sh", "b/1.sh", "b/2.sh"), "a/1.sh": script("true"), "a/2.sh": script(prune("other")) });
  await bot.settle();
  expect(pull.reviewComments.map(told)).toEqual([["a/1.sh ✓"], ["a/2.sh"]]);
});

test("a comment tells of ten open findings, and counts as one of the thirty", async () => {
  const others = Array.from({ length: 30 }, (_, at) => `other${at}/x.sh`);
  const pull = await bot.reviewed(faulty(...numbered(12), ...others));
  const [comment] = pull.reviewComments;
  expect([pull.reviewComments.length, told(comment).length, await bot.secondPass()]).toEqual([30, 10, []]);
  pull.push({ "a/0.sh": null });
  await bot.settle();
  expect([pull.reviewComments.length, told(comment).length, told(comment).at(-1)]).toEqual([30, 11, "a/0.sh ✓"]);
});

test("long findings never make a comment that GitHub would refuse", async () => {
  const related = Array.from({ length: 20 }, (_, at) => ({ path: "a/0.sh", line: at + 1, note: "é".repeat(500) }));
  extras = { message: "é".repeat(2000), related };
  const pull = await bot.reviewed(faulty(...numbered(10)));
  const [comment] = pull.reviewComments;
  expect([Buffer.byteLength(comment.body) < 65_536, told(comment).length > 1]).toEqual([true, true]);
  expect([pull.reviewComments.length, await bot.secondPass()]).toEqual([1, []]);
});

test("in a review's body too, each is marked on its own and a later one joins", async () => {
  bot.github.sabotage(/POST .*reviews/, () => new Reply(422, "Line could not be resolved"), 1);
  const pull = await bot.reviewed(faulty("a/1.sh", "a/2.sh"));
  pull.push({ ...faulty("a/1.sh", "a/2.sh", "a/3.sh"), "a/1.sh": script("true") });
  await bot.settle();
  expect([pull.reviewComments, pull.reviews.map(told)]).toEqual([[], [["a/2.sh", "a/3.sh", "a/1.sh ✓"]]]);
});

test("a comment folds the middle of a long path of calls", async () => {
  extras = {
    related: Array.from({ length: 9 }, (_, at) => ({ path: "a/1.sh", line: at + 1, note: `step ${at + 1}` })),
  };
  const [{ body }] = (await bot.reviewed(faulty("a/1.sh"))).reviewComments;
  expect(body.match(/step \d|\d more places|<\/details>/g).join()).toBe(
    "step 1,step 2,5 more places,step 3,step 4,step 5,step 6,step 7,</details>,step 8,step 9,</details>",
  );
});
