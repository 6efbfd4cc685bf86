import { chmodSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { rules } from "../../src/engine/index.js";
import { checkJson, ctrlvet, folderWith, inShell, repositoryWith } from "../support/folders.js";
import { FAULTY, MANIFESTS, places, RULE, script, SOUND, unlisted } from "../support/scripts.js";

describe("check", () => {
  test("exits 1 on an error, and shows the place, the source line and what was checked", () => {
    const { status, stdout, stderr } = ctrlvet(["check"], { cwd: folderWith({ "hack/a.sh": FAULTY }) });
    expect({ status, stderr }).toEqual({ status: 1, stderr: "" });
    expect(stdout).toContain(`hack/a.sh:2: error ${RULE}`);
    expect(stdout).toContain(`  2 | ${unlisted()}\n`);
    expect(stdout).toMatch(/\n1 error\. Checked 0 reconcilers, 1 use of prune\.\n$/);
  });

  test("exits 0 on a warning", () => {
    expect(checkJson(folderWith({ "examples/a.sh": FAULTY }))).toMatchObject({
      status: 0,
      version: 1,
      findings: [{ severity: "warning" }],
    });
  });

  test("fails on a warning if asked to", () => {
    const folder = folderWith({ "examples/a.sh": FAULTY });
    expect(checkJson(folder, "--fail-on", "warning").status).toBe(1);
  });

  test("only counts notes, unless verbose or failing on them", () => {
    const cwd = folderWith({ "a.sh": FAULTY, ".github/ctrlvet.yml": "rules: {prune/*: note}" });
    const shown = expect.stringContaining(`a.sh:2: note ${RULE}`);
    expect(ctrlvet(["check", "--fail-on", "warning"], { cwd })).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^1 note \(--verbose/m),
    });
    expect(ctrlvet(["check", "--verbose"], { cwd })).toMatchObject({ status: 0, stdout: shown });
    expect(ctrlvet(["check", "--fail-on", "note"], { cwd })).toMatchObject({ status: 1, stdout: shown });
  });

  test.each([
    [["prune/unscoped"], ["prune/unscoped"]],
    [["pause/*", RULE], [RULE]],
    [["prune"], [RULE, "prune/unscoped"]],
  ])("--rule %j runs just those, even if the config turns them off", (names, raised) => {
    const folder = folderWith({
      "a.sh": script("kubectl apply --prune --all -f ."),
      ".github/ctrlvet.yml": `rules: {${RULE}: off}`,
    });
    const { findings } = checkJson(folder, ...names.flatMap((name) => ["--rule", name]));
    expect(findings.map(({ rule }) => rule).sort()).toEqual(raised);
  });

  test("does not call it a pass when nothing was checked", () => {
    const run = ctrlvet(["check", folderWith({ "main.go": "package main\n" })]);
    expect(run).toMatchObject({ status: 0, stdout: expect.stringMatching(/^Nothing was checked: /) });
  });

  test("says how a change weakens the check, and what that hides", () => {
    const cwd = repositoryWith({ "sub/a.sh": FAULTY }, { ".github/ctrlvet.yml": "rules:\n  prune/*: off\n" });
    const { stdout } = ctrlvet(["check", "sub", "--base", "HEAD~1", "--format", "github"], { cwd });
    expect(stdout).toContain(
      "::warning file=.github/ctrlvet.yml,line=2,title=Config loosened::This change turns prune/* off.",
    );
    expect(stdout).toContain(`a.sh:2: dropped or lowered once merged: error ${RULE}`);
    expect(stdout).toContain("\nThis change loosens the config.\n");
  });

  test("is coloured only when asked or on a terminal", () => {
    const cwd = folderWith({ "a.sh": FAULTY });
    expect(ctrlvet(["check"], { cwd }).stdout).not.toContain("\x1b[");
    expect(ctrlvet(["check"], { cwd, env: { FORCE_COLOR: "1" } }).stdout).toContain("\x1b[31m");
  });

  test("lists what conforms when verbose", () => {
    expect(ctrlvet(["check", "-v"], { cwd: folderWith({ "a.sh": SOUND }) }).stdout).toContain("a.sh:2: conforms");
  });

  test("takes --config over the folder's own", () => {
    const folder = folderWith({ "a.sh": FAULTY, ".github/ctrlvet.yaml": "rules: {prune/*: off}", "strict.yml": "" });
    expect(checkJson(folder).status).toBe(0);
    expect(checkJson(folder, "--config", join(folder, "strict.yml")).status).toBe(1);
  });

  test.each([
    [["check", "nowhere"], "nowhere does not exist"],
    [["check", "a.sh"], "a.sh is not a folder"],
    [["check", "--config", "none.yml"], "none.yml can't be read: it does not exist"],
    [["check", "--config", "bad.yml"], "bad.yml:1: unknown key mod"],
    [["check", "--base", "main"], "--base needs a git repository"],
    [["check", "--format", "xml"], "text, json, sarif, github"],
    [["check", "--pr", "o/r#1", "--fix"], "cannot be used with"],
    [["check", ".", "--pr", "o/r#1"], "not both"],
    [["check", "--rule", "prune/no-alowlist"], `Did you mean ${RULE}?`],
    [["check", "--fail-on", "fatal"], "error, warning, note"],
    [["check", "--diff"], "--diff needs --fix"],
    [["check", "--head", "abc"], "--head needs --pr"],
    [["check", "--sarif-file", "no/folder.sarif"], "can't write no/folder.sarif"],
    [["explain", "style/tabs"], "is not a rule. `ctrlvet explain` lists"],
    [["chek"], "Did you mean check?"],
    [["explain", "prune/no-alowlist"], `Did you mean ${RULE}?`],
  ])("%j exits 2 with the cause on stderr alone", (args, cause) => {
    const run = ctrlvet(args, { cwd: folderWith({ "a.sh": FAULTY, "bad.yml": "mod: advisory" }) });
    expect(run).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(cause) });
  });
});

