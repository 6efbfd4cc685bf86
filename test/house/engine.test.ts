import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { familiesOf } from "../../src/engine/families.js";
import { packageFile } from "../../src/model/index.js";
import { parseCase } from "../support/cases.js";
import { changeOf, reportOn } from "../support/trees.js";
import { chart, CONFIG, CONTROLLER, DELETES_SECRET, house, houseFindings, houseStates } from "./fixtures.js";
import { manifest, NO_SECRET_DELETES, operator } from "./fixtures.js";

test.each(readdirSync(packageFile("test/house/cases")))("%s", async (name) => {
  const { head, base, wants, checked } = parseCase(name, readFileSync(packageFile(`test/house/cases/${name}`), "utf8"));
  const report = await reportOn(head, base);
  expect(wants.filter((want) => !report.findings.some(want.isMetBy)).map(({ text }) => text)).toEqual([]);
  expect(houseFindings(report).filter((finding) => !wants.some((want) => want.isMetBy(finding)))).toEqual([]);
  const states = report.checked.flatMap(({ subject, state }) => [subject, `${subject} ${state}`]);
  expect(states).toEqual(expect.arrayContaining(checked));
});

const statesUnder = async (rule, files) => houseStates(await reportOn({ ...files, ...house(rule) }));
const onController = (require: string) => ({ each: "controller", require });
const onObject = (require: string) => ({ each: "object", require });

describe("controllers", () => {
  const HANDS_CLIENT_AWAY = "platform.Tidy(ctx, r.Client, loom)";

  test.each([
    ['controller.calls.exists(c, c.subresource == "status")', "unknown"],
    ['controller.calls.all(c, c.verb != "create")', "unknown"],
    ["size(controller.calls) < 5", "unknown"],
    ['controller.calls.all(c, c.verb != "delete")', "violates"],
    ['controller.calls.exists(c, c.kind == "Loom")', "conforms"],
    ["controller.complete", "violates"],
  ])("where calls may be hidden, %s is %s", async (require, state) => {
    const files = operator(`${DELETES_SECRET}\n${HANDS_CLIENT_AWAY}`);
    expect(await statesUnder(onController(require), files)).toEqual([`LoomReconciler ${state}`]);
  });

  test("a rule on calls is unknown where one may be hidden, and a change that causes that is a lapse", async () => {
    const config = house(NO_SECRET_DELETES);
    const report = await reportOn({ ...config, ...operator(HANDS_CLIENT_AWAY) }, { ...config, ...operator("") });
    expect(report.lapsed).toContainEqual(
      expect.objectContaining({ kind: "house", why: expect.stringMatching(/house\/own .* hands a client to .*Tidy/) }),
    );
  });

  test.each([
    ["r.Create(ctx, &certmanagerv1.Certificate{})", 'c.resource == "certificates" && c.kind == "Certificate"'],
    ["r.Patch(ctx, &corev1.Pod{}, client.Apply)", 'c.verb == "patch" && c.group == "" && c.subresource == ""'],
    ["h, _ := patch.NewHelper(loom, r.Client)\nh.Patch(ctx, loom)", 'c.verb == "patch" && c.subresource == "status"'],
    ["r.List(ctx, &appsv1.DeploymentList{})", 'c.verb == "list" && c.kind == "Deployment" && c.line == 27'],
  ])("%s is seen", async (body, test) => {
    const rule = onController(`controller.calls.exists(c, ${test})`);
    expect(await statesUnder(rule, operator(body))).toEqual(["LoomReconciler conforms"]);
  });

  test("the group of another project's kind is unknown", async () => {
    const rule = { each: "call", when: 'call.verb == "create"', require: 'call.group == "cert-manager.io"' };
    const files = operator("r.Create(ctx, &certmanagerv1.Certificate{})");
    expect(await statesUnder(rule, files)).toEqual(["LoomReconciler unknown"]);
  });

  test.each([
    ['controllerutil.AddFinalizer(loom, "example.com/ours")\nr.Update(ctx, loom)', "conforms"],
    ['controllerutil.AddFinalizer(loom, "example.com/theirs")\nr.Update(ctx, loom)', "violates"],
    ["loom.SetFinalizers(platform.Ours())\nr.Update(ctx, loom)", "unknown"],
    ["controllerutil.AddFinalizer(loom, platform.Finalizer)\nr.Update(ctx, loom)", "unknown"],
    ["platform.EnsureFinalizer(ctx, r.Client, loom)", "unknown"],
    ['if controllerutil.ContainsFinalizer(loom, "example.com/ours") {\nr.Update(ctx, loom)\n}', "violates"],
  ])("whether %j adds our finalizer: %s", async (body, state) => {
    const rule = onController('"example.com/ours" in controller.finalizers');
    expect(await statesUnder(rule, operator(body))).toEqual([`LoomReconciler ${state}`]);
  });

  test("a guard that may lie in another module leaves `pausable` unknown", async () => {
    const files = operator(`if platform.IsPaused(loom) {\nreturn ctrl.Result{}, nil\n}\n${DELETES_SECRET}`);
    expect(await statesUnder(onController("controller.pausable"), files)).not.toEqual(["LoomReconciler violates"]);
  });

  test("a helper's call counts once for each reconciler, even of one kind", async () => {
    const files = operator("drop(ctx, r.Client)\ndrop(ctx, r.Client)");
    const helper = "\nfunc drop(ctx context.Context, c client.Client) {\nc.Delete(ctx, &corev1.Secret{})\n}\n";
    const report = await reportOn({
      ...files,
      ...house(NO_SECRET_DELETES),
      [CONTROLLER]: files[CONTROLLER] + helper,
      "controllers/twin.go": files[CONTROLLER].replaceAll("LoomReconciler", "TwinReconciler"),
    });
    expect(houseFindings(report).map(({ subject }) => subject)).toEqual(["LoomReconciler", "TwinReconciler"]);
  });

  test("a reconciler that is set up for several kinds gets one finding for a call", async () => {
    const files = operator(DELETES_SECRET);
    const second = `func (r *LoomReconciler) SetupForPods(mgr ctrl.Manager) error {
return ctrl.NewControllerManagedBy(mgr).For(&corev1.Pod{}).Complete(r)\n}\n`;
    const report = await reportOn({ ...files, ...house(NO_SECRET_DELETES), [CONTROLLER]: files[CONTROLLER] + second });
    expect(houseFindings(report)).toMatchObject([
      { related: [{ note: "LoomReconciler gets to this request: delete secrets" }] },
    ]);
  });

  test("only the facts that a rule reads are computed", async () => {
    const needs = async (rule) => (await familiesOf((await changeOf(house(rule))).config)).at(-2).needs;
    expect(await needs(onObject("true"))).toEqual(["installs"]);
    expect(await needs(NO_SECRET_DELETES)).toEqual(["controllers", "resources"]);
    expect(await needs(onController('controller["pausable"]'))).toContain("reconcilers");
  });
});

