// Without a setup, a reconciler's kind is what it fetches by its request, or else what it fetches first.
import { expect, test } from "vitest";
import { findControllers } from "../../../src/facts/controllers/index.js";
import { programOf } from "../../lang/go/program.js";

async function kindAfter(statements) {
  const { scan } = programOf({
    "go.mod": "module example.com/m\n",
    "c.go": `package m
import (
	"context"
	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)
type R struct {
	client.Client
	key client.ObjectKey
}
type scope struct{ key client.ObjectKey }
type pass struct{ scope *scope }
func (r *R) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	r.Get(ctx, client.ObjectKey{Name: "settings"}, &corev1.ConfigMap{})
	${statements}
	return ctrl.Result{}, nil
}
func (r *R) byKey(ctx context.Context, key client.ObjectKey) { r.Get(ctx, key, &corev1.Pod{}) }
func (r *R) byPass(ctx context.Context, p pass) { r.byKey(ctx, p.scope.key) }
func (r *R) byField(ctx context.Context) { r.byKey(ctx, r.key) }
func (r *R) byCallback(ctx context.Context, key func() client.ObjectKey) { r.byKey(ctx, key()) }
`,
  });
  const [controller] = await findControllers(scan);
  return controller.kind?.name;
}

test.each([
  ["as an argument", "r.byKey(ctx, req.NamespacedName)"],
  ["in a nested struct", "r.byPass(ctx, pass{scope: &scope{key: req.NamespacedName}})"],
  ["in a field of the reconciler", "r.key = req.NamespacedName\nr.byField(ctx)"],
  ["from a closure", "key := req.NamespacedName\nr.byCallback(ctx, func() client.ObjectKey { return key })"],
])("a later fetch decides if its helper gets the request's key %s", async (_, statements) => {
  expect(await kindAfter(statements)).toBe("Pod");
});

test("a later fetch by another key does not", async () => {
  expect(await kindAfter('r.byKey(ctx, client.ObjectKey{Name: "default"})')).toBe("ConfigMap");
});