describe("--fix", () => {
  test("saves the fix with the file's mode and line ends, reports what is left, and then has nothing to do", () => {
    const unfixable = script("render | kubectl apply --prune -l app=y -f -");
    const folder = folderWith({ ...MANIFESTS, "a.sh": FAULTY.replaceAll("\n", "\r\n"), "b.sh": unfixable });
    chmodSync(join(folder, "a.sh"), 0o750);

    const first = checkJson(folder, "--fix");
    expect([places(first.fixed), places(first.findings), first.status]).toEqual([["a.sh:2"], ["b.sh:2"], 1]);
    const saved = readFileSync(join(folder, "a.sh"), "utf8");
    expect(saved).toMatch(/--prune-allowlist=core\/v1\/ConfigMap.*\r\n$/s);
    expect(statSync(join(folder, "a.sh")).mode & 0o777).toBe(0o750);
    expect(readdirSync(folder).sort()).toEqual(["a.sh", "b.sh", "config"]);

    expect(checkJson(folder, "--fix").fixed).toEqual([]);
    expect(readFileSync(join(folder, "a.sh"), "utf8")).toBe(saved);
  });

  test("with --diff changes nothing, and prints a patch that git applies to the same bytes", () => {
    const files = {
      ...MANIFESTS,
      "no end.sh": FAULTY.trimEnd(),
      'dé"ploy.sh': `\uFEFF${FAULTY.replaceAll("\n", "\r\n")}`,
      "latin.sh": Buffer.from(script("# café", unlisted()), "latin1"),
    };
    const fixed = folderWith(files);
    const patched = repositoryWith(files);
    expect(checkJson(fixed, "--fix").fixed).toHaveLength(3);

    const run = inShell(
      patched,
      'ctrlvet check --fix --diff > .git/patch; echo "$?"; git status --short; git apply .git/patch',
    );
    expect(run).toMatchObject({ status: 0, stdout: "1\n", stderr: expect.stringContaining("fixes 3 findings") });
    for (const path of Object.keys(files))
      expect(readFileSync(join(patched, path))).toEqual(readFileSync(join(fixed, path)));
  });

  test("with a base, leaves old debt alone", () => {
    const folder = repositoryWith({ ...MANIFESTS, "old.sh": FAULTY }, { "new.sh": script(unlisted("y")) });
    const report = checkJson(folder, "--fix", "--base", "HEAD~1");
    expect([places(report.fixed), places(report.preexisting), report.status]).toEqual([["new.sh:2"], ["old.sh:2"], 0]);
  });
});

describe("explain", () => {
  test("lists every rule", () => {
    const { stdout } = ctrlvet(["explain"]);
    for (const { id, summary } of rules) expect(stdout).toMatch(new RegExp(`^${id} +${summary.slice(0, 8)}`, "m"));
  });

  test("prints a rule's page as wrapped text", () => {
    const { stdout } = ctrlvet(["explain", "prune/obsolete"]);
    expect(stdout).toMatch(/^# prune\/obsolete\n.*\n {4}kubectl apply .*## When to waive/s);
    expect(stdout).not.toMatch(/```|\| ---|\]\(|\*\*|^\S.{80}/m);
  });
});
