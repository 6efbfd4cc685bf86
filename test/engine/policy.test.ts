import { describe, expect, test } from "vitest";
import { configFor, configForChange, findConfig, review } from "../../src/engine/index.js";
import { DEFAULT_CONFIG, SourceFile } from "../../src/model/index.js";
import { FAULTY, RULE, script, unlisted } from "../support/scripts.js";
import { reportOn, treeOf } from "../support/trees.js";

const CONFIG = ".github/ctrlvet.yml";
const fileOf = (path, text) => (text === undefined ? undefined : SourceFile.of(path, text));
const merged = (policy, config?, repository = "widgets") =>
  configFor({ policy: fileOf("policy.yml", policy), config: fileOf(CONFIG, config), repository });

const SCRIPTS = { "hack/a.sh": FAULTY, "release/a.sh": FAULTY };
const reportUnder = async (policy, config?, files: object = SCRIPTS) =>
  review({ head: treeOf({ ...files }), config: await merged(policy, config) });
const severities = ({ findings }) => Object.fromEntries(findings.map(({ path, severity }) => [path, severity]));

describe("layers", () => {
  test("with neither file, the config is the defaults", async () => {
    expect(await merged(undefined)).toBe(DEFAULT_CONFIG);
  });

  test("what a config leaves out stays as the policy has it", async () => {
    const policy = "mode: advisory\npause: {require: all}\nlabels: {approved: fine}";
    expect(await merged(policy, "pause: {deletion: any}\nlabels: {changesNeeded: stop}\nrules:")).toMatchObject({
      mode: "advisory",
      pause: { require: "all", deletion: "any" },
      labels: { approved: "fine", changesNeeded: "stop" },
    });
  });

  test("switches and resources add up, and other lists replace", async () => {
    const layer = (name) =>
      `exclude: [${name}]\npause: {switches: [both, ${name}]}\nprune: {resources: [{group: g, kind: ${name}}]}`;
    expect(await merged(layer("a"), layer("b"))).toMatchObject({
      exclude: ["b"],
      pause: { switches: ["both", "a", "b"] },
      prune: { resources: [{ kind: "a" }, { kind: "b", enabled: "spec.prune" }] },
    });
  });

  test("a family replaces the rules of earlier layers, but not those of its own", async () => {
    const policy = "rules: {prune/unscoped: error, pause/missing: warning}";
    const { rules } = await merged(policy, `rules: {${RULE}: error, prune/*: off}`);
    expect(rules).toEqual({ "pause/missing": "warning", "prune/*": "off", [RULE]: "error" });
  });

  test("labels can be turned off, and on again", async () => {
    expect((await merged("labels: {approved: fine}", "labels: false")).labels).toBe(false);
    expect((await merged("labels: false", "labels: {approved: fine}")).labels).toEqual({
      approved: "fine",
      changesNeeded: "conventions/changes-needed",
    });
  });

  test.each([
    ["lab-one", undefined, "advisory"],
    ["Lab-One", undefined, "advisory"],
    ["lab-one", "mode: enforce", "enforce"],
    ["lab-prod", undefined, "enforce"],
    ["my-lab-one", undefined, "enforce"],
  ])("overrides by repository: %s with the config %j is in %s mode", async (repository, config, mode) => {
    const policy = 'overrides: [{repos: ["lab-*"], mode: advisory}, {repos: [lab-prod], mode: enforce}]';
    expect((await merged(policy, config, repository)).mode).toBe(mode);
  });

  test("an override sets only what it names", async () => {
    const policy = "mode: advisory\npause: {require: all}\noverrides: [{repos: [widgets], pause: {switches: [a]}}]";
    expect(await merged(policy)).toMatchObject({ mode: "advisory", pause: { require: "all", switches: ["a"] } });
  });
});

