import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { checkJson, commit, ctrlvet, folderWith, git, repositoryWith, write } from "../support/folders.js";
import { FAULTY, MANIFESTS, places, script, SOUND, unlisted } from "../support/scripts.js";

const CONFIG = ".github/ctrlvet.yml";
const OTHER = script(unlisted("other"));
const found = (folder, ...flags) => places(checkJson(folder, ...flags).findings);

describe("a sparse checkout", () => {
  const base = { [CONFIG]: "exclude: [legacy]", "in/a.txt": "", "out/old.sh": FAULTY, "out/kept.sh": SOUND };
  const head = { "out/new.sh": OTHER, "legacy/a.sh": OTHER };

  test.each([["--cone"], ["--sparse-index"], ["--no-cone"]])(
    "made with %s gives the full checkout's report",
    (mode) => {
      const folder = repositoryWith(base, head);
      const full = checkJson(folder, "--base", "HEAD~1");
      git(folder, "sparse-checkout", "set", mode, "in");
      expect(existsSync(join(folder, "out"))).toBe(false);
      expect(places(full.findings)).toEqual(["out/new.sh:2"]);
      expect(checkJson(folder, "--base", "HEAD~1")).toEqual(full);
    },
  );

  test("of a partial clone has git fetch what it lacks", () => {
    const origin = repositoryWith(base, head);
    git(origin, "config", "uploadpack.allowFilter", "true");
    const clone = folderWith();
    git(clone, "clone", "--sparse", "--filter=blob:none", `file://${origin}`, ".");
    expect(found(clone)).toEqual(["out/new.sh:2", "out/old.sh:2"]);
  });

  test("of a partial clone whose remote is gone can't pass", () => {
    const origin = repositoryWith(base, head);
    git(origin, "config", "uploadpack.allowFilter", "true");
    const clone = folderWith();
    git(clone, "clone", "--sparse", "--filter=blob:none", `file://${origin}`, ".");
    rmSync(join(origin, ".git"), { recursive: true });
    expect(ctrlvet(["check", clone])).toMatchObject({ status: 2, stdout: "" });
  });

  test("keeps the repository's config for a subfolder", () => {
    const folder = repositoryWith({ [CONFIG]: "exclude: [in/a.sh]", "in/a.sh": FAULTY, "in/b.sh": FAULTY });
    git(folder, "sparse-checkout", "set", "in");
    expect(found(join(folder, "in"))).toEqual(["b.sh:2"]);
  });

  test("can't be fixed outside its cone, and says so", () => {
    const folder = repositoryWith({ ...MANIFESTS, "a.sh": FAULTY });
    git(folder, "sparse-checkout", "set", "--no-cone", "config");
    expect(ctrlvet(["check", folder, "--fix"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("sparse-checkout add"),
    });
  });
});

describe("a merge in progress", () => {
  /** On the first branch, with the second merged in and not yet committed. Each has a fault of its own. */
  function merging(current, merged) {
    const folder = repositoryWith({});
    git(folder, "branch", "topic");
    commit(folder, { "main.sh": FAULTY, [CONFIG]: "mode: advisory" });
    git(folder, "switch", "topic");
    commit(folder, { "topic.sh": OTHER });
    git(folder, "switch", current);
    git(folder, "merge", "--no-commit", merged);
    return folder;
  }

  test.each([
    ["topic", "main"],
    ["main", "topic"],
  ])("on %s, of %s, has against main only the topic's findings", (current, merged) => {
    const report = checkJson(merging(current, merged), "--base", "main");
    expect(places(report.findings)).toEqual(["topic.sh:2"]);
    expect(places(report.preexisting)).toEqual(["main.sh:2"]);
  });

  test("has against HEAD only what neither parent has", () => {
    const folder = merging("topic", "main");
    expect(checkJson(folder, "--base", "HEAD")).toMatchObject({ status: 0, findings: [], loosened: [] });
    write(folder, { "sub/resolved.sh": script(unlisted("resolved")) });
    const report = checkJson(folder, "--base", "HEAD");
    expect(places(report.findings)).toEqual(["sub/resolved.sh:2"]);
    expect(places(report.preexisting)).toEqual(["main.sh:2", "topic.sh:2"]);
  });

  test("is seen from a subfolder of a linked worktree", () => {
    const folder = repositoryWith({ "sub/a.txt": "" });
    const linked = folderWith();
    git(folder, "worktree", "add", "-b", "topic", linked);
    commit(folder, { "sub/main.sh": FAULTY });
    git(linked, "merge", "--no-commit", "--no-ff", "main");
    expect(checkJson(join(linked, "sub"), "--base", "HEAD")).toMatchObject({
      findings: [],
      preexisting: [{ path: "main.sh" }],
    });
  });
});

test.each(["--assume-unchanged", "--skip-worktree"])("an edit that %s hides from git is new", (flag) => {
  const folder = repositoryWith({ "edited.sh": SOUND, "old.sh": OTHER, "binary.go": "\0" });
  git(folder, "update-index", flag, "edited.sh", "old.sh", "binary.go");
  write(folder, { "edited.sh": FAULTY });
  expect(checkJson(folder, "--base", "HEAD")).toMatchObject({
    findings: [{ path: "edited.sh" }],
    preexisting: [{ path: "old.sh" }],
    skipped: [{ path: "binary.go", touched: false }],
  });
});

test("before the first commit everything is new against HEAD, and --no-untracked leaves out what is not added", () => {
  const folder = repositoryWith();
  write(folder, { "hack/added.sh": FAULTY, "hack/scratch.sh": OTHER, "scratch/a.sh": OTHER });
  git(folder, "add", "hack/added.sh");
  expect(found(folder, "--base", "HEAD")).toHaveLength(3);
  expect(found(folder, "--base", "HEAD", "--no-untracked")).toEqual(["hack/added.sh:2"]);
});

test("a bare repository, or a folder inside .git, can't pass", () => {
  const folder = repositoryWith({ "a.sh": FAULTY });
  const bare = folderWith();
  git(bare, "clone", "--bare", folder, ".");
  for (const target of [bare, join(folder, ".git"), join(folder, ".git/refs")]) {
    expect(ctrlvet(["check", target])).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining("bare"),
    });
  }
});

