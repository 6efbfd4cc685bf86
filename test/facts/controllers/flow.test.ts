import { expect, test } from "vitest";
import { findControllers } from "../../../src/facts/controllers/index.js";
import { DELETING, LIVE } from "../../../src/model/index.js";
import { programOf } from "../../lang/go/program.js";

/** The flow of a reconciler with this body, whose calls of `r.Cloud` are the steps that the tests ask about. */
async function flowOf(body: string, helpers = "") {
  const { scan } = programOf({
    "c.go": `package m
import (
  "context"
  corev1 "k8s.io/api/core/v1"
  ctrl "sigs.k8s.io/controller-runtime"
  "sigs.k8s.io/controller-runtime/pkg/client"
  "example.net/sdk"
)
type R struct { client.Client; Cloud *sdk.Client; Hook func() }
func (r *R) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
  obj := &corev1.Pod{}
  if err := r.Get(ctx, req.NamespacedName, obj); err != nil { return ctrl.Result{}, err }
  ${body}
  return ctrl.Result{}, nil
}
${helpers}`,
  });
  const [controller] = await findControllers(scan);
  const flow = controller.flow();
  const named = (name: string) => (step) => step.effect.type === "external" && step.effect.name === name;
  const between = (from: string, to: string, query = {}) =>
    flow
      .findPath({ from: flow.steps.find(named(from)), to: named(to), in: LIVE, ...query })
      ?.flatMap(({ effect }) => (effect.type === "external" ? [effect.name] : []));
  return { flow, named, between };
}

test("a helper's failure stays out of its caller's success branch", async () => {
  const { between } = await flowOf(
    `if err := r.try(); err != nil { r.Cloud.Failure(); return ctrl.Result{}, err }
     r.Cloud.Success()`,
    `func (r *R) try() error {
       if err := r.Cloud.Try(); err != nil { r.Cloud.Failed(); return err }
       r.Cloud.Worked()
       return nil
     }`,
  );
  expect(between("Failed", "Failure")).toEqual(["Failed", "Failure"]);
  expect(between("Try", "Success")).toEqual(["Try", "Worked", "Success"]);
  expect(between("Failed", "Success")).toBeUndefined();
  expect(between("Worked", "Failure")).toBeUndefined();
});

test("two tests of one flag agree on a path, also where the first comes before its start", async () => {
  const { between } = await flowOf(`
    flag := false
    if r.Cloud.Ask() { flag = true }
    if flag { r.Cloud.First() }
    if flag { r.Cloud.Same() } else { r.Cloud.Opposite() }`);
  expect(between("First", "Same")).toEqual(["First", "Same"]);
  expect(between("First", "Opposite")).toBeUndefined();
});

test("many flags that are all set before any is tested don't exhaust a search", async () => {
  const flags = Array.from({ length: 40 }, (_, index) => `flag${index}`);
  const { between } = await flowOf(`
    r.Cloud.Start()
    ${flags.map((flag) => `${flag} := false\nif r.Cloud.Ask() { ${flag} = true }`).join("\n")}
    ${flags.map((flag) => `if ${flag} { r.Cloud.Work() }`).join("\n")}
    r.Cloud.End()`);
  expect(between("Start", "End")?.at(-1)).toBe("End");
  expect(between("Start", "Absent")).toBeUndefined();
});

test("a path avoids what it is told to, and keeps to one scenario", async () => {
  const { between, named } = await flowOf(`
    r.Cloud.Start()
    if obj.DeletionTimestamp.IsZero() { r.Cloud.Live() }
    r.Cloud.End()`);
  expect(between("Start", "End", { avoiding: named("Live") })).toBeUndefined();
  expect(between("Start", "End", { avoiding: named("Live"), in: LIVE | DELETING })).toEqual(["Start", "End"]);
});

test("a read of the deletion timestamp is a step, even if it decides nothing", async () => {
  const { between } = await flowOf("r.Cloud.Start()\n_ = obj.GetDeletionTimestamp()\nr.Cloud.End()");
  expect(between("Start", "End")).toEqual(["Start", "End"]);
  expect(between("Start", "End", { avoiding: ({ effect }) => effect.type === "deletion-test" })).toBeUndefined();
});

test.each([
  ['obj.Finalizers = append(obj.Finalizers, "a")', ["add a"]],
  ['list := obj.GetFinalizers()\nobj.SetFinalizers(append(list, "a"))', ["add a"]],
  ['if r.Cloud.Ask() { obj.Finalizers = nil }\nobj.Finalizers = append(obj.Finalizers, "a")', ["remove", "add a"]],
  ["for _, each := range obj.Finalizers { obj.Finalizers = append(obj.Finalizers, each) }", ["remove"]],
  ["holder := struct{ Data *corev1.Pod }{Data: obj}\nholder.Data.Finalizers = nil", ["remove"]],
  ['obj.Finalizers = append(obj.Finalizers, "foregroundDeletion")', []],
])("the changes of finalizers in %j", async (body, expected) => {
  const { flow } = await flowOf(body);
  const changes = flow.steps.flatMap(({ effect }) => (effect.type === "finalizer" ? [effect] : []));
  expect(changes.map(({ change, name = "" }) => `${change} ${name}`.trim())).toEqual(expected);
});

test("Cluster API's patch helper is a library in its own repository too", async () => {
  const { scan } = programOf({
    "go.mod": "module sigs.k8s.io/cluster-api\n",
    "util/patch/patch.go":
      "package patch\ntype Helper struct{}\nfunc (h *Helper) Patch(ctx, obj any) error { return nil }\n",
    "c.go": `package m
import (
  corev1 "k8s.io/api/core/v1"
  "sigs.k8s.io/cluster-api/util/patch"
  ctrl "sigs.k8s.io/controller-runtime"
)
type R struct { helper *patch.Helper }
func (r *R) Reconcile(ctx any, req ctrl.Request) (ctrl.Result, error) {
  return ctrl.Result{}, r.helper.Patch(ctx, &corev1.Pod{})
}`,
  });
  const [controller] = await findControllers(scan);
  const calls = controller.flow().steps.flatMap(({ effect }) => (effect.type === "api" ? [effect.call] : []));
  expect(calls).toMatchObject([{ verb: "patch", kind: { name: "Pod" }, isPatchHelper: true }]);
});

test("a path passes an unresolved step only if the query allows it", async () => {
  const { between } = await flowOf("r.Cloud.Start()\nr.Hook()\nr.Cloud.End()");
  expect(between("Start", "End")).toBeUndefined();
  expect(between("Start", "End", { through: () => true })).toEqual(["Start", "Hook", "End"]);
});
