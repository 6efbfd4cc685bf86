import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { checkPullRequest } from "../../src/cli/pull-request.js";
import { SourceFile } from "../../src/model/index.js";
import { Reply } from "../fake-github/wire.js";
import { CHANGES_NEEDED, CLEAN, CONFIG, FAILED, FAULTY, gate, PASSED, RULE, summary, unavailable } from "./fixtures.js";
import { Harness } from "./harness.js";

const POLICY = "ctrlvet-policy.yml";
const NAME = `acme/.github/${POLICY}`;
const POLICY_READ = /GET .*\/contents\/ctrlvet-policy/;
const LAX = `rules: { ${RULE}: warning }\n`;
const BROKEN = "mode: enforce\nlokced: [mode]\n";

let bot;
let github;
let repo;
beforeEach(async () => {
  bot = await Harness.start();
  github = bot.github;
  repo = github.createRepo(undefined, "acme/widgets");
  vi.stubEnv("GITHUB_API_URL", `${github.url}/api/v3/`);
  vi.stubEnv("GITHUB_TOKEN", github.tokenFor(repo));
});
afterEach(() => void vi.unstubAllEnvs());

const setPolicy = (text) => repo.createSibling(".github", { [POLICY]: text });
const dryRun = async (pull, options?) =>
  (await checkPullRequest(`${pull.repo.fullName}#${pull.number}`, options)).report;

async function reviewed(changes, home = repo) {
  const pull = home.open(changes);
  await bot.settle();
  return pull;
}

test.each([
  ["no .github repository", () => {}],
  ["no such file", () => repo.createSibling(".github", { "README.md": "# acme\n" })],
  ["such a file in the repository itself", () => repo.push({ [POLICY]: LAX })],
])("with %s there is no policy", async (_, prepare) => {
  prepare();
  const pull = await reviewed(FAULTY);
  expect(gate(pull)).toEqual(FAILED);
  expect(summary(pull)).toContain("Config: none. Policy: none.");
  expect(await dryRun(pull)).toMatchObject({ policy: null, findings: [{ severity: "error" }] });
});

test("the App and --pr judge by the same policy, and name it", async () => {
  setPolicy(`overrides: [{ repos: ["wid*"], ${LAX} }]`.replace("\n", ""));
  const pull = await reviewed(FAULTY);
  expect(gate(pull)).toEqual(PASSED);
  expect(summary(pull)).toContain(NAME);
  expect(await dryRun(pull)).toMatchObject({ policy: NAME, findings: [{ severity: "warning" }] });
  expect(await bot.secondPass()).toEqual([]);
});

test("--policy takes the place of the owner's, and --config does not", async () => {
  setPolicy(LAX);
  const pull = repo.open(FAULTY);
  const empty = SourceFile.of("given.yml", "{}");
  expect(await dryRun(pull, { policyFile: empty })).toMatchObject({ findings: [{ severity: "error" }] });
  expect(await dryRun(pull, { configFile: empty })).toMatchObject({ findings: [{ severity: "warning" }] });
});

test("a repository can't loosen a locked key, and the check says so", async () => {
  setPolicy("locked: [mode, rules, approval]\napproval: { enabled: true }\n");
  repo.push({ [CONFIG]: `mode: advisory\n${LAX}approval: { enabled: false }\n` });
  const pull = await reviewed(FAULTY);
  expect(pull.check().conclusion).toBe("failure");
  expect(pull.check("ctrlvet/approval")).toBeDefined();
  expect(summary(pull)).toMatch(/ctrlvet.yml:1.*locks mode[^]*ctrlvet.yml:2.*locks rules/);
  expect((await dryRun(pull)).ignoredLoosenings).toHaveLength(3);
});