describe("overrides by path", () => {
  const lowerHack = "overrides: [{paths: [hack], rules: {prune/*: warning}}]";

  test("apply in a policy and in a config, and only at their paths", async () => {
    const expected = { "hack/a.sh": "warning", "release/a.sh": "error" };
    expect(severities(await reportUnder(lowerHack))).toEqual(expected);
    expect(severities(await reportUnder(undefined, lowerHack))).toEqual(expected);
  });

  test("lose to the repository's config if they are the policy's", async () => {
    expect(severities(await reportUnder(lowerHack, "rules: {prune/*: error}"))["hack/a.sh"]).toBe("error");
  });

  test("can be for some repositories only", async () => {
    const policy = "overrides: [{repos: [other], paths: [hack], rules: {prune/*: off}}]";
    expect(severities(await reportUnder(policy))["hack/a.sh"]).toBe("error");
  });

  test("turn on a family that is off elsewhere, where nothing is then listed as checked", async () => {
    const waived = script(`# ctrlvet:ignore ${RULE} it is a sandbox`, unlisted());
    const config = "rules: {prune/*: off}\noverrides: [{paths: [release], rules: {prune/*: error}}]";
    const report = await reportUnder(undefined, config, { ...SCRIPTS, "hack/b.sh": waived });
    expect(severities(report)).toEqual({ "release/a.sh": "error" });
    expect(report).toMatchObject({ checked: [{ path: "release/a.sh" }], waived: [], rejectedWaivers: [] });
  });

  test("that a change adds are shown as a loosening, even before they match a file", async () => {
    const report = await reportOn({ [CONFIG]: lowerHack.replace("hack", '"new/**"') }, {});
    expect(report.loosened).toMatchObject([{ setting: "overrides", why: "lowers prune/* to warning at new/**" }]);
  });

  const reconciler = (name) => `package ${name}
import (
	"context"
	apiv1 "example.com/m/api/v1"
	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)
type ${name}Reconciler struct{ client.Client }
func (r *${name}Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	kiln := &apiv1.Kiln{}
	if err := r.Get(ctx, req.NamespacedName, kiln); err != nil {
		return ctrl.Result{}, err
	}
	if kiln.Annotations["example.com/hold"] == "true" {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, r.Create(ctx, &corev1.Secret{})
}`;

  test("give each reconciler the pause settings of its own file", async () => {
    const policy = `overrides:
      - { paths: [strict, held], pause: { require: all } }
      - { paths: [held], pause: { switches: [example.com/hold] } }`;
    const report = await reportUnder(policy, undefined, {
      "go.mod": "module example.com/m",
      "api/v1/types.go": "// +groupName=example.com\npackage v1\ntype Kiln struct{}",
      ...Object.fromEntries(["strict", "held", "plain"].map((name) => [`${name}/r.go`, reconciler(name)])),
    });
    expect(severities(report)).toEqual({ "strict/r.go": "error", "plain/r.go": "note" });
    const reconcilers = report.checked.filter(({ kind }) => kind === "reconciler");
    expect(reconcilers).toMatchObject([{ path: "held/r.go", state: "conforms" }, {}, { state: "violates" }]);
  });
});

