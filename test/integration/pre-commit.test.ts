import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { folderWith, git, repositoryWith, write } from "../support/folders.js";
import { FAULTY, RULE, script, unlisted } from "../support/scripts.js";
import { INSTALL_ENV, sourceRepository } from "../support/source-copy.js";

test(
  "the real pre-commit installs the hook, which stops only a commit that adds an error",
  { timeout: 600_000 },
  () => {
    const source = sourceRepository();
    const config = {
      // Otherwise pre-commit may download a Node of its own.
      default_language_version: { node: "system" },
      repos: [
        {
          repo: source,
          rev: git(source, "rev-parse", "HEAD"),
          hooks: [{ id: "ctrlvet" }, { id: "ctrlvet-all", stages: ["manual"] }],
        },
      ],
    };
    const cwd = repositoryWith({ ".pre-commit-config.yaml": JSON.stringify(config), "old.sh": FAULTY });
    const env = { ...INSTALL_ENV, PRE_COMMIT_HOME: folderWith(), GIT_CONFIG_GLOBAL: "/dev/null" };
    const run = (program, ...args) => {
      const { status, stdout, stderr, error } = spawnSync(program, args, { cwd, env, encoding: "utf8" });
      return { status, output: `${stdout}${stderr}${error ?? ""}` };
    };
    const commit = (path) => {
      git(cwd, "add", path);
      return run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--message", "change");
    };

    const installed = run("pre-commit", "install", "--install-hooks");
    expect(installed.status, installed.output).toBe(0);

    write(cwd, { "notes.txt": "", "new.sh": script(unlisted("new")) });
    expect(commit("notes.txt")).toMatchObject({ status: 0, output: expect.stringMatching(/ctrlvet\.+Passed/) });
    expect(commit("new.sh")).toMatchObject({ status: 1, output: expect.stringContaining(`new.sh:2: error ${RULE}`) });

    const all = run("pre-commit", "run", "--all-files", "--hook-stage", "manual");
    expect(all).toMatchObject({ status: 1, output: expect.stringContaining(`old.sh:2: error ${RULE}`) });
  },
);
