import { expect, test } from "vitest";
import { findConfig, repair, review, rules } from "../../src/engine/index.js";
import { loadCases } from "../support/cases.js";
import { selectRules, UNCHECKED } from "../support/rule-selection.js";

const show = ({ severity, rule, path, line, subject, message }) =>
  `${severity} ${rule} ${path}:${line} ${subject}: ${message}`;

test.each(loadCases().map((example) => [example.name, example]))("%s", async (_, example) => {
  const selection = selectRules(example.rule, example.named);
  const change = await selection.changeOf(example.head, example.base);
  const report = await review(change);

  const missed = example.wants.filter((want) => !report.findings.some(want.isMetBy)).map((want) => want.text);
  const unwanted = report.findings.filter(
    (finding) =>
      selection.isJudged(finding) &&
      finding.severity !== "note" &&
      !example.wants.some((want) => want.isMetBy(finding)) &&
      !(finding.severity === "warning" && example.tolerated.includes(finding.rule)),
  );
  const context = JSON.stringify({ checked: report.checked, skipped: report.skipped }, null, 1);
  expect({ missed, unwanted: unwanted.map(show) }, context).toEqual({ missed: [], unwanted: [] });

  if (!findConfig(change.head) && !(change.base && findConfig(change.base))) {
    const mayGate = (finding) => rules.some(({ id, gates }) => gates && id === finding.rule);
    const undeclared = report.findings.filter((finding) => finding.severity === "error" && !mayGate(finding));
    expect(undeclared.map(show), "A new rule gives at most a warning").toEqual([]);
  }

  const checked = report.checked.flatMap(({ subject, state }) => [subject, `${subject} ${state}`]);
  expect(checked, context).toEqual(expect.arrayContaining(example.checked));
  if (example.wants.length === 0 && example.rule !== UNCHECKED) {
    // Seeing nothing must not pass for finding nothing.
    const states = report.checked.map(({ subject, state }) => `${subject} ${state}`);
    const assertsState = states.length === 0 || states.some((state) => example.checked.includes(state));
    expect(assertsState, `A quiet case needs a line such as "checked: ${states[0]}"`).toBe(true);
  }
  expect(report.lapsed.map(({ subject }) => subject)).toEqual(expect.arrayContaining(example.lapsed));
  expect(report.skipped.map(({ path }) => path)).toEqual(expect.arrayContaining(example.skipped));
  for (const words of example.says) expect(report.findings.map(show).join("\n")).toContain(words);

  if (Object.keys(example.fixed).length > 0) {
    const { head } = await repair(change);
    for (const [path, text] of Object.entries(example.fixed)) expect(head.files.get(path)?.bytes.toString()).toBe(text);
  }
});
