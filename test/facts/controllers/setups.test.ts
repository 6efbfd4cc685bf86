// A setup's goroutines are followed only as far as they may set something up.
import { expect, test } from "vitest";
import { findControllers } from "../../../src/facts/controllers/index.js";
import { programOf } from "../../lang/go/program.js";

/** A short function is followed wherever it is called. */
const LONG = "_ = n\n".repeat(50);

async function setUpWith(statement) {
  const { scan } = programOf({
    "c.go": `package m
import (
	"context"
	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/source"
)
type R struct{}
func (r *R) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) { return ctrl.Result{}, nil }
func (r *R) SetupWithManager(mgr ctrl.Manager) error {
	c, err := ctrl.NewControllerManagedBy(mgr).For(&corev1.Pod{}).Build(r)
	${statement}
	return err
}
func awaitCRD(mgr ctrl.Manager, c controller.Controller, n int) {
	${LONG}
	watch(mgr, c)
}
func watch(mgr ctrl.Manager, c controller.Controller) { c.Watch(source.Kind(mgr.GetCache(), &corev1.Secret{})) }
func poll(n int) {
	${LONG}
	does not parse
}
`,
  });
  const [controller] = await findControllers(scan);
  return { kinds: controller.watches.items.map(({ kind }) => kind.name), skipped: scan.skipped };
}

test("a watch that a goroutine adds is found", async () => {
  expect((await setUpWith("go func() { awaitCRD(mgr, c, 1) }()")).kinds).toEqual(["Pod", "Secret"]);
});

test("other work is not even parsed in a goroutine, unlike outside one", async () => {
  expect((await setUpWith("go func() { poll(1) }()")).skipped).toEqual([]);
  expect((await setUpWith("poll(1)")).skipped).toHaveLength(1);
});
