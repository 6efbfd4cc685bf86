import { describe, expect, test } from "vitest";
import { story } from "../demo/story.js";
import { FAILED, filler, gate, manyFiles, PASSED, prune, safePrune, script, SCRIPT, standing } from "./fixtures.js";
import { analyseHere, Harness } from "./harness.js";

const CONTROLLER = "controllers/widgetmachine_controller.go";

function suggestionIn({ body }): string {
  return /^(`{3,})suggestion\n(.*?)^\1$/ms.exec(body)[2];
}

/** Presses "Commit suggestion". */
function commitSuggestion(pull, { path, line, start_line: start = line, body }) {
  const suggestion = suggestionIn({ body });
  const lines = pull.repo.git
    .read(pull.head, path)
    .toString()
    .split(/(?<=\n)/);
  pull.push({ [path]: lines.toSpliced(start - 1, line - start + 1, suggestion).join("") });
}

/** Reviews a change whose findings offer these edits. */
async function offering(edits, changes, base?) {
  const bot = await Harness.start(async (analysis) => {
    const report = await analyseHere(analysis);
    const fix = {
      description: "Mend it.",
      edits: edits.map((edit) => ({ path: SCRIPT, endLine: edit.line, ...edit })),
    };
    return { ...report, findings: report.findings.map((finding) => ({ ...finding, fix })) };
  });
  const pull = bot.github.createRepo(base).open(changes);
  await bot.settle();
  return { bot, pull };
}

async function commentOffering(edits, changes, base?) {
  const { pull } = await offering(edits, changes, base);
  expect(pull.reviewComments).toHaveLength(1);
  return { pull, comment: pull.reviewComments[0] };
}

test.each(["hack/deploy.sh", CONTROLLER])("the suggestion on the demo's %s mends it when committed", async (path) => {
  const bot = await Harness.start();
  const pull = bot.github.createRepo(story.main).open({ ...story.fix, [path]: story.pullRequest[path] });
  await bot.settle();
  expect(gate(pull)).toEqual(FAILED);
  for (const comment of pull.reviewComments.toSorted((a, b) => b.line - a.line)) commitSuggestion(pull, comment);
  await bot.settle();
  expect([gate(pull), standing(pull)]).toEqual([PASSED, []]);
  expect(pull.reviewComments[0].body).not.toContain("```suggestion");
});

