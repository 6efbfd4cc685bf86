// After its first write, a reconciler that has met no switch is followed only where it may read one.
import { expect, test } from "vitest";
import { goReconcilers } from "../../../src/facts/pause/go/index.js";
import { programOf } from "../../lang/go/program.js";

/** Short functions are always entered. */
const LONG = `// ${"long ".repeat(40)}`;

const SOURCE = (body: string, helpers: string) => `package m
import (
	"context"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)
const Hold = "example.com/paused"
type Widget struct{ metav1.ObjectMeta }
type R struct{ client.Client }
func (r *R) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&Widget{}).Complete(r)
}
func (r *R) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	widget := &Widget{}
	r.Get(ctx, req.NamespacedName, widget)
	r.Status().Update(ctx, widget)
	${body}
	return ctrl.Result{}, nil
}
func (r *R) create(ctx context.Context) {
	${LONG}
	r.Create(ctx, &corev1.Secret{})
}
${helpers}`;

async function reconcilerWith(body: string, helpers = "") {
  const source = SOURCE(body, helpers);
  const [reconciler] = await goReconcilers(programOf({ "c.go": source }).scan);
  return { ...reconciler, textAt: (at) => at && source.split("\n")[at.line - 1].trim() };
}

const stopsIf = (condition: string) => `if ${condition} { return ctrl.Result{}, nil }\nr.create(ctx)`;

test.each([
  ["the object", "isHeld(widget)", "w *Widget", "w.GetAnnotations()[Hold]"],
  ["its annotations", "isHeld(widget.Annotations)", "all map[string]string", "all[Hold]"],
])("a helper that is given %s reads a switch under another name", async (_, call, parameter, lookup) => {
  const helper = `func isHeld(${parameter}) bool {\n${LONG}\n_, held := ${lookup}\nreturn held\n}`;
  expect((await reconcilerWith(stopsIf(call), helper)).guards).toMatchObject([{ reads: ["private"] }]);
});

test("work that was left out is found after all, once a guard follows it", async () => {
  const { writeBeforeGuard, textAt } = await reconcilerWith(`r.create(ctx)\n${stopsIf('widget.Labels[Hold] != ""')}`);
  expect(textAt(writeBeforeGuard)).toBe("r.Create(ctx, &corev1.Secret{})");
});

test("a helper that fetches the Cluster binds its kind", async () => {
  const helper = `func (r *R) look(ctx context.Context) {\n${LONG}\nr.Get(ctx, client.ObjectKey{}, &clusterv1.Cluster{})\n}`;
  expect(await reconcilerWith("r.create(ctx)\nr.look(ctx)", helper)).toMatchObject({ obligation: "bound" });
});

test("the teardown is found in a helper", async () => {
  const { teardown, textAt } = await reconcilerWith("if !widget.DeletionTimestamp.IsZero() { r.create(ctx) }");
  expect(textAt(teardown)).toBe("r.Create(ctx, &corev1.Secret{})");
});

test("other work is not followed, so it meets no limit", async () => {
  const chain = Array.from({ length: 400 }, (_, n) => `func f${n}() {\n${LONG}\nf${n + 1}()\n}`);
  expect(await reconcilerWith("f0()", chain.join("\n"))).toMatchObject({ obligation: "own", doubt: undefined });
});
