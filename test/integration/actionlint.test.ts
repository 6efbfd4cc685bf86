import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packageFile } from "../../src/model/index.js";
import { repositoryWith } from "../support/folders.js";

const read = (path) => readFileSync(packageFile(path), "utf8");

test("the Action, our workflows and the documented workflows pass actionlint", () => {
  const documented = [...read("docs/ci.md").matchAll(/^```yaml\n(name: [^]*?)^```$/gm)].map(([, text], index) => [
    `.github/workflows/documented-${index}.yml`,
    text.replaceAll("OWNER/ctrlvet@action-v0", "./"),
  ]);
  expect(documented).not.toEqual([]);
  const cwd = repositoryWith({
    "action.yml": read("action.yml"),
    ".github/workflows/ci.yml": read(".github/workflows/ci.yml"),
    ".github/workflows/release.yml": read(".github/workflows/release.yml"),
    ".github/workflows/audit.yml": read("examples/audit-workflow.yml"),
    ...Object.fromEntries(documented),
  });
  expect(spawnSync("actionlint", { cwd, encoding: "utf8" })).toMatchObject({ status: 0, stdout: "" });
});

test("the shell scripts pass shellcheck", () => {
  const scripts = [".ci/run", "scripts/action.sh", "scripts/publish-action.sh"].map(packageFile);
  expect(spawnSync("shellcheck", scripts, { encoding: "utf8" })).toMatchObject({ status: 0, stdout: "" });
});