describe("locks", () => {
  const valuesOf = async (policy, config?) => ({ ...(await merged(policy, config)), sources: undefined });

  test.each([
    ["mode", "", "mode: advisory"],
    ["waivers", "waivers: base", "waivers: any"],
    ["rules", "", `rules: {${RULE}: warning}`],
    ["rules", "rules: {prune/*: error}", "rules: {prune/*: warning}"],
    ["rules", "", "rules: {prune/*: off}"],
    ["rules", "exclude: [gen]", "exclude: [hack]"],
    ["pause", "", "pause: {switches: [example.com/mine]}"],
    ["pause", "pause: {require: all}", "pause: {require: contract}"],
    ["pause", "", "pause: {deletion: any}"],
    ["pause", "pause: {deletion: block}", "pause: {deletion: allow}"],
    ["exclude", "exclude: [gen]", "exclude: []"],
    ["comments", "", "comments: note"],
    ["labels", "", "labels: false"],
    ["labels", "labels: false", "labels: {approved: fine}"],
    ["approval", "approval: {enabled: true}", "approval: {enabled: false}"],
    ["prune", "", "prune: {resources: [{group: g, kind: K}]}"],
  ])("with %s locked over %j, %j is ignored and reported", async (key, values, config) => {
    const policy = `locked: [${key}]\n${values}`;
    expect(await valuesOf(policy, config)).toEqual(await valuesOf(policy));
    expect((await reportUnder(policy, `\n${config}`, {})).ignoredLoosenings).toMatchObject([
      { path: CONFIG, line: 2, why: expect.stringContaining(`The policy locks ${key}, so`) },
    ]);
  });

  test.each([
    ["mode", "mode: advisory", "mode: enforce"],
    ["mode", "overrides: [{repos: [widgets], mode: advisory}]", "mode: advisory"],
    ["mode", "", "rules: {prune/*: off}"],
    ["waivers", "", "waivers: base"],
    ["rules", "rules: {prune/*: warning}", `rules: {${RULE}: error}`],
    ["rules", "", "rules: {prune/*: error}"],
    ["rules", "exclude: [gen, hack]", "exclude: [gen]"],
    ["pause", "pause: {switches: [a], deletion: any}", "pause: {switches: [a], require: all, deletion: allow}"],
    ["labels", "labels: {approved: fine}", "labels: {approved: fine}"],
  ])("with %s locked over %j, %j counts", async (key, values, config) => {
    const policy = `locked: [${key}]\n${values}`;
    expect(await valuesOf(policy, config)).toEqual(await valuesOf(values, config));
    expect((await reportUnder(policy, config, {})).ignoredLoosenings).toEqual([]);
  });

  test("a family's level raises the rules that it can, and leaves the others", async () => {
    const policy = `locked: [rules]\nrules: {prune/*: off, ${RULE}: error}`;
    const { rules } = await merged(policy, "rules: {prune/*: warning}");
    expect(rules).toMatchObject({ [RULE]: "error", "prune/unscoped": "warning" });
  });

  test("an override by path can lower a rule only as far as the policy does there", async () => {
    const policy = "locked: [rules]\noverrides: [{paths: [hack], rules: {prune/*: off}}]";
    const override = (paths) => `overrides: [{paths: [${paths}], rules: {${RULE}: warning}}]`;
    expect((await reportUnder(policy, override("hack"))).ignoredLoosenings).toEqual([]);

    const report = await reportUnder(policy, override('"**/*.sh"'));
    expect(severities(report)).toEqual({ "hack/a.sh": "warning", "release/a.sh": "error" });
    expect(report.ignoredLoosenings).toMatchObject([{ setting: `rules.${RULE}` }]);
  });

  test("a change that tries to loosen a locked key is told so, and is not said to loosen anything", async () => {
    const head = treeOf({ ...SCRIPTS, [CONFIG]: "rules: {prune/*: off}" });
    const policy = { base: fileOf("policy.yml", "locked: [rules]"), changed: false };
    const config = await configForChange({ base: undefined, head: findConfig(head), changed: true }, policy, "widgets");
    expect(await review({ head, base: treeOf(SCRIPTS, head), config })).toMatchObject({
      config: null,
      policy: "policy.yml",
      ignoredLoosenings: [{ setting: "rules.prune/*" }],
      loosened: [],
      hiddenByConfig: [],
    });
  });

  test("the change that repairs a broken config is still held to the policy", async () => {
    const files = { base: fileOf(CONFIG, "mode: ["), head: fileOf(CONFIG, "{}"), changed: true };
    const policy = { base: fileOf("policy.yml", "waivers: base"), changed: false };
    expect((await configForChange(files, policy, "widgets")).waivers).toBe("base");
  });
});