describe("a broken policy", () => {
  test("stops every review with its line, in the mode of the repository's own config", async () => {
    setPolicy(BROKEN);
    repo.push({ [CONFIG]: "mode: advisory\n" });
    const pull = await reviewed(CLEAN);
    expect(gate(pull)).toEqual(["neutral", CHANGES_NEEDED]);
    expect(summary(pull)).toContain(`The owner's policy is invalid`);
    expect(summary(pull)).toContain(`${NAME}:2: unknown key lokced in the policy. Did you mean locked?`);
    await expect(dryRun(pull)).rejects.toThrow(`${NAME}:2`);
  });

  test("lets the pull request pass that mends it, and then the others", async () => {
    const home = setPolicy(BROKEN);
    const waiting = await reviewed(CLEAN);
    const repair = await reviewed({ [POLICY]: LAX }, home);
    expect([gate(waiting), gate(repair)]).toEqual([FAILED, PASSED]);

    home.push({ [POLICY]: LAX });
    await bot.settle();
    expect(gate(waiting)).toEqual(PASSED);
  });

  test("fails the pull request that brings it, in the .github repository alone", async () => {
    const pull = await reviewed({ [POLICY]: BROKEN }, setPolicy(LAX));
    expect(gate(pull)).toEqual(FAILED);
    expect(summary(pull)).toContain(`This change makes the policy invalid:\n ${POLICY}:2`);
    await expect(dryRun(pull)).rejects.toThrow(`${POLICY}:2`);
    expect(gate(await reviewed({ [POLICY]: BROKEN }))).toEqual(PASSED);
  });
});

describe("a policy that can't be read", () => {
  const forbidden = () => new Reply(403, "Resource not accessible by integration");
  const cutShort = () => new Reply(200, Buffer.from('{"type":"file","cont'));

  test.each([unavailable, forbidden, cutShort])("for a while is waited for (%#)", async (fault) => {
    setPolicy(LAX);
    github.sabotage(POLICY_READ, fault, 2);
    const pull = await reviewed(FAULTY);
    expect(repo.runsOn(pull.head).map(({ conclusion }) => conclusion)).toEqual(["success"]);

    github.sabotage(POLICY_READ, fault);
    expect((await dryRun(pull)).policy).toBe(NAME);
  });

  test("for long is never taken for none, and undoes no verdict", async () => {
    setPolicy("waivers: base\n");
    const earlier = await reviewed(CLEAN);
    const heal = github.sabotage(POLICY_READ, unavailable, Infinity);
    earlier.edit({ title: "Another title" });
    const pull = await reviewed({ "docs/other.md": "# Other\n" });
    expect([gate(earlier), gate(pull)]).toEqual([PASSED, FAILED]);
    expect(summary(pull)).toContain(`the policy ${NAME} could not be read`);

    heal();
    await bot.resync();
    expect(gate(pull)).toEqual(PASSED);
  });
});

describe("a change of the policy", () => {
  test("has the open pull requests of every repository judged anew", async () => {
    const home = setPolicy("{}");
    const pulls = [await reviewed(FAULTY), await reviewed(FAULTY, repo.createSibling("gadgets", CLEAN))];
    home.push({ [POLICY]: LAX });
    await bot.settle();
    expect(pulls.map(gate)).toEqual([PASSED, PASSED]);

    home.push({ [POLICY]: null });
    await bot.settle();
    expect(pulls.map(gate)).toEqual([FAILED, FAILED]);
  });

  test("is found by a resync if its webhook is lost", async () => {
    const home = setPolicy("{}");
    const pull = await reviewed(FAULTY);
    home.push({ [POLICY]: LAX });
    github.outbox = [];
    await bot.resync();
    expect(gate(pull)).toEqual(PASSED);
  });

  test("is waited for while GitHub's reads lag", async () => {
    const home = setPolicy("{}");
    const pull = await reviewed(FAULTY);
    await reviewed(CLEAN, home);
    const lags = [github.lag(POLICY_READ, Infinity), github.lag(/\.github\/git\/ref/, Infinity)];
    home.push({ [POLICY]: LAX });
    await bot.deliver();
    for (let round = 0; round < 3; round++) await bot.round();
    for (const stop of lags) stop();
    await bot.settle();
    expect(gate(pull)).toEqual(PASSED);
  });

  test("on another branch costs no other repository a request", async () => {
    const home = setPolicy("{}");
    await reviewed(FAULTY);
    github.calls = [];
    home.push({ [POLICY]: LAX }, "proposal");
    await bot.settle();
    expect(github.calls.filter((call) => call.includes("widgets"))).toEqual([]);
  });
});

test("a resync reads the policy once for a repository, however many pull requests are open", async () => {
  setPolicy(LAX);
  for (const name of "abcde") repo.open({ [`docs/${name}.md`]: name });
  await bot.settle();
  // The first resync looks at each again, since the App's own labels have changed them.
  await bot.resync();
  github.calls = [];
  expect(await bot.resync()).toEqual([]);
  expect(github.calls.filter((call) => POLICY_READ.test(call))).toHaveLength(1);
});
