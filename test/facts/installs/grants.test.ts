import { describe, expect, test } from "vitest";
import { accessTo } from "../../../src/model/index.js";
import { CHART, deployment, documents, installsIn } from "./find.js";

const apiVersion = "rbac.authorization.k8s.io/v1";
const rule = (resource, verbs = ["get"], more = {}) => ({ apiGroups: [""], resources: [resource], verbs, ...more });
const role = (name, rules, more = {}) => ({ apiVersion, kind: "ClusterRole", metadata: { name }, rules, ...more });
const account = (name) => ({ apiVersion: "v1", kind: "ServiceAccount", metadata: { name } });
const binding = (name, subject = { kind: "ServiceAccount", name: "kiln" }, more = {}) => ({
  apiVersion,
  kind: "ClusterRoleBinding",
  metadata: { name },
  roleRef: { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name },
  subjects: [subject],
  ...more,
});
const PODS = [role("pods", [rule("pods")]), binding("pods")];

async function grantsIn(files) {
  const installs = await installsIn(files, ["Deployment"]);
  expect(installs).toHaveLength(1);
  const [install] = installs;
  return install.grantsOf(install.objects.items.find(({ kind }) => kind === "Deployment"));
}
const grantsWith = (...objects) => grantsIn({ "deploy/all.yaml": documents(deployment("kiln"), ...objects) });
const access = (grants, resource, more = {}) => accessTo(grants, { verb: "get", group: "", resource, ...more });
const reasons = (grants) => grants.unresolved.map(({ reason }) => reason);

describe("a rule", () => {
  test("is listed with its role and its line", async () => {
    expect(await grantsWith(...PODS)).toEqual({
      items: [
        {
          groups: [""],
          resources: ["pods"],
          verbs: ["get"],
          clusterWide: true,
          role: "pods",
          at: { path: "deploy/all.yaml", line: 2 },
        },
      ],
      unresolved: [],
    });
  });

  test.each([
    [rule("pods"), { resource: "pods/status" }, "missing"],
    [rule("*"), { resource: "pods/status" }, "granted"],
    [rule("*/status"), { resource: "pods/status" }, "granted"],
    [rule("pods/*"), { resource: "pods/status" }, "missing"],
    [rule("Pods"), {}, "missing"],
    [rule("pods", ["get"], { apiGroups: ["core"] }), {}, "missing"],
    [rule("events"), { group: "events.k8s.io", resource: "events" }, "missing"],
    [rule("pods", ["*"], { resourceNames: ["a"] }), {}, "granted"],
    [rule("pods", ["*"], { resourceNames: ["a"] }), { verb: "create" }, "missing"],
    [rule("${RESOURCE}"), {}, "unknown"],
    [rule("${RESOURCE}"), { verb: "delete" }, "missing"],
    [{ nonResourceURLs: ["/metrics"], verbs: ["get"] }, {}, "missing"],
  ])("%j leaves %j %s", async (given, request, expected) => {
    expect(access(await grantsWith(role("r", [given]), binding("r")), "pods", request)).toBe(expected);
  });
});

describe("a binding", () => {
  test.each([
    [{ kind: "ServiceAccount", name: "kiln", namespace: "system" }, "granted"],
    [{ kind: "Group", name: "system:serviceaccounts:ops" }, "granted"],
    [{ kind: "User", name: "system:serviceaccount:ops:kiln" }, "granted"],
    [{ kind: "User", name: "kiln" }, "missing"],
    [{ kind: "ServiceAccount", name: "other" }, "missing"],
    [{ kind: "ServiceAccount", name: "${ACCOUNT}" }, "unknown"],
  ])("to %j leaves its role %s", async (subject, expected) => {
    const grants = await grantsWith(...PODS, role("r", [rule("secrets")]), binding("r", subject));
    expect([access(grants, "secrets"), access(grants, "nodes")]).toEqual([expected, "missing"]);
  });

  test("to `default` serves a workload that names no account", async () => {
    const bound = binding("pods", { kind: "ServiceAccount", name: "default" });
    expect(access(await grantsIn({ "a.yaml": documents(deployment(), PODS[0], bound) }), "pods")).toBe("granted");
  });

  test("in a namespace grants nothing across namespaces", async () => {
    const namespaced = binding("pods", undefined, { kind: "RoleBinding", metadata: { name: "b", namespace: "ops" } });
    const grants = await grantsWith(PODS[0], namespaced);
    expect(grants.items).toMatchObject([{ clusterWide: false, namespace: "ops" }]);
    expect([access(grants, "pods"), access(grants, "pods", { clusterWide: true })]).toEqual(["granted", "missing"]);
  });

  test("follows the renames of kustomize", async () => {
    const grants = await grantsIn({
      "config/kustomization.yaml": "resources: [all.yaml]\nnamePrefix: x-\nnamespace: ops\n",
      "config/all.yaml": documents(deployment("kiln"), account("kiln"), ...PODS),
    });
    expect(grants).toMatchObject({ items: [{ role: "x-pods", resources: ["pods"] }], unresolved: [] });
  });

  test("to Kubernetes' own delegator role is known, and to any other foreign role is not", async () => {
    const delegator = await grantsWith(binding("system:auth-delegator"));
    expect(access(delegator, "tokenreviews", { verb: "create", group: "authentication.k8s.io" })).toBe("granted");
    expect(access(delegator, "pods")).toBe("missing");
    expect(reasons(await grantsWith(binding("view")))).toEqual([
      "binds the ClusterRole view, which it does not define",
    ]);
  });

  test("that is absent proves nothing", async () => {
    expect(reasons(await grantsWith(PODS[0]))).toEqual([
      "binds no role to the ServiceAccount kiln of Deployment manager",
    ]);
  });
});

