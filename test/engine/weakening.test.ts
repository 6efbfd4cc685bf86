import { describe, expect, test } from "vitest";
import { describeWeakening } from "../../src/report/weakening.js";
import { FAULTY, places, RULE, script, SOUND, unlisted } from "../support/scripts.js";
import { reportOn } from "../support/trees.js";

const CONFIG = ".github/ctrlvet.yml";
const withConfig = (text, files) => (text === undefined ? files : { ...files, [CONFIG]: text });
const edit = (before, after, files = { "hack/a.sh": FAULTY }) =>
  reportOn(withConfig(after, files), withConfig(before, files));

describe("an edit of the config", () => {
  test.each([
    [undefined, `rules: {${RULE}: off}`, `turns ${RULE} off`],
    ["", "rules: {prune/*: off}", "turns prune/* off"],
    ["", `rules: {${RULE}: warning}`, `lowers ${RULE} to warning`],
    ["", "rules: {prune/*: note}", "lowers prune/* to note"],
    ["", "exclude: [hack]", "excludes hack"],
  ])("from %j to %j %s, and hides old debt", async (before, after, why) => {
    const report = await edit(before, after);
    expect(report.loosened).toMatchObject([{ path: CONFIG, why }]);
    expect(places(report.hiddenByConfig)).toEqual(["hack/a.sh:2"]);
    expect(describeWeakening(report)).toEqual(["loosens the config"]);
  });

  test.each([
    ["", "mode: advisory", "mode"],
    ["waivers: base", undefined, "waivers"],
    ["", "comments: error", "comments"],
    ["rules: {prune/obsolete: error}", "", "rules.prune/obsolete"],
    ["rules: {pause/missing: error}", "", "rules.pause/missing"],
    ["rules: {certs/*: error}", "rules: {certs/*: error, certs/leftover: warning}", "rules.certs/leftover"],
    ["pause: {require: all}", "", "pause.require"],
    ["", "pause: {deletion: any}", "pause.deletion"],
    ["pause: {deletion: block}", "pause: {require: contract}", "pause.deletion"],
    ["pause: {switches: [a.io/b], switchesOnly: true}", "pause: {switches: [a.io/b]}", "pause.switchesOnly"],
    ["", "pause: {switches: [spec.name]}", "pause.switches"],
    ["certs: {exclusive: true}", "", "certs.exclusive"],
    ["prune: {resources: [{group: a.io, kind: App}]}", "", "prune.resources"],
    ["approval: {enabled: true}", "", "approval.enabled"],
  ])("from %j to %j loosens %s, although it hides nothing yet", async (before, after, setting) => {
    expect(await edit(before, after)).toMatchObject({ loosened: [{ setting }], hiddenByConfig: [] });
  });

  test.each([
    ["", "# A comment."],
    ["", "rules: {prune/*: error}\nwaivers: base"],
    ["", "rules: {prune/obsolete: warning}"],
    ["rules: {prune/*: off}", "rules: {prune/*: warning}"],
    ["exclude: [hack]", "exclude: [hack/a.sh]"],
    ["mod: broken", "mode: enforce"],
  ])("from %j to %j loosens nothing", async (before, after) => {
    expect(await edit(before, after)).toMatchObject({ loosened: [], hiddenByConfig: [] });
  });

  test("is reported on the setting's line, and does not relax its own review", async () => {
    const report = await reportOn({ [CONFIG]: "mode: enforce\nexclude:\n  - a.sh\n", "a.sh": FAULTY }, {});
    expect(report).toMatchObject({
      loosened: [{ line: 3 }],
      findings: [{ rule: RULE }],
      hiddenByConfig: [{ rule: RULE }],
    });
  });
});

test("a waiver that a change adds is counted, even before it has a finding to waive", async () => {
  const waiver = `# ctrlvet:ignore ${RULE} x`;
  const head = { "a.sh": script(waiver, unlisted()), "b.sh": script(waiver, "echo") };
  expect(describeWeakening(await reportOn(head, { "a.sh": FAULTY }))).toEqual(["adds 2 waivers"]);
  expect(describeWeakening(await reportOn(head, head))).toEqual([]);
});

test("what becomes unknown says which findings that hides", async () => {
  const opaque = { "a.sh": script(`${unlisted()} $EXTRA`) };
  const report = await reportOn(opaque, { "a.sh": FAULTY });
  expect(report.lapsed).toMatchObject([{ was: "violates", hides: [RULE] }]);
  expect(describeWeakening(report)).toEqual(["makes 1 use of prune unknown"]);
  expect((await reportOn(opaque, { "a.sh": SOUND })).lapsed).toMatchObject([{ was: "conforms", hides: [] }]);
});

describe("an exclude that matches nothing", () => {
  const config = { [CONFIG]: "exclude:\n  - docs\n  - hak/**\n  - vendor\n", "docs/a.md": "" };

  test("is reported on its line", async () => {
    const { rejectedWaivers } = await reportOn(config);
    expect(rejectedWaivers).toEqual([{ path: CONFIG, line: 3, why: expect.stringContaining("hak/**") }]);
  });

  test("is reported for a change only if the change is the cause", async () => {
    expect((await reportOn(config, config)).rejectedWaivers).toEqual([]);
    expect(places((await reportOn(config, { ...config, "hak/a.sh": "" })).rejectedWaivers)).toEqual([`${CONFIG}:3`]);
  });
});
