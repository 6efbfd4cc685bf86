import { describe, expect, test } from "vitest";
import { review } from "../../src/engine/index.js";
import { DEFAULT_CONFIG, MAX_FILE_BYTES } from "../../src/model/index.js";
import { loadCases } from "../support/cases.js";
import { FAULTY, listed, places, script, SOUND, unlisted } from "../support/scripts.js";
import { reportOn, treeOf } from "../support/trees.js";

describe("what a change introduces", () => {
  test("old debt never blocks, even when it moves to another line or file", async () => {
    const report = await reportOn({ "ops/ship.sh": script("echo hello", unlisted()) }, { "deploy.sh": FAULTY });
    expect(report.findings).toEqual([]);
    expect(places(report.preexisting)).toEqual(["ops/ship.sh:3"]);
  });

  test("a copy of an old fault is new, and it is the copy that is reported", async () => {
    const report = await reportOn({ "a.sh": FAULTY, "b.sh": FAULTY }, { "b.sh": FAULTY });
    expect(places(report.findings)).toEqual(["a.sh:2"]);
  });

  test("a renamed file keeps its finding, so the copy is the new one", async () => {
    const report = await reportOn({ "a.sh": FAULTY, "z.sh": FAULTY }, { "old.sh": FAULTY }, { "old.sh": "z.sh" });
    expect(places(report.findings)).toEqual(["a.sh:2"]);
  });

  test("a twin added above the old one in its file is the new one, with a fingerprint of its own", async () => {
    const old = ["echo before", unlisted(), "echo after"];
    const report = await reportOn({ "a.sh": script(unlisted(), "date", ...old) }, { "a.sh": script(...old) });
    expect(places(report.findings)).toEqual(["a.sh:2"]);
    expect(report.findings[0].identity).toBe(report.preexisting[0].identity);
    expect(report.findings[0].fingerprint).not.toBe(report.preexisting[0].fingerprint);
  });

  test("fixing one fault does not pay for another", async () => {
    const head = { "a.sh": script(listed("old"), unlisted("new")) };
    expect(places((await reportOn(head, { "a.sh": script(unlisted("old")) })).findings)).toEqual(["a.sh:3"]);
  });

  const target = (name, app, folder = "config") => `${name}:\n\tkubectl apply --prune -l app=${app} -f ${folder}\n`;

  test.each([
    ["in place", target("deploy", "new")],
    ["along with its other words", target("deploy", "$(APP)", "$(FOLDER)")],
    ["and moved under another target", `all:\n\tdate\n${target("ship", "new")}`],
  ])("a command whose selector is edited %s keeps its old debt", async (_, text) => {
    const report = await reportOn({ Makefile: text }, { Makefile: target("deploy", "old") });
    expect(report).toMatchObject({ findings: [], preexisting: [{}] });
  });

  test.each([
    ["another command in its file", { Makefile: target("ship", "new", "addons") }],
    ["a command in another file", { Makefile: "", "other.mk": target("deploy", "new") }],
    ["a command in a file unlike its own", { "other.mk": `all:\n\tdate\n${target("ship", "new")}` }],
  ])("deleting a faulty command does not pay for %s", async (_, head) => {
    expect((await reportOn(head, { Makefile: target("deploy", "old") })).findings).toHaveLength(1);
  });

  test("of an edited command and an added one, the added one is new", async () => {
    const head = { Makefile: target("ship", "added", "addons") + target("deploy", "new") };
    expect(places((await reportOn(head, { Makefile: target("deploy", "old") })).findings)).toEqual(["Makefile:2"]);
  });

  test("another faulty entry in the same command is new", async () => {
    const listing = (kind) => ({ "a.sh": script(`${unlisted()} --prune-allowlist=core/v1/${kind}`) });
    const report = await reportOn(listing("Namespace"), listing("PersistentVolume"));
    expect(report.findings).toMatchObject([{ rule: "prune/risky-kind" }]);
  });

  test("a risen severity is new, and a fallen one is not", async () => {
    const warning = { "examples/a.sh": FAULTY };
    const error = { "hack/a.sh": FAULTY };
    expect((await reportOn(error, warning)).findings).toMatchObject([{ severity: "error" }]);
    expect((await reportOn(warning, error)).findings).toEqual([]);
  });

  test("a file moved out of an excluded folder brings its findings as new", async () => {
    const config = { ".github/ctrlvet.yml": "exclude: [legacy]\n" };
    const renames = { "legacy/a.sh": "hack/a.sh" };
    const report = await reportOn({ ...config, "hack/a.sh": FAULTY }, { ...config, "legacy/a.sh": FAULTY }, renames);
    expect(places(report.findings)).toEqual(["hack/a.sh:2"]);
  });

  test("the fingerprint is free of the line, and never changes, since users store it", async () => {
    for (const text of [FAULTY, script("echo hello", unlisted())]) {
      expect((await reportOn({ "a.sh": text })).findings[0].fingerprint).toBe("ad31c30104b06e9e278f");
    }
  });
});

