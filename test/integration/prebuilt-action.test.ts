import { execFile, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { version } from "../../src/cli/version.js";
import { story } from "../demo/story.js";
import { serveOnLoopback } from "../fake-github/loopback.js";
import { caseForEachParser } from "../support/cases.js";
import { commit, folderWith, git } from "../support/folders.js";
import { INSTALL_ENV, sourceRepository } from "../support/source-copy.js";

const SLOW = { timeout: 600_000 };

function runAction(action, cwd, env) {
  const run = promisify(execFile)("bash", [join(action, "scripts/action.sh")], { cwd, env });
  return run.catch((failure) => failure);
}

test("a release pushes an Action that runs with nothing installed, and never replaces it", SLOW, async () => {
  const source = sourceRepository({ withDependencies: true });
  git(source, "config", "user.name", "test");
  git(source, "config", "user.email", "test@example.com");
  const remote = folderWith();
  git(remote, "init", "--bare");
  const publish = () => spawnSync("bash", ["scripts/publish-action.sh", remote], { cwd: source, encoding: "utf8" });

  expect(publish()).toMatchObject({ status: 0 });
  expect(git(source, "status", "--short")).toBe("");
  const movingTag = `action-v${version().split(".")[0]}`;
  expect(git(remote, "tag").split("\n")).toEqual([movingTag, `action-v${version()}`]);

  const action = folderWith();
  git(action, "clone", "--branch", movingTag, remote, ".");
  for (const example of caseForEachParser()) {
    const workspace = folderWith(example.head);
    const run = await runAction(action, workspace, { PATH: process.env.PATH, SARIF_FILE: "out.sarif" });
    expect(run, example.name).toMatchObject({ code: 1, stderr: "" });
    expect(readFileSync(join(workspace, "out.sarif"), "utf8")).toContain(`"ruleId": "${example.wants[0].rule}"`);
  }

  const { github, close } = await serveOnLoopback();
  onTestFinished(close);
  const { repo } = github
    .createRepo({ ...story.main, ".github/ctrlvet.yml": "exclude: [go.mod]" })
    .open(story.pullRequest);
  const run = await runAction(action, folderWith(), {
    PATH: process.env.PATH,
    GITHUB_API_URL: `${github.url}/api/v3`,
    GITHUB_TOKEN: github.tokenFor(repo),
    GITHUB_REPOSITORY: repo.fullName,
    PULL_NUMBER: "1",
  });
  expect(run).toMatchObject({ code: 1, stderr: "", stdout: expect.stringContaining("title=pause/missing") });
  expect(existsSync(join(action, "node_modules"))).toBe(false);
  expect(existsSync(join(action, "dist/probot.LICENSE")), "the App is bundled too").toBe(false);

  commit(source);
  expect(publish()).toMatchObject({ status: 1, stderr: expect.stringContaining("already exists") });
});

test("at a ref of the source, the Action builds itself", SLOW, async () => {
  const [example] = caseForEachParser();
  const run = await runAction(sourceRepository(), folderWith(example.head), INSTALL_ENV);
  expect(run).toMatchObject({ code: 1, stdout: expect.stringContaining(`title=${example.wants[0].rule}`) });
});
