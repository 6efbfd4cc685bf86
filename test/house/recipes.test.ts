import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { packageFile } from "../../src/model/index.js";
import { reportOn } from "../support/trees.js";
import { CONFIG, houseFindings, houseStates, manifest, operator } from "./fixtures.js";

const page = readFileSync(packageFile("docs/house-recipes.md"), "utf8");
const recipes = [...page.matchAll(/^```yaml\n(house:\n {2}- id: (\S+)\n[^]*?)^```$/gm)].map(([, text, id]) => [
  id,
  text,
]);

const pod = (spec) => manifest("Deployment", { spec: { template: { spec } } });
const role = (...rules) => manifest("ClusterRole", { rules });
const addsFinalizer = (name) => operator(`controllerutil.AddFinalizer(loom, "${name}")\nr.Update(ctx, loom)`);
const CREATES_STATEFUL_SET = "r.Create(ctx, &appsv1.StatefulSet{})";
const nonRoot = (runAsNonRoot) => ({ securityContext: { runAsNonRoot } });

const EXAMPLES = {
  "no-secret-deletes": {
    wrong: [operator("r.Delete(ctx, &corev1.Secret{})"), operator("r.DeleteAllOf(ctx, &corev1.Secret{})")],
    right: [operator("r.Create(ctx, &corev1.Secret{})\nr.Delete(ctx, &corev1.ConfigMap{})")],
  },
  "patch-status": {
    wrong: [operator("r.Status().Update(ctx, loom)")],
    right: [operator("r.Update(ctx, loom)\nr.Status().Patch(ctx, loom, client.Merge)")],
  },
  "watch-what-you-create": {
    wrong: [operator("controllerutil.CreateOrUpdate(ctx, r.Client, &corev1.Service{}, nil)", ".Owns(&corev1.Pod{})")],
    right: [operator(CREATES_STATEFUL_SET, ".Owns(&appsv1.StatefulSet{})")],
  },
  "qualified-finalizers": {
    wrong: [addsFinalizer("cleanup"), addsFinalizer("loom.example.com")],
    right: [addsFinalizer("weaver.example.com/threads")],
  },
  "stateful-can-pause": {
    wrong: [operator(CREATES_STATEFUL_SET)],
    right: [operator(`if loom.Spec.Suspend {\nreturn ctrl.Result{}, nil\n}\n${CREATES_STATEFUL_SET}`)],
  },
  "no-wildcard-grants": {
    wrong: [role({ resources: ["*"], verbs: ["get"] }), role({ resources: ["pods"], verbs: ["*"] })],
    right: [role({ resources: ["pods"], verbs: ["get"] }, { nonResourceURLs: ["/metrics"], verbs: ["get"] })],
  },
  "memory-limits": {
    wrong: [pod({ containers: [{ name: "a" }] }), pod({ containers: [{ resources: { limits: { cpu: 1 } } }] })],
    right: [pod({ containers: [{ resources: { limits: { memory: "1Gi" } } }] })],
  },
  "non-root": {
    wrong: [pod({ containers: [{ name: "a" }] }), pod({ ...nonRoot(true), containers: [nonRoot(false)] })],
    right: [pod({ ...nonRoot(true), containers: [{ name: "a" }] }), pod({ containers: [nonRoot(true)] })],
  },
};

test("every recipe has examples", () => {
  expect(recipes.map(([id]) => id)).toEqual(Object.keys(EXAMPLES));
});

describe.each(recipes)("%s", (id, config) => {
  test.each(EXAMPLES[id].wrong)("is raised by wrong example %#", async (files) => {
    const report = await reportOn({ ...files, [CONFIG]: config });
    expect(houseFindings(report)).toMatchObject([{ rule: `house/${id}` }]);
  });

  test.each(EXAMPLES[id].right)("is met by right example %#", async (files) => {
    const report = await reportOn({ ...files, [CONFIG]: config });
    expect(houseStates(report)).toEqual([expect.stringMatching(/ conforms$/)]);
    expect(report.idleRules).toBeUndefined();
  });
});
