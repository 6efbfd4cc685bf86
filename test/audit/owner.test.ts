import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { load } from "js-yaml";
import { describe, expect, test } from "vitest";
import { packageFile } from "../../src/model/index.js";
import { CLEAN, CONFIG, FAULTY, FIXED, manyFiles, RULE, SCRIPT, unavailable } from "../bot/fixtures.js";
import { Reply } from "../fake-github/wire.js";
import { checkJson, folderWith } from "../support/folders.js";
import { acmeWith, fileWith } from "./fixtures.js";

const POLICY = "ctrlvet-policy.yml";
const POLICY_READ = /GET .*\/contents\/ctrlvet-policy/;
const LAX = `rules: { ${RULE}: warning }\n`;

async function acme(files: Record<string, string> = FAULTY) {
  const owner = await acmeWith(files);
  async function audit(...flags: string[]) {
    const run = await owner.cli("audit", "--org", "acme", "--format", "json", ...flags);
    const repositories = run.stdout === "" ? [] : JSON.parse(run.stdout).repositories;
    return { ...run, repositories, ofWidgets: repositories.find(({ name }) => name === "acme/widgets") };
  }
  return { ...owner, audit, setPolicy: (text) => owner.widgets.createSibling(".github", { [POLICY]: text }) };
}

test("a default branch gets the report that its folder would, and nothing is written", async () => {
  const files = { ...FAULTY, ...manyFiles(60, (index) => [`hack/${index}.sh`, `echo ${index}\n`]) };
  const { github, widgets, audit } = await acme(CLEAN);
  widgets.push(files, "trunk");
  widgets.listing.default_branch = "trunk";
  const { status, ofWidgets } = await audit();
  expect(status).toBe(1);
  expect(ofWidgets).toMatchObject({ commit: widgets.tip("trunk"), url: `${github.url}/acme/widgets` });
  expect(ofWidgets.report).toEqual({ ...checkJson(folderWith(files)), status: undefined });
  expect(github.writes).toEqual([]);
  expect(github.calls.filter((call) => call.includes("/git/blobs/"))).toEqual([]);
});

test("every page is read, and archived repositories and forks are left out", async () => {
  const { github, widgets, audit } = await acme();
  const names = Array.from({ length: 105 }, (_, index) => `app-${String(index).padStart(3, "0")}`);
  for (const name of names) widgets.createSibling(name, CLEAN);
  widgets.createSibling("old", FAULTY).listing.archived = true;
  widgets.createSibling("theirs", FAULTY).listing.fork = true;
  const { repositories } = await audit();
  expect(repositories.map(({ name }) => name)).toEqual([...names, "widgets"].map((name) => `acme/${name}`));
  expect(github.calls.filter((call) => POLICY_READ.test(call))).toHaveLength(1);
});

test("a user is an owner too", async () => {
  const { github, audit } = await acme();
  github.sabotage(/GET \/orgs\//, () => new Reply(404, "Not Found"));
  expect((await audit()).ofWidgets.report.findings).toHaveLength(1);
});

test("an owner that is not there, or shows nothing, is an error", async () => {
  const { widgets, cli, audit } = await acme();
  expect(await cli("audit", "--org", "amce")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("cannot read the repositories of amce"),
  });
  widgets.listing.archived = true;
  expect(await audit()).toMatchObject({ status: 2, stderr: expect.stringContaining("has no repository to audit") });
});

test("an empty repository has nothing to check, and is no failure", async () => {
  const { widgets, cli } = await acme(FIXED);
  widgets.createSibling("new", {}).git.refs.clear();
  expect(await cli("audit", "--org", "acme")).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^acme\/new( +-){5} +Nothing was checked$/m),
  });
});