describe.each([
  ["whose owner git refuses", { GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" }, "safe.directory"],
  ["on a machine without git", { PATH: "/nonexistent" }, "git could not be started"],
])("a repository %s", (_, env, cause) => {
  test("is checked as a plain folder, with a warning", () => {
    const { status, stderr } = ctrlvet(["check", repositoryWith({ "a.sh": FAULTY })], { env });
    expect(status).toBe(1);
    expect(stderr).toContain("files that it ignores are checked too");
    expect(stderr).toContain(cause);
  });

  test("can't be compared with a base", () => {
    const run = ctrlvet(["check", repositoryWith({}), "--base", "HEAD"], { env });
    expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
  });
});

// Other systems refuse such names.
describe.runIf(process.platform === "linux")("Latin-1 names", () => {
  const inLatin1 = (folder, path) => Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(path, "latin1")]);

  test("are read, told from their UTF-8 twins, ignored and compared like any others", () => {
    const folder = repositoryWith({ ".gitignore": "out*/\n", "café/old.sh": SOUND });
    for (const name of ["café", "outé"]) {
      mkdirSync(inLatin1(folder, name));
      writeFileSync(inLatin1(folder, `${name}/old.sh`), FAULTY);
    }
    commit(folder);
    writeFileSync(inLatin1(folder, "café/né.sh"), OTHER);
    const report = checkJson(folder, "--base", "HEAD");
    expect(places(report.findings)).toEqual(["caf%E9/n%E9.sh:2"]);
    expect(places(report.preexisting)).toEqual(["caf%E9/old.sh:2"]);
    expect(report.checked).toHaveLength(3);
  });

  test("are fixed in place", () => {
    const folder = folderWith(MANIFESTS);
    writeFileSync(inLatin1(folder, "né.sh"), FAULTY);
    expect(checkJson(folder, "--fix").status).toBe(0);
    expect(readFileSync(inLatin1(folder, "né.sh"), "utf8")).toContain("--prune-allowlist");
  });
});
