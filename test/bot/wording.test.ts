import { beforeEach, expect, test } from "vitest";
import { htmlPageOf, whyOf } from "../../src/bot/markdown/rule-pages.js";
import { rules } from "../../src/engine/index.js";
import {
  CLEAN,
  CONFIG,
  FAULTY,
  filler,
  FIXED,
  gate,
  PASSED,
  prune,
  RULE,
  RULE_OFF,
  SCRIPT,
  script,
  summary,
} from "./fixtures.js";
import { Harness } from "./harness.js";

let bot: Harness;
beforeEach(async () => void (bot = await Harness.start()));

const WAIVED = { [SCRIPT]: script(`# ctrlvet:ignore ${RULE} x`, prune()) };

test.each([
  ["Nothing was checked", CLEAN, undefined, /no rule that is on/],
  ["No new findings", CLEAN, FIXED, /1 use of prune/],
  ["Adds 1 waiver", WAIVED, undefined, /\*\*It adds 1 waiver.\*\*[^]*\*\*error\*\*.*the reason "x". It hides: \S/],
  [
    "Loosens the config",
    RULE_OFF,
    FAULTY,
    /ctrlvet.yml:1.* off\n\n### What that config would hide.*\n\n.*error.*deploy.sh/,
  ],
  [
    "Makes 1 use of prune unknown",
    { [SCRIPT]: script(`${prune()} $(./flags.py)`) },
    FAULTY,
    /That hides `prune.no-allowlist`/,
  ],
  [
    "1 error; adds 1 waiver",
    { ...WAIVED, "b.sh": script(prune("b")) },
    undefined,
    /### New findings[^]*### Waivers that this/,
  ],
])("the title is %j", async (title, changes, base, told) => {
  const pull = await bot.reviewed(changes, base);
  expect([pull.check().output.title, summary(pull)]).toEqual([title, expect.stringMatching(told)]);
});

test("a note gets neither a comment nor an annotation, unless the config asks", async () => {
  const lowered = `rules: { ${RULE}: note }\n`;
  const quiet = await bot.reviewed(FAULTY, { [CONFIG]: lowered });
  expect([gate(quiet), quiet.reviews, quiet.check().output.annotations]).toEqual([PASSED, [], []]);
  expect(summary(quiet)).toMatch(/### Notes[^]*<details>[^]*no-allowlist/);
  const asked = await bot.reviewed(FAULTY, { [CONFIG]: `${lowered}comments: note\n` });
  expect([asked.reviewComments.length, asked.check().output.annotations.length]).toEqual([1, 1]);
});

test("a comment folds the rule's reason in, and links its page only where the server is public", async () => {
  const [hidden] = (await bot.reviewed(FAULTY)).reviewComments;
  expect(hidden.body).toContain(`<details><summary>Why this matters</summary>\n\n${whyOf(RULE)}\n\n</details>`);
  bot.variables = { CTRLVET_PUBLIC_URL: "https://ci.example.org/ctrlvet/" };
  await bot.restart();
  expect((await bot.reviewed(FAULTY)).reviewComments[0].body).toContain(
    `(https://ci.example.org/ctrlvet/rules/${RULE})`,
  );
});

test("a waiver on the line that the advice names counts, though the comment is far from it", async () => {
  const command = (...flags: string[]) =>
    script(
      "cat all.yaml |",
      "  kubectl apply --prune -l app=x \\",
      ...filler(10).map((_, index) => `  --v=${index} \\`),
      ...flags,
      "  -f -",
    );
  const pull = await bot.reviewed(
    { [SCRIPT]: command() },
    { [SCRIPT]: command("  --prune-allowlist=core/v1/ConfigMap \\") },
  );
  const [comment] = pull.reviewComments;
  const [, waiver, line] = /add the line `(.*) REASON` above \[`hack.deploy.sh:(\d+)`/.exec(comment.body);
  expect([line, comment.line > 10]).toEqual(["3", true]);
  pull.push({
    [SCRIPT]: command()
      .split("\n")
      .toSpliced(Number(line) - 1, 0, `${waiver} it is ours`)
      .join("\n"),
  });
  await bot.settle();
  expect([gate(pull), comment.body]).toEqual([PASSED, expect.stringContaining("**Waived in")]);
});

test("a waiver is advised above a folded YAML scalar, where it can't become part of the command", async () => {
  const job = (...waiver: string[]) => ({
    ".gitlab-ci.yml": ["deploy:", "  script:", ...waiver, "    - >-", `      ${prune()}`, ""].join("\n"),
  });
  const pull = await bot.reviewed(job());
  expect(pull.reviewComments[0].body).toContain("above [`.gitlab-ci.yml:3`]");
  pull.push(job(`    # ctrlvet:ignore ${RULE} it is ours`));
  await bot.settle();
  expect(pull.reviewComments[0].body).toContain("**Waived in");
});

test("every rule has a reason that is fit for a comment, and a page whose links are served", () => {
  for (const { id } of rules) {
    expect(whyOf(id), id).toMatch(/^[^/#|].{40,1000}$/);
    const targets = [...htmlPageOf(id).matchAll(/href="(?!https?:)([^"]*)"/g)].map(([, target]) => target);
    const linked = targets.map((target) => new URL(target, `http://localhost/${id}`).pathname.slice(1));
    expect(
      linked.filter((other) => !htmlPageOf(other)),
      id,
    ).toEqual([]);
  }
});

test("what was checked starts with the change's own files, and then what is unknown", async () => {
  const base = { "a.sh": FIXED[SCRIPT], "b.sh": script(`${prune("b")} $(./flags.py)`) };
  const pull = await bot.reviewed({ "c.sh": FIXED[SCRIPT] }, base);
  expect(summary(pull).match(/(?<= at \[`)\w\.sh/g)).toEqual(["c.sh", "b.sh", "a.sh"]);
});
