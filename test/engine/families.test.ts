import { describe, expect, test, vi } from "vitest";
import { explanation } from "../../src/cli/explain.js";
import { families, loadConfig, review } from "../../src/engine/index.js";
import { SourceFile } from "../../src/model/index.js";
import { renderStarterConfig } from "../../src/report/starter-config.js";
import { FAULTY, RULE } from "../support/scripts.js";
import { changeOf, reportOn } from "../support/trees.js";

// A made-up family beside the real prune family, which needs the same fact.
vi.mock("../../rules/index.js", async () => {
  const { default: prune } = await import("../../rules/prune/index.js");
  const warnOf = (fact) => (facts) =>
    facts[fact].map(({ at }) => ({ key: "", subject: fact, at, severity: "warning", message: "Seen." }));
  const rules = [
    { id: "extra/sites", summary: "Sees sites.", check: warnOf("pruneSites") },
    {
      id: "extra/certs",
      summary: "Sees certs.",
      offByDefault: true,
      needs: ["certSetups"],
      check: warnOf("certSetups"),
    },
    { id: "extra/undeclared", summary: "Lists no need.", offByDefault: true, check: warnOf("reconcilers") },
  ];
  const extra = { name: "extra", needs: ["pruneSites"], rules, account: () => [] };
  return { families: [prune, extra], rules: [...prune.rules, ...rules] };
});
vi.mock("../../src/report/rule-page.js", () => ({ rulePage: ({ id }) => `# ${id}\n` }));

const SERVICE = `apiVersion: v1
kind: Service
metadata: { name: hook, annotations: { need-a-cert.cattle.io/secret-name: tls } }
`;
const under = (rules, files = { "a.sh": FAULTY, "deploy/a.yaml": SERVICE }) =>
  reportOn({ ".github/ctrlvet.yml": `rules: {${rules}}`, ...files });
const raisedUnder = async (rules) => (await under(rules)).findings.map(({ rule }) => rule).filter(isExtra);
const isExtra = (rule) => rule.startsWith("extra/");

describe("facts", () => {
  test("stay when one of the families that need them is off", async () => {
    expect((await under("")).findings.map(({ rule }) => rule)).toContain(RULE);
    expect((await under("prune/*: off")).findings).toMatchObject([{ rule: "extra/sites" }]);
  });

  test("are not computed while no rule that is on needs them", async () => {
    const broken = { "deploy/a.yaml": `${SERVICE}spec: [\n` };
    expect((await under("", broken)).skipped).toEqual([]);
    expect((await under("extra/certs: warning", broken)).skipped).toMatchObject([{ path: "deploy/a.yaml" }]);
  });

  test("can't be read without being listed", async () => {
    await expect(under("extra/undeclared: warning")).rejects.toThrow(/"reconcilers".*`needs`/);
  });
});

describe("a rule that is off by default", () => {
  test("is turned on by its own id, and not by its family's", async () => {
    expect(await raisedUnder("")).toEqual(["extra/sites"]);
    expect(await raisedUnder("extra/*: warning")).toEqual(["extra/sites"]);
    expect(await raisedUnder("extra/certs: warning")).toEqual(["extra/sites", "extra/certs"]);
  });

  test("is selected by its own id, and not by its family's", async () => {
    const change = await changeOf({ "a.sh": FAULTY, "deploy/a.yaml": SERVICE });
    expect((await review({ ...change, only: ["extra/*"] })).findings).toMatchObject([{ rule: "extra/sites" }]);
    expect((await review({ ...change, only: ["extra/certs"] })).findings).toMatchObject([{ rule: "extra/certs" }]);
  });

  test("is marked by explain, which says how to turn it on", () => {
    const explain = (name) => explanation(name, { width: 80, colour: false });
    const [list, offPage, onPage] = ["extra", "extra/certs", "extra/sites"].map(explain);
    expect(list).toMatch(/Sees sites\.\n.*Sees certs\. \(off by default\)\n/);
    expect(offPage).toContain("rules: { extra/certs: warning }");
    expect(onPage).toBe("# extra/sites\n");
  });
});

test("a starter config raises the families that only warn, and no others", async () => {
  const change = await changeOf({ "a.sh": FAULTY });
  const text = renderStarterConfig(await review(change), change.head, families);
  expect(text).toContain("extra/*: error # 1 finding when");
  expect((await loadConfig(SourceFile.of("ctrlvet.yml", text))).rules).toEqual({ "extra/*": "error" });
});