describe("when only the fix changes", () => {
  const COMMAND = "kubectl apply --prune -l app=x -f config";
  const manifest = (apiVersion, kind) => `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: a\n`;
  const DEPLOYMENT = { "config/b.yaml": manifest("apps/v1", "Deployment") };

  async function after(changes) {
    const bot = await Harness.start();
    const pull = await bot.reviewed({ [SCRIPT]: script(COMMAND), "config/a.yaml": manifest("v1", "ConfigMap") });
    const before = pull.reviewComments[0].body;
    pull.push(changes);
    await bot.settle();
    expect([before.includes("```suggestion"), pull.reviewComments.length, await bot.secondPass()]).toEqual([
      true,
      1,
      [],
    ]);
    return { before, body: pull.reviewComments[0].body };
  }

  test("the suggestion follows it", async () => {
    expect((await after(DEPLOYMENT)).body).toMatch(/```suggestion\n.*apps\/v1\/Deployment/);
  });

  test("the suggestion goes with it", async () => {
    expect((await after({ "config/a.yaml": null })).body).not.toContain("```");
  });

  test("it becomes a diff if the comment is no longer on its lines", async () => {
    const { body } = await after({ [SCRIPT]: script(`${COMMAND} --wait`) });
    expect([body.includes("```suggestion"), body.includes("```diff")]).toEqual([false, true]);
  });

  test("but a fix that has only moved is the same", async () => {
    const { before, body } = await after({ [SCRIPT]: script("echo a", COMMAND) });
    expect(body).toBe(before);
  });
});

test("several edits in one hunk make one suggestion, which keeps the lines between them", async () => {
  const edits = [
    { line: 3, lines: [] },
    { line: 5, lines: ["# ```", safePrune()] },
  ];
  const { pull, comment } = await commentOffering(edits, { [SCRIPT]: script("echo a", "echo b", prune()) });
  commitSuggestion(pull, comment);
  expect(pull.repo.git.read(pull.head, SCRIPT).toString()).toBe(script("echo b", "# ```", safePrune()));
});

test("a suggestion leaves out the lines that stay as they are", async () => {
  const edits = [{ line: 3, endLine: 7, lines: ["echo step 0", "echo step 1", safePrune(), "echo a", "echo b"] }];
  const { comment } = await commentOffering(edits, { [SCRIPT]: script(...filler(2), prune(), "echo a", "echo b") });
  expect([comment.start_line, comment.line, suggestionIn(comment)]).toEqual([undefined, 5, `${safePrune()}\n`]);
});

describe("a fix whose edits lie apart", () => {
  const EDITS = [
    { line: 2, lines: ["set -eux"] },
    { line: 13, lines: ["echo pruning", safePrune()] },
  ];
  const CHANGE = { [SCRIPT]: script(...filler(10), prune()) };

  test("is several suggestions, which together make the fix", async () => {
    const { bot, pull } = await offering(EDITS, CHANGE);
    const [main, part] = pull.reviewComments;
    expect([main.line, part.line, suggestionIn(part)]).toEqual([13, 2, "set -eux\n"]);
    expect([main.body, await bot.secondPass()]).toEqual([expect.stringContaining("with 1 more suggestion"), []]);

    commitSuggestion(pull, main);
    await bot.settle();
    expect([main.body, part.body]).toEqual([
      expect.stringContaining("**Fixed in"),
      expect.stringContaining("no longer offered"),
    ]);
    commitSuggestion(pull, part);
    expect(pull.repo.git.read(pull.head, SCRIPT).toString()).toBe(
      script(...filler(10), "echo pruning", safePrune()).replace("-eu", "-eux"),
    );
    expect((await bot.settle()).filter((write) => !write.endsWith("check-runs"))).toEqual([]);
  });

  test("is a suggestion and a diff, if the smaller edit is outside the diff", async () => {
    const { comment } = await commentOffering(EDITS, CHANGE, { [SCRIPT]: script(...filler(10)) });
    expect(suggestionIn(comment)).toBe(`echo pruning\n${safePrune()}\n`);
    expect(/```diff[^]*?```/.exec(comment.body)[0].match(/^\+\w.*/gm)).toEqual(["+set -eux"]);
  });

  test("is one diff, if the larger edit is outside the diff", async () => {
    const edits = [{ line: 2, lines: ["set -e", "set -u", "set -x"] }, EDITS[1]];
    const { comment } = await commentOffering(edits, CHANGE, { [SCRIPT]: script(...filler(10)) });
    expect([comment.body.includes("```suggestion"), comment.body.match(/^\+(set -x|echo pruning)$/gm).length]).toEqual([
      false,
      2,
    ]);
  });

  test("takes no comment from the thirty that findings need", async () => {
    const others = manyFiles(29, (index) => [`other/${index}.sh`, script(prune(`app${index}`))]);
    const { pull } = await offering(EDITS, { ...CHANGE, ...others });
    expect(new Set(pull.reviewComments.map(({ path }) => path)).size).toBe(30);
    expect(pull.reviewComments).toHaveLength(30);
  });
});

test.each([
  ["outside the hunk", [{ line: 2, lines: ["set -eux"] }], "+set -eux"],
  ["in another file", [{ path: "other.sh", line: 1, lines: ["echo b"] }], "--- a/other.sh"],
  ["with a line that Prow would obey", [{ line: 13, lines: ["/lgtm"] }], "+/lgtm"],
  ["with a line that we would take for a marker", [{ line: 13, lines: ["<!-- ctrlvet:v1"] }], "+<!-- ctrlvet:v1"],
])("a fix %s is a diff", async (_name, edits, expected) => {
  const base = { [SCRIPT]: script(...filler(10)), "other.sh": "echo a\n" };
  const { comment } = await commentOffering(edits, { [SCRIPT]: script(...filler(10), prune()) }, base);
  expect([comment.line, comment.body.includes("```diff\n"), comment.body.includes("suggestion")]).toEqual([
    13,
    true,
    false,
  ]);
  expect(comment.body).toContain(expected);
});

test("removing a guard gets a comment on the removal, though Reconcile is outside the diff", async () => {
  const unguarded = story.pullRequest[CONTROLLER].replace(
    /return ctrl.NewControllerManagedBy.*/,
    "return ctrl.NewControllerManagedBy(mgr).\n\t\tFor(&infrav1.WidgetMachine{}).\n\t\tComplete(r)",
  );
  const guarded = unguarded
    .replace("\t\tComplete(r)", "\t\tWithEventFilter(predicates.ResourceNotPaused(mgr.GetLogger())).\n$&")
    .replace('\t"sigs.k8s.io/cluster-api/util"\n', '$&\t"sigs.k8s.io/cluster-api/util/predicates"\n');
  const bot = await Harness.start();
  const pull = bot.github.createRepo({ ...story.main, [CONTROLLER]: guarded }).open({ [CONTROLLER]: unguarded });
  await bot.settle();
  expect(pull.files()[0].patch).not.toContain(") Reconcile(");
  expect(gate(pull)).toEqual(FAILED);
  expect(pull.reviewComments).toMatchObject([{ path: CONTROLLER, body: expect.stringContaining("pause/missing") }]);
});
