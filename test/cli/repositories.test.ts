import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { checkJson, commit, ctrlvet, folderWith, git, repositoryWith, write } from "../support/folders.js";
import { FAULTY, places, script, SOUND, unlisted } from "../support/scripts.js";

const CONFIG = ".github/ctrlvet.yml";
const OTHER = script(unlisted("other"));
const found = (folder, ...flags) => places(checkJson(folder, ...flags).findings);

describe("which files are read", () => {
  test("in a repository, untracked ones and tracked ones, but not ignored ones", () => {
    const folder = repositoryWith({ "kept.gen.sh": FAULTY }, { ".gitignore": "out/\n*.gen.sh\n" });
    write(folder, { "out/a.sh": FAULTY, "a.gen.sh": FAULTY, "new.sh": FAULTY });
    expect(found(folder)).toEqual(["kept.gen.sh:2", "new.sh:2"]);
  });

  test("a folder that is asked for by name, although its repository ignores it", () => {
    const folder = repositoryWith({ ".gitignore": "out/\n" });
    write(folder, { "out/deep/a.sh": FAULTY });
    expect(found(join(folder, "out"))).toEqual(["deep/a.sh:2"]);
  });

  test("paths with spaces, accents and quotes", () => {
    const old = 'dép loy/"old" ü.sh';
    const added = "dép loy/新しい.sh";
    const report = checkJson(repositoryWith({ [old]: FAULTY }, { [added]: FAULTY }), "--base", "HEAD~1");
    expect([places(report.findings), places(report.preexisting)]).toEqual([[`${added}:2`], [`${old}:2`]]);
  });

  test("no symbolic link is followed", () => {
    const outside = folderWith({ "a.sh": FAULTY });
    const folder = repositoryWith({});
    symlinkSync(join(outside, "a.sh"), join(folder, "link.sh"));
    symlinkSync(outside, join(folder, "linked.d"));
    symlinkSync(".", join(folder, "loop.d"));
    const report = checkJson(folder, "--base", "HEAD");
    expect(report.findings).toEqual([]);
    expect(report.skipped).toContainEqual({ path: "link.sh", reason: expect.stringContaining("link"), touched: true });
  });

  test("a submodule is listed as skipped, whether or not it was cloned", () => {
    const folder = repositoryWith({});
    git(folder, "-c", "protocol.file.allow=always", "submodule", "add", repositoryWith({ "a.sh": FAULTY }), "lib");
    commit(folder);
    const clone = folderWith();
    git(clone, "clone", folder, ".");
    for (const checkout of [folder, clone]) {
      expect(checkJson(checkout)).toMatchObject({ findings: [], skipped: [{ path: "lib" }] });
    }
  });
});

describe("--base", () => {
  test("compares the work tree with the merge-base, not with the ref's tip", () => {
    const folder = repositoryWith({ "old.sh": FAULTY });
    git(folder, "branch", "topic");
    commit(folder, { "old.sh": SOUND, "new.sh": OTHER });
    git(folder, "switch", "topic");
    write(folder, { "new.sh": OTHER });
    expect(found(folder, "--base", "main")).toEqual(["new.sh:2"]);
  });

  test("follows git's renames", () => {
    const long = script(unlisted(), ...Array.from({ length: 20 }, (_, index) => `echo ${index}`));
    const folder = repositoryWith({ "old.sh": long });
    rmSync(join(folder, "old.sh"));
    commit(folder, { "z.sh": long, "a.sh": script(unlisted(), "echo 0") });
    expect(found(folder, "--base", "HEAD~1")).toEqual(["a.sh:2"]);
  });

  test("takes the config from the ref's tip", () => {
    const folder = repositoryWith({});
    git(folder, "branch", "topic");
    commit(folder, { [CONFIG]: "exclude: [a.sh]" });
    git(folder, "switch", "topic");
    commit(folder, { [CONFIG]: "exclude: [b.sh]", "a.sh": FAULTY, "b.sh": FAULTY });
    expect(found(folder, "--base", "main")).toEqual(["b.sh:2"]);
  });

  test("works in a linked worktree", () => {
    const folder = repositoryWith({ "old.sh": FAULTY });
    const linked = folderWith();
    git(folder, "worktree", "add", "-b", "topic", linked);
    commit(linked, { "new.sh": OTHER });
    expect(found(linked, "--base", "main")).toEqual(["new.sh:2"]);
  });

  test("names the cure for a shallow clone", () => {
    const clone = folderWith();
    git(clone, "clone", "--depth=1", `file://${repositoryWith({}, {})}`, ".");
    const run = ctrlvet(["check", clone, "--base", "HEAD~1"]);
    expect(run).toMatchObject({ status: 2, stderr: expect.stringMatching(/git fetch --unshallow.*fetch-depth: 0/) });
  });

  test.each(["nothing", "--output=x"])("refuses the ref %s", (ref) => {
    const run = ctrlvet(["check", repositoryWith({}), `--base=${ref}`]);
    expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining(`${ref} names no commit`) });
  });
});

describe("a subfolder", () => {
  const base = { [CONFIG]: "exclude: [sub/legacy]", "sub/old.sh": FAULTY };
  const head = { "outside.sh": OTHER, "sub/new.sh": OTHER, "sub/legacy/a.sh": OTHER };

  test("has its own paths and the repository's config", () => {
    const sub = join(repositoryWith(base, head), "sub");
    expect(found(sub)).toEqual(["new.sh:2", "old.sh:2"]);
    expect(found(sub, "--base", "HEAD~1")).toEqual(["new.sh:2"]);
  });

  test("prefers a config of its own", () => {
    const sub = join(repositoryWith({ ...base, [`sub/${CONFIG}`]: "exclude: [new.sh]" }, head), "sub");
    expect(found(sub)).toEqual(["legacy/a.sh:2", "old.sh:2"]);
    expect(found(sub, "--base", "HEAD~1")).toEqual(["legacy/a.sh:2"]);
  });

  test("is annotated with paths from the top, where GitHub's start", () => {
    const sub = join(repositoryWith(base), "sub");
    expect(ctrlvet(["check", sub, "--format", "github"]).stdout).toContain("::error file=sub/old.sh,line=2,");
  });
});
