import { chmodSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { rules } from "../../src/engine/index.js";
import { checkJson, ctrlvet, folderWith, repositoryWith } from "../support/folders.js";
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

  test("prints a rule's page", () => {
    expect(ctrlvet(["explain", RULE]).stdout).toMatch(/^# prune\/no-allowlist\n.*## When to waive/s);
  });
});
