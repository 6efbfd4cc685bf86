// A run that lists requests follows a helper once for each way in which it may act. It must miss none of them.
import { describe, expect, test } from "vitest";
import { findControllers } from "../../../src/facts/controllers/index.js";
import { programOf } from "../../lang/go/program.js";

/** A cheap function is followed at every call, whatever it is given. */
const COSTLY = "_ = ctx\n".repeat(50);

const HOOKS = Array.from({ length: 40 }, (_, n) => n);

const API = `// +groupName=example.com
package v1
import (
	"context"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)
type Meta struct { metav1.ObjectMeta \`json:"metadata"\` }
type Kiln struct { Meta \`json:",inline"\` }
type Oven struct { Meta \`json:",inline"\` }
${HOOKS.map((n) => `type Request${n} struct { Name string \`json:"name"\` }\nfunc Hook${n}(*Request${n}) {}`).join("\n")}
type Secrets struct{}
func (Secrets) Run(ctx context.Context, c client.Client) { c.Create(ctx, &corev1.Secret{}) }
type Pods struct{}
func (Pods) Run(ctx context.Context, c client.Client) { c.Create(ctx, &corev1.Pod{}) }
`;

async function callsOf(body, helpers) {
  const { scan } = programOf({
    "go.mod": "module example.com/m\n",
    "api/v1/types.go": API,
    "c.go": `package m
import (
	"context"
	"errors"
	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	v1 "example.com/m/api/v1"
)
type R struct{ client.Client }
func (r *R) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	${body}
	return ctrl.Result{}, nil
}
${helpers}`,
  });
  const [controller] = await findControllers(scan);
  const { items, unresolved } = controller.apiCalls();
  return [...items.map(({ verb, kind }) => `${verb} ${kind?.name}`), ...unresolved.map(({ reason }) => reason)];
}

describe("a helper is followed again", () => {
  test("for a literal with another flag", async () => {
    const helpers = `type step struct{ api client.Client; dryRun bool }
func (s step) run(ctx context.Context) {
	${COSTLY}
	if !s.dryRun { s.api.Create(ctx, &corev1.Secret{}) }
}`;
    const body = "step{api: r.Client, dryRun: true}.run(ctx)\nstep{api: r.Client, dryRun: false}.run(ctx)";
    expect(await callsOf(body, helpers)).toEqual(["create Secret"]);
  });

  test("for another object of an API, also one that embeds its metadata", async () => {
    const helpers = `func (r *R) add(ctx context.Context, object client.Object) {\n${COSTLY}\nr.Create(ctx, object)\n}`;
    expect(await callsOf("r.add(ctx, &v1.Kiln{})\nr.add(ctx, &v1.Oven{})", helpers)).toEqual([
      "create Kiln",
      "create Oven",
    ]);
  });

  const RUN = "(ctx context.Context, c client.Client)";
  test.each([
    ["type of an API package that is no data", `interface{ Run${RUN} }`, "each.Run", "{}"],
    ["method of the same name", `func${RUN}`, "each", "{}.Run"],
  ])("for another %s", async (_, type, callee, suffix) => {
    const helpers = `func (r *R) do(ctx context.Context, each ${type}) {\n${COSTLY}\n${callee}(ctx, r.Client)\n}`;
    const body = `r.do(ctx, v1.Secrets${suffix})\nr.do(ctx, v1.Pods${suffix})`;
    expect(await callsOf(body, helpers)).toEqual(["create Secret", "create Pod"]);
  });
});

test("a helper that is given many hooks and their data is followed once", async () => {
  const helpers = `func (r *R) call(ctx context.Context, hook, request any) {
	${COSTLY}
	r.List(ctx, &corev1.NamespaceList{})
}`;
  const body = HOOKS.map((n) => `r.call(ctx, v1.Hook${n}, &v1.Request${n}{Name: "n${n}"})`).join("\n");
  expect(await callsOf(body, helpers)).toEqual(["list Namespace"]);
});

test.each([
  ["may fail", "if r.Client == nil { return errBusy }\nreturn nil", ["delete Pod", "create Secret"]],
  ["always fails", "return errBusy", ["delete Pod"]],
  ["never fails", "return nil", ["create Secret"]],
])("after a helper that %s, the requests are those that can follow", async (_, helper, expected) => {
  const helpers = `var errBusy = errors.New("busy")\nfunc (r *R) try() error {\n${helper}\n}`;
  const body =
    "if err := r.try(); err != nil { r.Delete(ctx, &corev1.Pod{}) } else { r.Create(ctx, &corev1.Secret{}) }";
  expect(await callsOf(body, helpers)).toEqual(expected);
});
