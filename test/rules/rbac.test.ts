// What the rbac family does around its rules: unreadable installs, evidence, shared causes and limits.
import { expect, test } from "vitest";
import { operator } from "../support/operator.js";
import { reportOn } from "../support/trees.js";

const DELETES = operator({ body: "r.Delete(ctx, &corev1.Secret{})" });
const rbacFindings = ({ findings }) => findings.filter(({ rule }) => rule.startsWith("rbac/"));
const workloads = ({ checked }) => checked.filter(({ kind }) => kind === "workload");

/** The same install once more, in another folder. */
function copyTo(folder: string, changes = {}) {
  const files = Object.entries({ ...DELETES, ...changes }).filter(([path]) => path.startsWith("config/"));
  return Object.fromEntries(files.map(([path, text]) => [path.replace("config", folder), text]));
}

test.each([
  ["a role that does not parse", { "config/role.yaml": "kind: ClusterRole\nrules: [" }, "role.yaml"],
  [
    "rules that are no list",
    { "config/role.yaml": DELETES["config/role.yaml"].replace(/rules:[^]*/, "rules: all") },
    "rules",
  ],
  [
    "verbs that are no list",
    { "config/role.yaml": DELETES["config/role.yaml"].replace("[list, watch]", "list") },
    "verbs",
  ],
  ["a missing file", { "config/kustomization.yaml": "resources: [manager.yaml, role.yaml, gone.yaml]\n" }, "gone.yaml"],
])("%s makes its install unknown with the cause, and hides no other", async (_, changes, cause) => {
  const report = await reportOn({ ...DELETES, ...copyTo("broken", changes) });
  expect(workloads(report)).toMatchObject([
    { subject: "broken:manager", state: "unknown", why: expect.stringContaining(cause) },
    { subject: "config:manager", state: "violates" },
  ]);
  expect(rbacFindings(report)).toMatchObject([
    { message: expect.stringContaining("but config does not grant delete") },
  ]);
});

test("a chart that does not render is unknown", async () => {
  const report = await reportOn({
    ...DELETES,
    "chart/Chart.yaml": "apiVersion: v2\nname: manager\nversion: 1.0.0\n",
    "chart/templates/manager.yaml": `${DELETES["config/manager.yaml"]}{{ if }}\n`,
  });
  expect(workloads(report)).toMatchObject([{ path: "chart/Chart.yaml", state: "unknown" }, { state: "violates" }]);
});

test("a finding shows the way from Reconcile to the call, and the role that lacks the verb", async () => {
  const files = operator({ body: "r.sweep(ctx)" });
  files["main.go"] += "\nfunc (r *Reconciler) sweep(ctx context.Context) {\n\tr.Delete(ctx, &corev1.Secret{})\n}\n";
  const [finding] = rbacFindings(await reportOn(files));
  expect(finding.related.map(({ path, line, note }) => `${path}:${line} ${note}`)).toEqual([
    "main.go:15 Reconciler starts here",
    "main.go:16 calls a helper",
    "main.go:27 deletes secrets",
    "config/role.yaml:5 the role manager lacks delete on secrets",
  ]);
  expect(finding.message).toContain('`{apiGroups: [""], resources: [secrets], verbs: [delete]}`');
});

test("the verbs that one resource lacks have one cause, and so share a review comment", async () => {
  const body = "r.Delete(ctx, &corev1.Secret{})\n\tr.Create(ctx, &corev1.Secret{})\n\tr.Create(ctx, &corev1.Pod{})";
  const causes = rbacFindings(await reportOn(operator({ body }))).map(({ cause }) => cause);
  expect(causes).toEqual(["access to secrets", "access to secrets", "access to pods"]);
});

test("a client is traced through a helper that is made on first use", async () => {
  const body = "if r.store == nil {\n\t\tr.store = &store{r.Client}\n\t}\n\tr.store.drop(ctx)";
  const files = operator({ body });
  files["main.go"] = `${files["main.go"].replace("{ client.Client }", "{\n\tclient.Client\n\tstore *store\n}")}
type store struct{ client client.Client }

func (s *store) drop(ctx context.Context) { s.client.Delete(ctx, &corev1.Secret{}) }
`.replace("{mgr.GetClient()}", "{Client: mgr.GetClient()}");
  const { access, findings } = await reportOn(files, operator());
  expect(findings).toMatchObject([{ rule: "rbac/missing", subject: "secrets" }]);
  expect(access.calls.added).toMatchObject([{ verb: "delete", resource: "secrets" }]);
});

test.each([
  ["registry.example.com/sweeper:v1", "violates"],
  ["registry.example.com/other:v1", "unknown"],
])("of two programs, a container called manager with the image %s leaves its workload as %s", async (image, state) => {
  const { "main.go": main, ...manifests } = DELETES;
  const report = await reportOn({
    ...manifests,
    "config/manager.yaml": manifests["config/manager.yaml"].replace("[{ name: manager", `$&, image: "${image}"`),
    "cmd/sweeper/main.go": main,
    "cmd/viewer/main.go": operator()["main.go"],
  });
  expect(workloads(report)).toMatchObject([{ state }]);
});

test.each([
  ["example.com/shop:v1", "violates"],
  ["example.com/shop-cached:v1", "violates"],
  ["example.com/shop-cache-controller:v1", "unknown"],
  ["ko://example.com/shop/cmd/cache", "unknown"],
])("beside cmd/cache, the scaffold's container with the image %s leaves its workload as %s", async (image, state) => {
  const report = await reportOn({
    ...DELETES,
    "cmd/cache/main.go": operator()["main.go"],
    "config/manager.yaml": DELETES["config/manager.yaml"].replace("[{ name: manager", `$&, image: "${image}"`),
  });
  expect(workloads(report)).toMatchObject([{ state }]);
});

test("a limit that only rbac runs into gates once the config lets rbac gate", async () => {
  const deep = `padding: ${"[".repeat(5000)}${"]".repeat(5000)}\n`;
  const head = { ...operator(), "config/role.yaml": operator()["config/role.yaml"] + deep };
  const errorsUnder = async (config) => {
    const { findings } = await reportOn({ ...head, ...config }, { ...operator(), ...config });
    return findings.filter(({ severity }) => severity === "error").map(({ rule }) => rule);
  };
  expect(await errorsUnder({})).toEqual([]);
  expect(await errorsUnder({ ".github/ctrlvet.yml": "rules: { rbac/missing: error }\n" })).toEqual([
    "ctrlvet/unchecked",
  ]);
});
