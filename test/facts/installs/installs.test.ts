import { expect, test } from "vitest";
import { findInstalls } from "../../../src/facts/installs/index.js";
import { mayHideKinds, nodeAt, podTemplateOf, textAt } from "../../../src/model/index.js";
import { CHART, deployment, documents, installsIn, scanOf } from "./find.js";

const CONFIG_MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n";
const listed = ({ objects }) =>
  objects.items.map(({ kind, namespace, name, at }) => `${kind} ${namespace ?? "-"}/${name} ${at.path}:${at.line}`);

test("a folder of plain manifests is one install, with the items of a List", async () => {
  const list = { apiVersion: "v1", kind: "List", items: [deployment()] };
  const [install, ...others] = await installsIn({ "deploy/a.yaml": CONFIG_MAP, "deploy/b.json": JSON.stringify(list) });
  expect(others).toEqual([]);
  expect(install).toMatchObject({ source: "plain", name: "deploy/", objects: { unresolved: [] } });
  expect(listed(install)).toEqual(["ConfigMap -/settings deploy/a.yaml:1", "Deployment -/manager deploy/b.json:1"]);
});

test("a kustomization's objects keep their written names, and each field the line that set it", async () => {
  const [install] = await installsIn({
    "base/kustomization.yaml": "resources: [manager.yaml]\n",
    "base/manager.yaml": documents(deployment()),
    "prod/kustomization.yaml":
      "resources: [../base]\nnamePrefix: kiln-\nnamespace: ops\nimages:\n- {name: kiln, newTag: v2}\n",
  });
  const [manager] = install.objects.items;
  expect(install).toMatchObject({ source: "kustomize", name: "prod" });
  expect(manager).toMatchObject({ group: "apps", name: "kiln-manager", writtenName: "manager", namespace: "ops" });
  expect(nodeAt(podTemplateOf(manager), "spec", "containers", 0, "image")).toMatchObject({
    text: "kiln:v2",
    path: "prod/kustomization.yaml",
    line: 5,
  });
});

test("a chart is rendered with its defaults only", async () => {
  const installs = await installsIn({
    "chart/Chart.yaml": CHART,
    "chart/values.yaml": "extra: false\n",
    "chart/templates/a.yaml": `# settings\n${CONFIG_MAP}{{ if .Values.extra }}\n${documents(deployment())}{{ end }}`,
  });
  expect(installs.map(listed)).toEqual([["ConfigMap release-namespace/settings chart/templates/a.yaml:2"]]);
});

test("what a function creates is an install", async () => {
  const [install] = await installsIn(
    {
      "src/setup.ts": `import { K8s, kind } from "kubernetes-fluent-client";
export async function setUp() {
  await K8s(kind.ClusterRole).Apply({ metadata: { name: "reader" }, rules: [{ verbs: ["get"] }] });
}`,
    },
    ["ClusterRole"],
  );
  const [role] = install.objects.items;
  expect(install).toMatchObject({ source: "typescript", name: "setUp" });
  expect(role).toMatchObject({ group: "rbac.authorization.k8s.io", name: "reader", at: { line: 3 } });
  expect(textAt(role.node, "rules", 0, "verbs", 0)).toBe("get");
});

test("only installs with a marker are rendered, and each once for all readers", async () => {
  const scan = scanOf({
    "app/kustomization.yaml": "resources: [manager.yaml]\n",
    "app/manager.yaml": documents(deployment()),
    "chart/Chart.yaml": CHART,
    "chart/templates/a.yaml": documents(deployment()),
    "remote/kustomization.yaml": "resources: [https://example.invalid/base]\n",
  });
  const first = await findInstalls(scan, ["Deployment"]);
  const second = await findInstalls(scan, ["apps/v1"]);
  expect(first.map(({ name }) => name)).toEqual(["app", "chart"]);
  expect(second.map(({ objects }, index) => objects === first[index].objects)).toEqual([true, true]);
  expect(scan.skipped).toEqual([]);
});

test.each([
  ["a/kustomization.yaml", "resources: [ok.yaml, gone.yaml]\n", "object", "lists gone.yaml"],
  ["a/kustomization.yaml", "resources: [ok.yaml]\npatches: [{path: gone.yaml}]\n", "field", "lists gone.yaml"],
  ["a/broken.yaml", "apiVersion: v1\nkind: [\n", "object", "holds a/broken.yaml, which is not valid YAML"],
])("%s with %j may hide an %s, and leaves the other objects", async (path, text, mayHide, reason) => {
  const [{ objects }] = await installsIn({ "a/ok.yaml": CONFIG_MAP, [path]: text });
  expect(objects.items.map(({ name }) => name)).toEqual(["settings"]);
  expect(objects.unresolved).toMatchObject([
    { at: { path }, mayHide: [mayHide], isUnread: true, reason: expect.stringContaining(reason) },
  ]);
});

test("a branch that depends on the cluster may hide only the kinds that it writes", async () => {
  const monitor = 'if .Capabilities.APIVersions.Has "monitoring.coreos.com/v1"';
  const [{ objects }] = await installsIn({
    "Chart.yaml": CHART,
    "templates/a.yaml": `{{ ${monitor} }}\napiVersion: monitoring.coreos.com/v1\nkind: ServiceMonitor\n{{ end }}`,
  });
  const [gap] = objects.unresolved;
  expect(mayHideKinds(gap, ["ServiceMonitor"])).toBe(true);
  expect(mayHideKinds(gap, ["Service", "Role"])).toBe(false);
});

test("a default install knows the overlays that build on it", async () => {
  const installs = await installsIn({
    "config/default/kustomization.yaml": "resources: [manager.yaml]\n",
    "config/default/manager.yaml": documents(deployment()),
    "config/prod/kustomization.yaml": "resources: [../default]\n",
  });
  expect(installs).toMatchObject([
    { name: "config/default", includedBy: ["config/prod"] },
    { name: "config/prod", includedBy: [] },
  ]);
});
