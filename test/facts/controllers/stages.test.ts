// A `Reconcile` method that a reconciler builds and calls is a part of it, and no controller of its own.
import { expect, test } from "vitest";
import { surveyControllers } from "../../../src/facts/controllers/go/index.js";
import { programOf } from "../../lang/go/program.js";

/** Short functions are always entered. */
const LONG = `// ${"long ".repeat(40)}`;

function surveyOf(body, helpers) {
  const { scan } = programOf({
    "go.mod": "module example.com/m\n",
    "c.go": `package m
import (
	"context"
	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
)
type R struct{}
func (r *R) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&corev1.Pod{}).Complete(r)
}
func (r *R) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	${body}
	return ctrl.Result{}, nil
}
type Stage struct{}
func (Stage) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) { return ctrl.Result{}, nil }
${helpers}`,
  });
  const { controllers, parts } = surveyControllers(scan);
  return [...controllers.map(({ name }) => name), ...parts.map(({ part, whole }) => `${part.name} of ${whole.name}`)];
}

test.each([
  ["by its name", "Stage{}.Reconcile(ctx, p.req)"],
  ["through a field", "p.next(ctx, p.req)"],
])("a stage is found that a helper calls %s, with a request that it was not handed", (_, call) => {
  const helpers = `type pass struct {
	req  ctrl.Request
	next func(context.Context, ctrl.Request) (ctrl.Result, error)
}
func (p pass) start(ctx context.Context) {\n${LONG}\np.finish(ctx)\n}
func (p pass) finish(ctx context.Context) {\n${LONG}\n${call}\n}`;
  expect(surveyOf("pass{req: req, next: Stage{}.Reconcile}.start(ctx)", helpers)).toEqual(["R", "Stage of R"]);
});

test("a stage is found after more work than one run may follow", () => {
  const names = Array.from({ length: 14 }, (_, n) => `compute${n}`);
  const work = `for range []int{${"0, ".repeat(250)}} {\n${"_ = 0\n".repeat(100)}}`;
  const helpers = `${names.map((name) => `func ${name}() {\n${work}\n}`).join("\n")}
type pass struct{ req ctrl.Request }
func (p pass) finish(ctx context.Context) { Stage{}.Reconcile(ctx, p.req) }`;
  const body = `${names.map((name) => `${name}()`).join("\n")}\npass{req: req}.finish(ctx)`;
  expect(surveyOf(body, helpers)).toEqual(["R", "Stage of R"]);
});

test("a method that nothing calls is a controller of its own", () => {
  expect(surveyOf("", "")).toEqual(["R", "Stage"]);
});
