import { createRequire } from "node:module";
import Ajv from "ajv";
import addFormats from "ajv-formats";
import { describe, expect, test } from "vitest";
import { review, rules } from "../../src/engine/index.js";
import { SourceFile } from "../../src/model/index.js";
import { renderJson } from "../../src/report/json.js";
import { code, fenced, plain } from "../../src/report/markdown-text.js";
import { renderPatch } from "../../src/report/patch.js";
import { renderSarif } from "../../src/report/sarif.js";
import { renderText } from "../../src/report/text.js";
import { renderWorkflowCommands } from "../../src/report/workflow-commands.js";
import { FAULTY, MANIFESTS, RULE, script, unlisted } from "../support/scripts.js";
import { changeOf } from "../support/trees.js";

const HOSTILE = {
  "::error::a,b\n::stop-commands::%0A\x1b[2J\u202e##[group].sh": script(
    `${unlisted("'[click](0){0}'")} # \x1b]0;title\x07\u009b2J ##[error]`,
  ),
};

async function reviewed(files) {
  const change = await changeOf(files);
  return { report: await review(change), tree: change.head };
}

describe("SARIF", () => {
  const { $schema, id, ...schema } = createRequire(import.meta.url)(
    "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json",
  );
  const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);

  async function sarifOf(files) {
    const { report, tree } = await reviewed(files);
    const log = JSON.parse(renderSarif(report, { rules, tree, version: "1.0.0", prefix: "" }));
    expect(validate(log) ? [] : validate.errors, `against ${id ?? $schema}`).toEqual([]);
    return { report, run: log.runs[0] };
  }

  test("a clean run still has its results array, and help for every rule", async () => {
    const { run } = await sarifOf({});
    expect(run.results).toEqual([]);
    for (const rule of run.tool.driver.rules) expect(rule.help.markdown).toContain(`# ${rule.id}`);
  });

  test("a result has its rule, place, fingerprint and fix; a skipped file is a notification", async () => {
    const { report, run } = await sarifOf({ ...MANIFESTS, "dé ploy.sh": FAULTY, "binary.go": "\0" });
    const [result] = run.results;
    expect(run.tool.driver.rules[result.ruleIndex].id).toBe(RULE);
    expect(result).toMatchObject({
      level: "error",
      locations: [{ physicalLocation: { artifactLocation: { uri: "d%C3%A9%20ploy.sh" }, region: { startLine: 2 } } }],
      partialFingerprints: { "ctrlvet/v1": report.findings[0].fingerprint },
    });
    expect(result.fixes[0].artifactChanges[0].replacements[0].insertedContent.text).toContain("--prune-allowlist");
    expect(run.invocations[0].toolExecutionNotifications).toHaveLength(1);
  });

  test("a repository's text makes no link or placeholder", async () => {
    expect((await sarifOf(HOSTILE)).run.results[0].message.text).toContain("\\[click\\](0){{0}}");
  });
});

test("skipped files get one row each, and only the first few unless verbose", async () => {
  const { report, tree } = await reviewed({});
  const paths = Array.from({ length: 12 }, (_, index) => `${index}.go`);
  const skipped = paths.flatMap((path) => ["is odd", "is long"].map((reason) => ({ path, reason })));
  const linesOf = (verbose) => renderText({ ...report, skipped }, { tree, colour: false, verbose }).split("\n");
  expect(linesOf(false).slice(9, 11)).toEqual([
    "9.go: skipped: is odd (and 1 more reason)",
    "… and 2 more files, which --verbose lists.",
  ]);
  expect(linesOf(true).slice(22, 24)).toEqual(["11.go: skipped: is odd", "    also is long"]);
});

describe("a repository's text stays text", () => {
  const LIVE = /(?!\n)[\p{Cc}\u202e]|##\[/u;

  test("in a terminal or a log", async () => {
    const { report, tree } = await reviewed(HOSTILE);
    const text = renderText(report, { tree, colour: false, verbose: true });
    expect(text).toContain(RULE);
    expect(text).not.toMatch(LIVE);
    expect(text).not.toMatch(/^\s*::/m);
  });

  test("in a patch that goes to a terminal", async () => {
    const { tree } = await reviewed(HOSTILE);
    const edited = [...tree.files.keys()].map((path) => SourceFile.of(path, ""));
    const patch = renderPatch(tree, edited, { forTerminal: true }).toString();
    expect(patch).toContain("-kubectl apply");
    expect(patch).not.toMatch(/(?!\n)[\p{Cc}\u202e]/u);
  });

  test("in JSON, which still holds the exact path", async () => {
    const json = renderJson((await reviewed(HOSTILE)).report);
    expect(json).not.toMatch(LIVE);
    expect(JSON.parse(json).findings[0].path).toBe(Object.keys(HOSTILE)[0]);
  });

  test("in workflow commands", async () => {
    const commands = renderWorkflowCommands((await reviewed(HOSTILE)).report, "");
    expect(commands).toMatch(/^::error file=[^,:]+,line=2,endLine=2,title=prune\/no-allowlist::.+\n$/);
    expect(commands).toContain("%250A");
    expect(commands).not.toMatch(LIVE);
  });

  test.each([
    ["[a](b) <img src=x> *c*", "\\[a\\](b) \\<img src=x\\> \\*c\\*"],
    ["@maya #12 https://example.com", "@\u200Bmaya #\u200B12 https:\u200B//example.com"],
    ["/approve\n/lgtm", "\\/approve /lgtm"],
    ["use `--all` or ` alone", "use `--all` or \\` alone"],
  ])("in Markdown prose: %j", (text, escaped) => {
    expect(plain(text)).toBe(escaped);
  });

  test("in Markdown code, which it can't close", () => {
    expect(code("`a`` b\nc")).toBe("``` `a`` b\\nc ```");
    expect(fenced("```\nx", "diff")).toBe("````diff\n```\nx\n````");
  });
});

test("a long path of calls shows its two ends, and the rest when asked", async () => {
  const { report, tree } = await reviewed({ "deploy.sh": FAULTY });
  const related = Array.from({ length: 9 }, (_, at) => ({ path: "deploy.sh", line: 1, note: `step ${at + 1}` }));
  const long = { ...report, findings: [{ ...report.findings[0], related }] };
  const steps = (text: string) => text.match(/step \d|\d more places/g).join();
  const abridged = "step 1,step 2,5 more places,step 8,step 9";
  expect(steps(renderText(long, { tree, colour: false, verbose: false }))).toBe(abridged);
  expect(steps(renderWorkflowCommands(long, ""))).toBe(abridged);
  expect(steps(renderText(long, { tree, colour: false, verbose: true }))).toBe(related.map(({ note }) => note).join());
});
