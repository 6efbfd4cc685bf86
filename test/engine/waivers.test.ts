import { describe, expect, test } from "vitest";
import { findWaiver } from "../../src/engine/waivers.js";
import { SourceFile } from "../../src/model/index.js";
import { FAULTY, listed, places, RULE, script, SOUND, unlisted } from "../support/scripts.js";
import { reportOn } from "../support/trees.js";

const WAIVER = `ctrlvet:ignore ${RULE} the label is ours alone`;

/** The finding is on the line that says FAULT. */
function waiverIn(path, lines, extent = {}) {
  const line = lines.findIndex((text) => text.includes("FAULT")) + 1;
  return findWaiver(SourceFile.of(path, lines.join("\n")), { path, line, ...extent }, RULE);
}

describe("where a waiver may stand", () => {
  test.each([
    ["on the line", "a.sh", [`FAULT "a # b" # ${WAIVER}`]],
    ["in the comment block above", "a.go", [`// ${WAIVER}`, "//", "// Reconcile does things.", "FAULT"]],
    ["in a block comment", "a.ts", ["/**", ` * ${WAIVER}`, " */", "FAULT"]],
    ["in a one-line block comment", "a.ts", [`FAULT /* ${WAIVER} */`]],
    ["in a silent recipe comment", "Makefile", [`\t@# ${WAIVER}`, "\tFAULT"]],
    ["in a template comment", "a.yaml", [`{{- /* ${WAIVER} */ -}}`, "FAULT"]],
    ["above the statement", "a.sh", [`# ${WAIVER}`, "render |", "FAULT"], { statementLine: 2 }],
    ["on a continuation line", "a.sh", ["FAULT \\", `  -f . # ${WAIVER}`], { endLine: 2 }],
    ["at the top of the document", "a.yaml", ["a: 1", "---", `# ${WAIVER}`, "", "kind: Service", "FAULT"]],
    ["just before the document's marker", "a.yml", [`# ${WAIVER}`, "---", "kind: Service", "FAULT"]],
  ])("%s", (_, path, lines, extent?) => {
    expect(waiverIn(path, lines, extent).waiver?.reason).toBe("the label is ours alone");
  });

  test.each([
    ["above another statement", "a.sh", [`# ${WAIVER}`, "echo", "FAULT"]],
    ["beyond a blank line", "a.sh", [`# ${WAIVER}`, "", "FAULT"]],
    ["in a string", "a.sh", [`FAULT --note "see # ${WAIVER}"`]],
    ["after an address", "a.sh", [`FAULT https://example.com ${WAIVER}`]],
    ["above another document", "a.yaml", [`# ${WAIVER}`, "kind: Secret", "---", "kind: Service", "FAULT"]],
    ["for another rule", "a.sh", ["# ctrlvet:ignore ctrlvet/unchecked it is generated", "FAULT"]],
  ])("not %s", (_, path, lines) => {
    expect(waiverIn(path, lines)).toEqual({ rejectedWaivers: [] });
  });
});

test.each([
  ["# ctrlvet:ignore", "names no rule"],
  [`# ctrlvet:ignore ${RULE}`, "gives no reason"],
  [`# ctrlvet:ignore ${RULE} --`, "gives no reason"],
  ["# ctrlvet:ignore prune/no-alowlist ours", `Did you mean ${RULE}?`],
])("%s waives nothing, and the report says why", async (comment, why) => {
  const report = await reportOn({ "a.sh": script(comment, unlisted()) });
  expect(places(report.findings)).toEqual(["a.sh:3"]);
  expect(report.rejectedWaivers).toEqual([{ path: "a.sh", line: 2, why: expect.stringContaining(why) }]);
});