describe("an aggregated role", () => {
  const aggregate = (name, selector, labels?) =>
    role(name, [rule("nodes")], { metadata: { name, labels }, aggregationRule: { clusterRoleSelectors: [selector] } });
  const part = role("part", [rule("pods")], { metadata: { name: "part", labels: { to: "manager" } } });

  test.each([
    [{ matchLabels: { to: "manager" } }],
    [{ matchExpressions: [{ key: "to", operator: "In", values: ["manager"] }] }],
  ])("has the rules that %j selects, and may get foreign groups", async (selector) => {
    const grants = await grantsWith(aggregate("all", selector), part, binding("all"));
    expect([access(grants, "pods"), access(grants, "nodes")]).toEqual(["granted", "missing"]);
    expect(access(grants, "widgets", { group: "example.com" })).toBe("unknown");
    expect(access(grants, "widgets", { group: "example.com", isOwnGroup: true })).toBe("missing");
  });

  test("may select one that aggregates it in turn", async () => {
    const outer = aggregate("all", { matchLabels: { to: "all" } }, { to: "manager" });
    const inner = aggregate("inner", { matchLabels: { to: "manager" } }, { to: "all" });
    expect(access(await grantsWith(outer, inner, part, binding("all")), "pods")).toBe("granted");
  });

  test("that selects nothing may grant anything", async () => {
    const grants = await grantsWith(aggregate("all", { matchLabels: { to: "other" } }), part, binding("all"));
    expect(access(grants, "pods")).toBe("unknown");
  });
});

describe("what can't be read", () => {
  test.each([
    [{ pods: "get" }, "rules is not a list"],
    [["secrets"], "a rule is not a map"],
    [[rule("secrets", "get")], "verbs is not a list of strings"],
    [[{ resources: ["secrets"], verbs: ["get"] }], "a rule has no apiGroups"],
  ])("the rules %j are unresolved, and hide no other role", async (rules, cause) => {
    const grants = await grantsWith(role("bad", rules), binding("bad"), ...PODS);
    expect(reasons(grants)).toEqual([`has the malformed ClusterRole bad: ${cause} at deploy/all.yaml:2`]);
    expect([access(grants, "pods"), access(grants, "secrets")]).toEqual(["granted", "unknown"]);
  });

  test("a malformed role that is not bound does not matter", async () => {
    expect(access(await grantsWith(role("bad", "none"), ...PODS), "secrets")).toBe("missing");
  });

  test("a template that does not render is unresolved, and hides no other", async () => {
    const grants = await grantsIn({
      "Chart.yaml": CHART,
      "templates/all.yaml": documents(deployment("kiln"), ...PODS),
      "templates/more.yaml": "{{ .Values.absent.rules }}",
    });
    expect(reasons(grants)).toContain("lacks what templates/more.yaml renders");
    expect([access(grants, "pods"), access(grants, "secrets")]).toEqual(["granted", "unknown"]);
  });
});

describe("an install without a workload", () => {
  const main = { "deploy/all.yaml": documents(deployment("kiln"), ...PODS) };
  const secrets = [role("extra", [rule("secrets")]), binding("extra")];

  test("adds its roles to an account that it does not define", async () => {
    expect(access(await grantsIn({ ...main, "extra/a.yaml": documents(...secrets) }), "secrets")).toBe("granted");
    const withAccount = documents(account("kiln"), ...secrets);
    expect(access(await grantsIn({ ...main, "extra/a.yaml": withAccount }), "secrets")).toBe("missing");
  });

  test("that does not render may grant the resources that it names", async () => {
    const grants = await grantsIn({
      ...main,
      "extra/Chart.yaml": CHART,
      "extra/templates/a.yaml": `{{ fail "set up first" }}\n${documents(...secrets)}`,
    });
    expect([access(grants, "secrets"), access(grants, "nodes")]).toEqual(["unknown", "missing"]);
  });
});
