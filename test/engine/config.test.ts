import { describe, expect, test } from "vitest";
import { configForChange, loadConfig } from "../../src/engine/index.js";
import { DEFAULT_CONFIG, SourceFile } from "../../src/model/index.js";
import { FAULTY, places, RULE } from "../support/scripts.js";
import { reportOn } from "../support/trees.js";

const PATH = ".github/ctrlvet.yml";
const file = (text) => SourceFile.of(PATH, text);

test.each(["", "# nothing yet\n", "---\n", "{}", "rules:\nexclude:\npause:\n  switches:\n"])(
  "%j means the defaults",
  async (text) => {
    expect({ ...(await loadConfig(file(text))), sources: undefined }).toEqual(DEFAULT_CONFIG);
  },
);

test("a section keeps the defaults that it does not name", async () => {
  const config = await loadConfig(file("pause: {require: all}\nlabels: {approved: ok}\n"));
  expect(config.pause).toEqual({ require: "all", switches: [], helpers: [], switchesOnly: false });
  expect(config.labels).toEqual({ approved: "ok", changesNeeded: "conventions/changes-needed" });
});

test.each([
  ["mode: enforce\nexlude: []\n", ":2: unknown key exlude in the config. Did you mean exclude?"],
  ["extends: base\n", ":1: unknown key extends in the config. The keys are mode, rules,"],
  ["rules: {style/tabs: off}\n", ":1: unknown key style/tabs in rules. `ctrlvet explain` lists the rules."],
  ["pause:\n  requires: all\n", ":2: unknown key requires in pause. Did you mean require?"],
  ["pause:\n  helpers:\n    - kit.Skip\n", ":3: pause.helpers[0] must be a full import path and a name"],
  ["mode: advisary\n", ':1: mode must be one of enforce, advisory, not "advisary". Did you mean advisory?'],
  ["rules:\n  prune/no-alowlist: off\n", `:2: unknown key prune/no-alowlist in rules. Did you mean ${RULE}?`],
  [
    "rules:\n  prune/*: warn\n",
    ':2: rules.prune/* must be one of off, note, warning, error, not "warn". Did you mean warning?',
  ],
  ["labels:\n  aproved: ok\n", ":2: unknown key aproved in labels. Did you mean approved?"],
  ["labels: true\n", ":1: labels must be false or a mapping"],
  ["labels: {approved: ok, changesNeeded: OK}\n", ":1: labels needs two different names"],
  ["exclude: legacy\n", ':1: exclude must be a list, not "legacy"'],
  ["certs: {exclusive: yes}\n", ':1: certs.exclusive must be true or false, not "yes"'],
  ["prune:\n  resources:\n    - kind: Addon\n", ":3: prune.resources[0].group is missing"],
  ["mode: enforce\nmode: advisory\n", ":2: mode is set twice"],
  ["mode: enforce\n---\nmode: advisory\n", ":3: the config must be one YAML document"],
  ["- mode\n", ":1: the config must be a mapping"],
  ["rules: {prune/*: [\n", ":2: not valid YAML"],
  ["__proto__: {mode: advisory}\n", ":1: unknown key __proto__"],
  ["#".repeat(200_000), " is larger than 128 KB"],
])("a mistake names its file, line and cure (%#)", async (text, message) => {
  await expect(loadConfig(file(text))).rejects.toThrow(PATH + message);
});

describe("severities and exclusions", () => {
  const under = async (config, files = { "a.sh": FAULTY }) => (await reportOn({ [PATH]: config, ...files })).findings;

  test("a rule's own setting wins over its family's", async () => {
    expect(await under("rules: {prune/*: off}")).toEqual([]);
    expect(await under(`rules: {${RULE}: warning, prune/*: off}`)).toMatchObject([{ severity: "warning" }]);
  });

  test.each(["old", "old/", "/old", "./old", "old/**", "**/.ci/*.sh"])("%s excludes that folder", async (glob) => {
    const files = { "old/.ci/a.sh": FAULTY, "older/a.sh": FAULTY };
    expect(places(await under(`exclude: ["${glob}"]`, files))).toEqual(["older/a.sh:2"]);
  });
});

describe("the config of a change", () => {
  const [strict, lax, broken] = ["waivers: base", "mode: advisory", "mode: ["].map(file);

  test("is the base's", async () => {
    const config = await configForChange({ base: strict, head: lax, changed: true });
    expect(config).toMatchObject({ waivers: "base", mode: "enforce" });
  });

  test("must stay valid", async () => {
    await expect(configForChange({ base: strict, head: broken, changed: true })).rejects.toThrow(PATH);
  });

  test("stops a change that leaves it broken, but not one that repairs it", async () => {
    await expect(configForChange({ base: broken, head: broken, changed: false })).rejects.toThrow(PATH);
    expect(await configForChange({ base: broken, head: lax, changed: true })).toEqual(DEFAULT_CONFIG);
  });
});