describe("a waiver that names several rules", () => {
  const command = "kubectl apply --prune --all -f config";

  test.each([",", ", "])("waives each, joined by %j", async (comma) => {
    const report = await reportOn({ "a.sh": script(`# ctrlvet:ignore ${RULE}${comma}prune/unscoped ours`, command) });
    expect(report).toMatchObject({
      findings: [],
      rejectedWaivers: [],
      waived: [{ reason: "ours" }, { reason: "ours" }],
    });
  });

  test("waives none if one is unknown", async () => {
    const report = await reportOn({ "a.sh": script(`# ctrlvet:ignore ${RULE},prune/unscopd ours`, unlisted()) });
    expect(report).toMatchObject({
      waived: [],
      rejectedWaivers: [{ why: expect.stringContaining("prune/unscoped?") }],
    });
  });

  test("is reported for the one that it does not need", async () => {
    const report = await reportOn({ "a.sh": script(`# ctrlvet:ignore ${RULE},prune/unscoped ours`, unlisted()) });
    expect(report.findings).toEqual([]);
    expect(report.rejectedWaivers).toMatchObject([
      { why: expect.stringContaining("no finding of prune/unscoped here") },
    ]);
  });

  test("is not mistaken for a reason that starts with a path", async () => {
    const report = await reportOn({ "a.sh": script(`# ctrlvet:ignore ${RULE}, hack/a.sh is for tests`, unlisted()) });
    expect(report.waived).toMatchObject([{ reason: "hack/a.sh is for tests" }]);
  });
});

describe("a waiver that is beside no finding", () => {
  const stale = script(`# ${WAIVER}`, listed());

  test.each([
    ["is misplaced", script(`# ${WAIVER}`, "", "echo", unlisted()), "The nearest is on line 5"],
    ["outlived its finding", stale, "it waives nothing"],
    ["misspells its rule", script("# ctrlvet:ignore no-allowlist ours"), `Did you mean ${RULE}?`],
  ])("is reported if it %s", async (_, text, why) => {
    const { rejectedWaivers } = await reportOn({ "a.sh": text });
    expect(rejectedWaivers).toEqual([{ path: "a.sh", line: 2, why: expect.stringContaining(why) }]);
  });

  test.each([
    ["its rule is off", { "a.sh": stale, ".github/ctrlvet.yml": "rules: {prune/*: off}" }],
    ["its file is excluded", { "a.sh": stale, ".github/ctrlvet.yml": "exclude: [a.sh]" }],
    ["its subject is unknown", { "a.sh": script(`# ${WAIVER}`, `${unlisted()} $EXTRA`) }],
    ["it is only prose", { "a.sh": script("# Write ctrlvet:ignore to waive a finding.") }],
  ])("is not reported if %s", async (_, files) => {
    expect((await reportOn(files)).rejectedWaivers).toEqual([]);
  });

  test("is reported for a change only if the change is the cause", async () => {
    expect((await reportOn({ "a.sh": `${stale}echo\n` }, { "a.sh": stale })).rejectedWaivers).toEqual([]);
    const { rejectedWaivers } = await reportOn({ "a.sh": stale }, { "a.sh": script(`# ${WAIVER}`, unlisted()) });
    expect(rejectedWaivers).toEqual([{ path: "a.sh", line: 2, why: expect.stringContaining("it waives nothing") }]);
  });
});

describe("with a base", () => {
  const waived = script(`# ${WAIVER}`, unlisted());
  const strict = { ".github/ctrlvet.yml": "waivers: base\n" };

  test("a waiver that the change adds counts, and is marked", async () => {
    const report = await reportOn({ "a.sh": waived }, { "a.sh": SOUND });
    expect(report).toMatchObject({ findings: [], waived: [{ added: true, reason: "the label is ours alone" }] });
  });

  test("under `waivers: base` it does not", async () => {
    const report = await reportOn({ ...strict, "a.sh": waived }, { ...strict, "a.sh": SOUND });
    expect(places(report.findings)).toEqual(["a.sh:3"]);
    expect(report).toMatchObject({ waived: [], rejectedWaivers: [{ line: 2 }] });
  });

  test("under `waivers: base` old debt that gains a waiver is still only old debt", async () => {
    const report = await reportOn({ ...strict, "a.sh": waived }, { ...strict, "a.sh": FAULTY });
    expect(report).toMatchObject({ findings: [], preexisting: [{ line: 3 }] });
  });

  test.each([
    ["moves with its finding", { "old.sh": waived }],
    ["was merged ahead of its finding", { "a.sh": script(`# ${WAIVER}`, "kubectl apply -f config") }],
  ])("a waiver that %s is not added", async (_, base) => {
    const report = await reportOn({ ...strict, "a.sh": waived }, { ...strict, ...base });
    expect(report).toMatchObject({ findings: [], waived: [{ added: false }] });
  });

  test("removing a waiver brings its finding back as new", async () => {
    expect(places((await reportOn({ "a.sh": FAULTY }, { "a.sh": waived })).findings)).toEqual(["a.sh:2"]);
  });
});
