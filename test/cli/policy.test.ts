import { join } from "node:path";
import { expect, test } from "vitest";
import { checkJson, ctrlvet, folderWith, git, repositoryWith, write } from "../support/folders.js";
import { FAULTY, RULE } from "../support/scripts.js";

const CONFIG = ".github/ctrlvet.yml";
const POLICY = `rules: { pause/*: error }
pause: { switches: [example.com/hold] }
locked: [mode]
overrides:
  - { repos: ["lab-*"], rules: { prune/*: warning } }
  - { paths: [hack], rules: { ${RULE}: note } }
`;

const policyFile = () => join(folderWith({ "policy.yml": POLICY }), "policy.yml");

test("a repository is known by its origin, and a plain folder by its name", () => {
  const severityIn = (folder, ...flags) => checkJson(folder, "--policy", policyFile(), ...flags).findings[0].severity;
  expect(severityIn(join(folderWith({ "lab-one/a.sh": FAULTY }), "lab-one"))).toBe("warning");

  const clone = repositoryWith({});
  write(clone, { "sub/a.sh": FAULTY });
  expect(severityIn(clone)).toBe("error");
  git(clone, "remote", "add", "origin", "git@git.example:acme/lab-two.git");
  expect(severityIn(join(clone, "sub"), "--base", "main")).toBe("warning");
});

test("from a subfolder, an override's paths still start at the top", () => {
  const folder = join(repositoryWith({ "hack/a.sh": FAULTY }), "hack");
  expect(checkJson(folder, "--policy", policyFile()).findings).toMatchObject([{ path: "a.sh", severity: "note" }]);
});

test.each(["text", "json", "sarif", "github"])("a %s report names both files, and what was ignored", (format) => {
  const policy = policyFile();
  const { stdout } = ctrlvet([
    "check",
    folderWith({ [CONFIG]: "mode: advisory" }),
    "--policy",
    policy,
    "--format",
    format,
  ]);
  for (const words of [CONFIG, policy, "The policy locks mode"]) expect(stdout).toContain(words);
});

test("a policy that is not there is an error", () => {
  expect(ctrlvet(["check", folderWith(), "--policy", "absent.yml"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("absent.yml can't be read"),
  });
});

test("with a base, a change to the policy in a clone of .github is validated", () => {
  const clone = repositoryWith({ "ctrlvet-policy.yml": POLICY });
  git(clone, "remote", "add", "origin", "https://git.example/acme/.github");
  write(clone, { "ctrlvet-policy.yml": `${POLICY}mood: calm\n` });
  expect(ctrlvet(["check", clone, "--base", "main"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("ctrlvet-policy.yml:7: unknown key mood"),
  });
});

test("config prints each value with its source", () => {
  const cwd = folderWith({
    "policy.yml": POLICY,
    [`lab-one/${CONFIG}`]: "mode: advisory\npause: { switches: [mine] }",
  });
  const { status, stdout } = ctrlvet(["config", "lab-one", "--policy", "policy.yml"], { cwd });
  expect(status).toBe(0);
  expect(stdout.replace(/ +#/g, " #").split("\n")).toEqual(
    expect.arrayContaining([
      `Config: ${CONFIG}. Policy: policy.yml.`,
      "Repository: lab-one. Locked: mode.",
      "mode: enforce # default",
      "rules.prune/*: warning # policy.yml:5",
      "pause.switches: example.com/hold # policy.yml:2",
      `pause.switches: mine # ${CONFIG}:2`,
      "At hack:",
      `rules.${RULE}: note # policy.yml:6`,
      `${CONFIG}:1: ignored: The policy locks mode, so mode can't become "advisory".`,
    ]),
  );
});

test("without any file, config gives the defaults", () => {
  const { values, ...rest } = JSON.parse(ctrlvet(["config", folderWith(), "--format", "json"]).stdout);
  expect(rest).toMatchObject({ version: 1, config: null, policy: null, locked: [], overrides: [] });
  expect(new Set(values.map(({ source }) => source))).toEqual(new Set(["default"]));
  expect(values).toContainEqual({ setting: "pause.require", value: "contract", source: "default" });
});