describe("objects", () => {
  test("an absent field makes `when` false, and `require` fail with its name", async () => {
    const files = manifest("Service", { spec: { type: null } });
    expect(await statesUnder({ ...onObject("false"), when: 'object.spec.type != "x"' }, files)).toEqual([]);
    const report = await reportOn({ ...files, ...house(onObject('object.spec.type != "x"')) });
    expect(houseFindings(report)[0].message).toBe("Keep to our ways. (Service/loom lacks object.spec.type)");
  });

  const HEAD = "apiVersion: v1\nkind: Service\nmetadata:\n  name: loom\n";
  const LOOKUP = 'lookup "v1" "ConfigMap" "a" "b"';
  test.each([
    ["under a condition on the cluster", chart(`${HEAD}spec:\n{{- if ${LOOKUP} }}\n  type: x\n{{- end }}\n  a: b\n`)],
    ["merged from the cluster", chart(`${HEAD}spec:\n  a: b\n  {{- ${LOOKUP} | toYaml | nindent 2 }}\n`)],
    ["a variable", manifest("Service", { spec: { type: "${TYPE}" } })],
    [
      "open to a patch that is missing",
      {
        ...manifest("Service", { spec: {} }),
        "deploy/kustomization.yaml": "resources: [loom.yaml]\npatches: [{path: a}]",
      },
    ],
  ])("has() is unknown for a field that is %s", async (_, files) => {
    expect(await statesUnder(onObject("has(object.spec.type)"), files)).toEqual(["Service/loom unknown"]);
  });

  test.each([
    [`not (${LOOKUP})`, "Service/loom unknown"],
    [LOOKUP, "chart unknown"],
  ])("one that exists only if %s proves nothing, and is not passed over", async (condition, state) => {
    const files = chart(`{{- if ${condition} }}\n${HEAD}{{- end }}\n`);
    expect(await statesUnder(onObject('object.kind != "Service"'), files)).toEqual([state]);
  });

  test("a value of the wrong type is unknown, with the cause", async () => {
    const { checked } = await reportOn({
      ...manifest("Pod", { cpu: 1 }),
      ...house(onObject('object.cpu.endsWith("m")')),
    });
    expect(checked).toMatchObject([
      { state: "unknown", why: expect.stringContaining("endsWith() can't take int and") },
    ]);
  });

  const overlays = (...prefixes: string[]) => ({
    ...house(onObject("false")),
    ...manifest("Service", {}),
    "deploy/kustomization.yaml": "resources: [loom.yaml]",
    ...Object.fromEntries(
      prefixes.map((prefix, at) => [
        `overlay${at}/kustomization.yaml`,
        `resources: [../deploy]\nnamePrefix: ${prefix}`,
      ]),
    ),
  });

  test("one in several installs gives one finding, which a new prefix leaves old", async () => {
    expect(houseFindings(await reportOn(overlays("a-", "b-")))).toMatchObject([{ subject: "Service/a-loom" }]);
    expect((await reportOn(overlays("c-", "b-"), overlays("a-"))).findings).toEqual([]);
  });
});