describe("house rules", () => {
  const rule = (id, require, severity = "error") =>
    `{id: ${id}, each: object, require: "${require}", message: No., severity: ${severity}}`;
  const house = (...rules) => `house: [${rules.join(", ")}]\n`;
  const requires = ({ house }) => house.map(({ id, require, source }) => `${source.path} ${id} ${require}`);

  test("merge by id", async () => {
    const config = await merged(
      house(rule("a", "false"), rule("b", "false")),
      house(rule("b", "true"), rule("c", "true")),
    );
    expect(requires(config)).toEqual(["policy.yml a false", `${CONFIG} b true`, `${CONFIG} c true`]);
  });

  test("of a policy that locks them can be added to, but not replaced", async () => {
    const policy = `locked: [house]\n${house(rule("a", "false"))}`;
    const config = house(rule("a", "true"), rule("b", "true"));
    expect(requires(await merged(policy, config))).toEqual(["policy.yml a false", `${CONFIG} b true`]);
    expect((await reportUnder(policy, config, {})).ignoredLoosenings).toMatchObject([{ setting: "house" }]);
  });

  test("of a policy that locks rules can't be lowered, and a repository's own can", async () => {
    const policy = `locked: [rules]\n${house(rule("a", "false"))}`;
    const config = await merged(
      policy,
      `rules: {house/*: warning}\n${house(rule("a", "false", "note"), rule("b", "false"))}`,
    );
    expect(config.rules).toEqual({ "house/b": "warning" });
    expect(config.house[0].severity).toBe("error");
  });

  test("are checked even in an override for other repositories", async () => {
    const policy = `overrides:\n  - repos: [other]\n    ${house(rule("a", "objekt.kind == 1"))}`;
    await expect(merged(policy)).rejects.toThrow("policy.yml:3: house/a: `require`");
  });
});

describe("mistakes", () => {
  test.each([
    ["mode: enforce\nlokced: []", ":2: unknown key lokced in the policy. Did you mean locked?"],
    ["locked:\n  - mode\n  - rule", /policy.yml:3: locked\[1\] must be one of .* Did you mean rules\?/],
    ["overrides:\n  - mode: advisory", ":2: overrides[0] needs repos or paths."],
    ["overrides:\n  - paths: [a]\n    mode: advisory", ":3: overrides[0].mode can't be set by path"],
    ["overrides:\n  - repos: [other]\n    mode: advisary", ":3: overrides[0].mode must be one of enforce, advisory"],
    ["overrides:\n  - repos: [a]\n    pause: {requir: all}", ":3: unknown key requir in overrides[0].pause. Did you"],
    ["overrides:\n  - repos: [acme/lab]", ":2: overrides[0].repos[0] must be a repository's name without its owner"],
    ["overrides:\n  - repos: []", ":2: overrides[0].repos must not be empty."],
    ["overrides:\n  - repos: ['*a*a*a*a*a*b']", ":2: overrides[0].repos[0] may have at most four"],
    [`overrides:\n${"  - repos: [a]\n".repeat(101)}`, ":1: overrides must have at most 100 entries."],
    ["mode: enforce\n---\nmode: advisory", ":3: the policy must be one YAML document"],
  ])("in a policy get their file, line and cause (%#)", async (policy, message) => {
    await expect(merged(policy)).rejects.toThrow(typeof message === "string" ? `policy.yml${message}` : message);
  });

  test.each([
    ["locked: [mode]", ":1: unknown key locked in the config. Only a policy takes it."],
    ["overrides:\n  - paths: [a]\n    repos: [b]", ":3: unknown key repos in overrides[0]. Only a policy takes it."],
    ["overrides:\n  - rules: {}", ":2: overrides[0].paths is missing."],
    ["labels: {changesNeeded: Fine}", ":1: labels needs two different names."],
  ])("in a config do too (%#)", async (config, message) => {
    await expect(merged("labels: {approved: fine}", config)).rejects.toThrow(CONFIG + message);
  });

  test.each(["", "locked:\noverrides:\n", "overrides:\n  - repos: [widgets]\n    rules:\n"])(
    "%j is none",
    async (text) => {
      expect(await merged(text)).toMatchObject(DEFAULT_CONFIG);
    },
  );
});
