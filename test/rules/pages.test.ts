import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { review, rules } from "../../src/engine/index.js";
import { packageFile } from "../../src/model/index.js";
import { rulePage } from "../../src/report/rule-page.js";
import { loadCases } from "../support/cases.js";
import { selectRules } from "../support/rule-selection.js";

const cases = loadCases();

/** The fences with a file name under one heading. */
function examples(page: string, heading: string) {
  const section = page.split(/^## /m).find((part) => part.startsWith(`${heading}\n`)) ?? "";
  const fences = section.matchAll(/^```\w* title="(.+)"\n([^]*?)^```$/gm);
  return Object.fromEntries([...fences].map(([, path, text]) => [path, text]));
}

describe.each(rules.map((rule) => [rule.id, rule]))("%s", (id, rule) => {
  const selection = selectRules(id);
  const raised = async (files) =>
    (await review(await selection.changeOf(files, rule.needsBase ? {} : undefined))).findings;

  test("has a whole page, which the list of rules links to", () => {
    const headings = rulePage(rule).match(/^##? .*/gm);
    expect(headings).toEqual(expect.arrayContaining([`# ${id}`, "## Why", "## Wrong", "## Right", "## When to waive"]));
    expect(readFileSync(packageFile("docs/rules.md"), "utf8")).toContain(`(../rules/${id}.md)`);
  });

  test("is raised by the page's wrong example", async () => {
    expect((await raised(examples(rulePage(rule), "Wrong"))).map((finding) => finding.rule)).toContain(id);
  });

  test("is quiet on the page's right example", async () => {
    const right = examples(rulePage(rule), "Right");
    expect(right).not.toEqual({});
    const files = Object.entries({ ...examples(rulePage(rule), "Wrong"), ...right });
    const findings = await raised(Object.fromEntries(files.filter(([, text]) => text.trim() !== "")));
    expect(findings.filter(selection.isJudged)).toEqual([]);
  });

  test("has cases beside it in which it fires, and cases in which it is quiet", () => {
    const own = cases.filter((example) => example.rule === id);
    const fires = own.map((example) => example.wants.some((want) => want.rule === id));
    expect(new Set(fires)).toEqual(new Set([true, false]));
  });
});

test("every page and folder of cases belongs to a listed rule", () => {
  const paths = readdirSync(packageFile("rules"), { recursive: true, encoding: "utf8" });
  const owners = paths.filter((path) => /\.(md|cases)$/.test(path)).map((path) => path.replace(/\.\w+$/, ""));
  expect([...new Set(owners)].sort()).toEqual(rules.map(({ id }) => id).sort());
});