describe("a regression", () => {
  const { head, base } = loadCases().find(({ name }) => name.endsWith("/diff-guard-lost-beside-filter.txtar"));

  test("has the fingerprint of the plain finding, which is old debt to the next change", async () => {
    const [raised] = (await reportOn(head, base)).findings;
    expect(raised.severity).toBe("error");
    const { findings, preexisting } = await reportOn(head, head);
    expect(findings).toEqual([]);
    expect(preexisting).toMatchObject([{ severity: "warning", fingerprint: raised.fingerprint }]);
  });

  test("needs proof: a guard that moves out of sight is not lost", async () => {
    const path = "controllers/vetchmachine.go";
    const text = base[path].replace("sigs.k8s.io/cluster-api/util/annotations", "example.org/kit/annotations");
    expect((await reportOn({ ...base, [path]: text }, base)).findings).toEqual([]);
  });

  test("yields to the config's severity", async () => {
    const config = { ".github/ctrlvet.yml": "rules: {pause/cluster-ignored: warning}" };
    expect((await reportOn({ ...head, ...config }, { ...base, ...config })).findings).toMatchObject([
      { severity: "warning" },
    ]);
  });
});

describe("lapses", () => {
  const opaque = script(`${unlisted()} $EXTRA`);

  test("a list made opaque is a lapse, and no finding", async () => {
    const report = await reportOn({ "a.sh": opaque }, { "a.sh": SOUND });
    expect(report.findings).toEqual([]);
    expect(report.lapsed).toMatchObject([{ path: "a.sh", state: "unknown" }]);
  });

  test.each([
    ["had a finding", FAULTY],
    ["was exempt", script(`${unlisted()} --dry-run=client`)],
    ["had another selector", script(listed("old"))],
  ])("what %s and is unknown now has lapsed", async (_, before) => {
    const report = await reportOn({ "a.sh": opaque }, { "a.sh": before });
    expect(report.lapsed).toMatchObject([{ path: "a.sh", state: "unknown" }]);
  });

  test("a twin that comes elsewhere hides no lapse", async () => {
    const report = await reportOn({ "a.sh": opaque, "b.sh": SOUND }, { "a.sh": SOUND });
    expect(report.lapsed).toMatchObject([{ path: "a.sh" }]);
  });

  test("what is in a file that can no longer be read has lapsed, and what was deleted has not", async () => {
    const report = await reportOn({ "a.sh": `${SOUND}\0` }, { "a.sh": SOUND, "b.sh": SOUND });
    expect(report.lapsed).toMatchObject([{ path: "a.sh", state: "unknown", why: "its file is binary, not text" }]);
  });

  test("what was unknown already has not lapsed, even beside a twin that conformed", async () => {
    expect((await reportOn({ "b.sh": opaque }, { "a.sh": SOUND, "b.sh": opaque })).lapsed).toEqual([]);
  });
});

describe("ctrlvet/unchecked", () => {
  const padding = "#".repeat(MAX_FILE_BYTES);

  test("gates a change that pushes a suspect file past a limit", async () => {
    const report = await reportOn({ "a.sh": FAULTY + padding }, { "a.sh": SOUND });
    expect(report.findings).toMatchObject([{ rule: "ctrlvet/unchecked", severity: "error", path: "a.sh" }]);
    expect(report.skipped).toEqual([{ path: "a.sh", reason: expect.stringContaining("8 MB"), touched: true }]);
  });

  test.each([
    ["there is no base", { "a.sh": FAULTY + padding }, undefined],
    ["the file was past the limit before", { "b.sh": `${FAULTY}${padding}#` }, { "a.sh": FAULTY + padding }],
    ["the file holds no marker", { "a.sh": script("echo") + padding }, {}],
    ["the file is binary", { "a.sh": `${FAULTY}\0` }, {}],
  ])("only lists the file as skipped when %s", async (_, head, base) => {
    const report = await reportOn(head, base);
    expect([...report.findings, ...report.preexisting]).toEqual([]);
    expect(report.skipped.map(({ path }) => path)).toEqual(Object.keys(head));
  });
});

describe("a base that was analysed before", () => {
  const files = {
    "flags.sh": "LIST=--prune-allowlist=core/v1/Pod\n",
    "a.sh": script(". ./flags.sh", `${unlisted()} $LIST`),
  };
  const broken = { ...files, "flags.sh": "LIST=\n" };

  test("gives the same verdicts, through a fault that lies in an untouched file", async () => {
    const config = DEFAULT_CONFIG;
    const sound = treeOf(files);
    const faulty = treeOf(broken, sound);
    const later = treeOf({ ...broken, "b.sh": SOUND }, faulty);
    for (let round = 0; round < 2; round++) {
      expect(places((await review({ base: sound, head: faulty, config })).findings)).toEqual(["a.sh:3"]);
      expect(await review({ base: faulty, head: later, config })).toMatchObject({ findings: [], preexisting: [{}] });
    }
  });

  test("is analysed anew under another config", async () => {
    const base = treeOf({ "a.sh": FAULTY });
    const head = treeOf({ "a.sh": FAULTY, "b.sh": SOUND }, base);
    await review({ base, head, config: { ...DEFAULT_CONFIG, exclude: ["a.sh"] } });
    expect((await review({ base, head, config: DEFAULT_CONFIG })).findings).toEqual([]);
  });
});