test("a repository that GitHub refuses does not stop the rest, and an outage is waited for", async () => {
  const { github, widgets, audit } = await acme();
  widgets.createSibling("blocked", FAULTY);
  github.sabotage(/blocked\/git\/trees/, () => new Reply(403, "Repository access blocked"), Infinity);
  github.sabotage(/widgets\/git\/trees/, unavailable);
  expect(await audit()).toMatchObject({
    status: 2,
    repositories: [{ error: expect.stringContaining("access blocked") }, { report: { findings: [{ rule: RULE }] } }],
  });
});

test("a repository that never ends is given up", async () => {
  const { github, audit } = await acme();
  github.sabotage(/widgets\/git\/trees/, () => new Promise(() => {}));
  const { status, ofWidgets } = await audit("--timeout", "1");
  expect([status, ofWidgets.error]).toEqual([2, "the analysis took longer than the limit of 1 s"]);
});

describe("the owner's policy", () => {
  test("may be absent", async () => {
    const { audit } = await acme();
    expect((await audit()).ofWidgets.report).toMatchObject({ policy: null, findings: [{ severity: "error" }] });
  });

  test("judges as it does for --pr, with its overrides and locks", async () => {
    const { widgets, cli, audit, setPolicy } = await acme({ [CONFIG]: `rules: { ${RULE}: off }\n` });
    setPolicy(`locked: [rules]\noverrides:\n  - repos: ["wid*"]\n    ${LAX}`);
    const pull = widgets.open(FAULTY);
    const dryRun = JSON.parse((await cli("check", "--pr", `acme/widgets#${pull.number}`, "--format", "json")).stdout);
    widgets.push(FAULTY);
    const { policy, findings, ignoredLoosenings } = (await audit()).ofWidgets.report;
    expect([policy, findings[0].severity, ignoredLoosenings.length]).toEqual([`acme/.github/${POLICY}`, "warning", 1]);
    expect(dryRun).toMatchObject({ policy, findings, ignoredLoosenings });
  });

  test("stops the audit if it is broken, unless --policy takes its place", async () => {
    const { audit, setPolicy } = await acme();
    setPolicy("mode: enforce\nlokced: [mode]\n");
    expect(await audit()).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(`${POLICY}:2:`) });
    expect((await audit("--policy", fileWith(LAX, "given.yml"))).status).toBe(0);
  });

  test("is waited for if it can't be read, and never taken for none", async () => {
    const { github, audit, setPolicy } = await acme();
    setPolicy(LAX);
    github.sabotage(POLICY_READ, unavailable);
    expect((await audit()).ofWidgets.report.findings).toMatchObject([{ severity: "warning" }]);
    github.sabotage(POLICY_READ, () => new Reply(403, "Resource not accessible"), Infinity);
    expect(await audit()).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining("not accessible") });
  });
});

test("the example workflow's script publishes an audit, and then what changed", async () => {
  const { github, widgets, run } = await acme();
  const { jobs } = load(readFileSync(packageFile("examples/audit-workflow.yml"), "utf8")) as { jobs };
  const { run: script } = jobs.audit.steps.find(({ name }) => name === "Audit");
  const cwd = folderWith();
  const read = (path: string) => readFileSync(join(cwd, path), "utf8");
  const env = {
    GITHUB_REPOSITORY_OWNER: "acme",
    GITHUB_STEP_SUMMARY: "summary.md",
    CTRLVET: dirname(packageFile("package.json")),
  };
  const runStep = async () => (await run("bash", ["-e", "-c", script], { cwd, env })).status;

  expect(await runStep()).toBe(0);
  expect(read("audit.html")).toContain(`${github.url}/acme/widgets/blob/${widgets.tip()}/${SCRIPT}#L3`);
  widgets.push(FIXED);
  expect(await runStep()).toBe(0);
  expect(read("summary.md")).toContain("0 new, 1 fixed");
  widgets.push({ [CONFIG]: "mdoe: advisory" });
  expect(await runStep()).toBe(1);
  expect(read("audit.html")).toContain("unknown key mdoe");
});
