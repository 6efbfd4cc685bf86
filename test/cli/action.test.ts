import { execFile, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { packageFile } from "../../src/model/index.js";
import { serveOnLoopback } from "../fake-github/loopback.js";
import { folderWith, git, repositoryWith } from "../support/folders.js";
import { FAULTY, RULE, script, SOUND, unlisted } from "../support/scripts.js";

function runAction(cwd, env) {
  const options = { cwd, env: { PATH: process.env.PATH, ...env }, encoding: "utf8" } as const;
  return spawnSync("bash", [packageFile("scripts/action.sh")], options);
}

const history = [{ "old.sh": FAULTY }, { "new.sh": script(unlisted("y")) }];

test("in a merge group, annotates only what is new, writes SARIF and fails", () => {
  const folder = repositoryWith(...history);
  const { status, stdout } = runAction(folder, { EVENT_BASE: "HEAD~1", SARIF_FILE: "out.sarif" });
  expect(status).toBe(1);
  expect(stdout.match(/^::error file=[^,]*/gm)).toEqual(["::error file=new.sh"]);
  expect(JSON.parse(readFileSync(join(folder, "out.sarif"), "utf8")).runs[0].results).toMatchObject([{ ruleId: RULE }]);
});

test("the base input wins over the event's", () => {
  expect(runAction(repositoryWith(...history), { CHECK_BASE: "HEAD", EVENT_BASE: "HEAD~1" }).status).toBe(0);
});

test("fails when nothing was checked out", () => {
  expect(runAction(folderWith(), {})).toMatchObject({ status: 2, stdout: expect.stringContaining("actions/checkout") });
});

test("fail-on lets a warning fail the step", () => {
  const folder = folderWith({ "examples/a.sh": FAULTY });
  expect(runAction(folder, { FAIL_ON: "error" }).status).toBe(0);
  expect(runAction(folder, { FAIL_ON: "warning" }).status).toBe(1);
});

describe.each(["pull_request_target", "pull_request"])("on %s with a path", (event) => {
  function runOn(checkout) {
    const folder = repositoryWith(...history);
    git(folder, "branch", "base", "HEAD~1");
    const env = {
      GITHUB_EVENT_NAME: event,
      PULL_NUMBER: "1",
      CHECK_PATH: ".",
      EVENT_BASE: "base",
      HEAD_SHA: git(folder, "rev-parse", "main"),
    };
    git(folder, "switch", checkout);
    return runAction(folder, env);
  }

  test("a checkout of the base is refused", () => {
    expect(runOn("base")).toMatchObject({
      status: 2,
      stdout: expect.stringContaining("does not hold the pull request"),
    });
  });

  test("a checkout of the head is judged", () => {
    expect(runOn("main")).toMatchObject({ status: 1, stdout: expect.stringContaining("::error file=new.sh") });
  });
});

test("through the API, judges the event's commit and not a later one, and reads it once", async () => {
  const { github, close } = await serveOnLoopback();
  onTestFinished(close);
  const pull = github.createRepo().open({ "a.sh": FAULTY });
  const env = {
    PATH: process.env.PATH,
    GITHUB_API_URL: `${github.url}/api/v3`,
    GITHUB_TOKEN: github.tokenFor(pull.repo),
    GITHUB_REPOSITORY: pull.repo.fullName,
    PULL_NUMBER: "1",
    HEAD_SHA: pull.head,
    SARIF_FILE: join(folderWith(), "out.sarif"),
  };
  pull.push({ "a.sh": SOUND });

  const run = await promisify(execFile)("bash", [packageFile("scripts/action.sh")], { env }).catch(
    (failure) => failure,
  );
  expect(run).toMatchObject({ code: 1, stdout: expect.stringContaining("::error file=a.sh") });
  expect(readFileSync(env.SARIF_FILE, "utf8")).toContain(`"ruleId": "${RULE}"`);
  expect(github.calls.filter((call) => JSON.stringify(call).includes("/compare/"))).toHaveLength(1);
});