describe("a rule that decides nothing is pointed out", () => {
  test.each([
    [{ ...NO_SECRET_DELETES, when: 'call.resource == "secret"' }, DELETES_SECRET, "matched no call of 2"],
    [NO_SECRET_DELETES, "r.Delete(ctx, platform.Stale(loom))", "it is unknown for 1 of 2 calls"],
    [onObject("true"), "", "no object was found"],
  ])("%#", async (rule, body, why) => {
    const { idleRules } = await reportOn({ ...house(rule), ...operator(body) });
    expect(idleRules).toEqual([{ rule: "house/own", path: CONFIG, line: 2, why: expect.stringContaining(why) }]);
  });
});

describe("a mistake in the config names its line", () => {
  const list = manifest("List2", { items: Array.from({ length: 500 }, (_, n) => n) });
  const COSTLY = onObject("object.items.all(a, object.items.all(b, object.items.all(c, true)))");

  test.each([
    [house({ each: "call", when: "call.verb ==", require: "true" }), ":4: house/own: `when` is not valid CEL"],
    [house({ each: "calls", require: "true" }), ":3: house[0].each must be one of controller, call, object"],
    [house({ each: "call" }), "house[0].require is missing"],
    [
      house(onObject("true"), "  - {id: own, each: call, require: 'true', message: m}"),
      ":6: house/own is already defined",
    ],
    [house(onObject("true"), "rules: {house/Own: error}"), ":6: unknown key house/Own"],
    [house(onObject("object.items")), ":4: house/own: `require` must give true or false, not a value of type list"],
    [
      house(COSTLY),
      ":4: house/own: `require` takes more than the limit of 1001000 steps, and got as far as List2/loom",
    ],
  ])("%#", async (config, problem) => {
    await expect(reportOn({ ...config, ...list })).rejects.toThrow(problem);
  });

  test("a change can repair one that shows only when it runs, and can't bring one", async () => {
    const broken = { ...list, ...house(onObject("object.items")) };
    const sound = { ...list, ...house(onObject("has(object.items)")) };
    expect((await reportOn(sound, broken)).findings).toEqual([]);
    await expect(reportOn(broken, sound)).rejects.toThrow("must give true or false");
  });
});

describe("a change to the rules", () => {
  const code = operator(DELETES_SECRET);
  const loosenings = async (config) => {
    const { loosened } = await reportOn({ ...code, ...config }, { ...code, ...house(NO_SECRET_DELETES) });
    return loosened.map(({ line, why }) => `${line}: ${why}`);
  };

  test.each([
    [{ [CONFIG]: "mode: enforce" }, "1: removes house/own"],
    [house({ ...NO_SECRET_DELETES, severity: "warning" }), "6: lowers house/own to warning"],
    [house(NO_SECRET_DELETES, "rules: {house/*: off}"), "8: turns house/own off"],
    [house({ ...NO_SECRET_DELETES, when: "false" }), "4: rewrites `when` of house/own, which may weaken it"],
  ])("is reported if it loosens them: %#", async (config, expected) => {
    expect(await loosenings(config)).toEqual([expected]);
  });

  test("is not reported if it only rewords or moves one", async () => {
    const reworded = house({ ...NO_SECRET_DELETES, message: "No." });
    expect(await loosenings({ [CONFIG]: `# Ours\n${reworded[CONFIG]}` })).toEqual([]);
  });
});

test("a severity for a house rule that is not defined is pointed out", async () => {
  const { idleRules } = await reportOn({ [CONFIG]: "mode: enforce\nrules: {house/own: error}" });
  expect(idleRules).toEqual([
    { rule: "house/own", path: CONFIG, line: 2, why: expect.stringContaining("not defined") },
  ]);
});

test("a waiver that misspells a house rule waives nothing, and says so", async () => {
  const code = operator(`// ctrlvet:ignore house/onw it has no owner\n${DELETES_SECRET}`);
  const report = await reportOn({ ...code, ...house(NO_SECRET_DELETES) });
  expect(houseFindings(report)).toHaveLength(1);
  expect(report.rejectedWaivers).toMatchObject([{ why: "house/onw is not a rule. Did you mean house/own?" }]);
});

test("a config is plain data, so it can cross to the App's analysis process", async () => {
  const { config } = await changeOf(house(NO_SECRET_DELETES));
  expect((await familiesOf(structuredClone(config))).at(-2).rules).toMatchObject([{ id: "house/own" }]);
});
