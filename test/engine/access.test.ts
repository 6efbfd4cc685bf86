import { expect, test } from "vitest";
import { newToBoth } from "../../src/engine/merge.js";
import { describeAccess } from "../../src/report/access.js";
import { renderText } from "../../src/report/text.js";
import { operator } from "../support/operator.js";
import { reportOn, treeOf } from "../support/trees.js";

const DELETE_SECRET = "r.Delete(ctx, &corev1.Secret{})";
const rule = (resources, verbs, more = "") =>
  `{ apiGroups: [""], resources: [${resources}], verbs: [${verbs}]${more} }`;

async function linesFor(head, base) {
  return describeAccess((await reportOn(head, base)).access, (text) => text);
}

test("a new call and its grant are listed with their places, and are no finding", async () => {
  const head = operator({ body: DELETE_SECRET, rules: [rule("secrets", "delete")] });
  const report = await reportOn(head, operator());
  expect(report.findings.filter(({ severity }) => severity !== "note")).toEqual([]);
  expect(report.access).toEqual({
    calls: {
      added: [{ controller: "Reconciler", verb: "delete", resource: "secrets", path: "main.go", line: 16 }],
      removed: [],
    },
    grants: {
      added: [{ install: "config", verb: "delete", resource: "secrets", path: "config/role.yaml", line: 6 }],
      removed: [],
    },
  });
  expect(renderText(report, { tree: treeOf(head), colour: false, verbose: false })).toContain(
    "access: Reconciler now deletes secrets\naccess: config now grants delete on secrets\n",
  );
});

test("what goes is listed too, with groups and subresources as kubectl spells them", async () => {
  const base = operator({
    body: "r.Status().Update(ctx, &appsv1.Deployment{})\n\tr.List(ctx, &corev1.PodList{})",
    rules: [rule("pods, nodes", "watch, list")],
  });
  expect(await linesFor(operator(), base)).toEqual([
    "Reconciler no longer updates deployments.apps/status; lists pods",
    "config no longer grants list and watch on pods and nodes",
  ]);
});

test("a new watch counts, and so does a controller that no main starts", async () => {
  const watching = operator({ watches: ".Owns(&appsv1.Deployment{})" });
  expect(await linesFor(watching, operator())).toEqual(["Reconciler now watches deployments.apps"]);
  const library = (files) => ({ "main.go": files["main.go"].replace("package main", "package controller") });
  expect(await linesFor(library(operator({ body: DELETE_SECRET })), library(operator()))).toEqual([
    "Reconciler now deletes secrets",
  ]);
});

test("a controller that is no part of the product is left out", async () => {
  const inTests = (files) => ({ "test/fake/main.go": files["main.go"].replace("package main", "package fake") });
  const beside = (files) => ({ ...operator(), ...inTests(files) });
  expect(await linesFor(beside(operator({ body: DELETE_SECRET })), beside(operator()))).toEqual([]);
});

test("renaming the reconciler, or making a call once more, changes nothing", async () => {
  const base = operator({ body: DELETE_SECRET });
  const head = operator({ body: `${DELETE_SECRET}\n\t${DELETE_SECRET}`, name: "ServiceReconciler" });
  const report = await reportOn(head, base);
  expect(report.access).toEqual({ calls: { added: [], removed: [] }, grants: { added: [], removed: [] } });
  expect(renderText(report, { tree: treeOf(head), colour: false, verbose: false })).not.toContain("access:");
});

test("a call that moves out of sight is not said to be gone", async () => {
  const head = operator({ body: "cleanup.Secrets(ctx, r.Client)" });
  expect(await linesFor(head, operator({ body: DELETE_SECRET }))).toEqual([]);
});

test("grants are not said to be lost when the role can't be read", async () => {
  const base = operator({ rules: [rule("secrets", "delete")] });
  expect(await linesFor({ ...base, "config/role.yaml": "rules: [" }, base)).toEqual([]);
});

test.each([
  ["spelling out a wildcard", rule("secrets", '"*"'), rule("secrets", "get"), ["config no longer grants * on secrets"]],
  ["a wildcard", rule("secrets", "get"), rule('"*"', "get"), ["config now grants get on *"]],
  [
    "dropping the names",
    rule("secrets", "get", ", resourceNames: [token]"),
    rule("secrets", "get"),
    ["config now grants get on secrets"],
  ],
  [
    "another name",
    rule("secrets", "get", ", resourceNames: [token]"),
    rule("secrets", "get", ", resourceNames: [token, key]"),
    ["config now grants get on secrets named token and key"],
  ],
])("%s is compared by what it allows", async (_, before, after, lines) => {
  expect(await linesFor(operator({ rules: [after] }), operator({ rules: [before] }))).toEqual(lines);
});

test("binding a role across the cluster is a gain", async () => {
  const head = operator();
  const base = { ...head, "config/manager.yaml": head["config/manager.yaml"].replace("ClusterRoleB", "RoleB") };
  expect(await linesFor(head, base)).toEqual(["config now grants list and watch on services"]);
});

test("overlays that change alike share a line, and a long list is cut", async () => {
  const overlays = {
    "dev/kustomization.yaml": "resources: [../config]\n",
    "prod/kustomization.yaml": "resources: [../config]\n",
  };
  const [line, ...others] = await linesFor(
    { ...operator({ rules: [rule("secrets", "get")] }), ...overlays },
    { ...operator(), ...overlays },
  );
  expect(line).toMatch(/dev and prod now grant get on secrets$/);
  expect(others).toEqual([]);

  const added = Array.from({ length: 30 }, (_, index) => ({ controller: `R${index}`, verb: "get", resource: "pods" }));
  const lines = describeAccess({ calls: { added, removed: [] }, grants: { added: [], removed: [] } }, String);
  expect(lines.slice(-2)).toEqual(["R8 now gets pods", "… and 21 more, which the JSON report lists"]);
});

test("every word from a role is quoted", async () => {
  const head = operator({ rules: [rule('"<b>"', '"@all"', ', resourceNames: ["#1"]')] });
  const { access } = await reportOn(head, operator());
  expect(describeAccess(access, (text) => `«${text}»`)).toEqual(["«config» now grants «@all» on «<b>» named «#1»"]);
});

test("a merge lists only what neither parent had", async () => {
  const head = operator({ body: `${DELETE_SECRET}\n\tr.Create(ctx, &corev1.Pod{})` });
  const first = await reportOn(head, operator());
  const second = await reportOn(head, operator({ body: DELETE_SECRET }));
  expect(describeAccess(newToBoth(first, second).access, String)).toEqual(["Reconciler now creates pods"]);
});

test("there is no list without a base, or with the rbac rules off", async () => {
  const off = { ".github/ctrlvet.yml": "rules: { rbac/*: off }\n" };
  const head = operator({ body: DELETE_SECRET });
  expect(await reportOn(head)).not.toHaveProperty("access");
  expect(await reportOn({ ...head, ...off }, { ...operator(), ...off })).not.toHaveProperty("access");
});
