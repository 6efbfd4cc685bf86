// A run that lists requests enters only some functions. Those that it leaves out must hide none.
import { describe, expect, test } from "vitest";
import { findControllers } from "../../../src/facts/controllers/index.js";
import { programOf } from "../../lang/go/program.js";

const IMPORTS = `import (
	"context"
	"fmt"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typed "k8s.io/client-go/kubernetes/typed/core/v1"
	"sigs.k8s.io/cluster-api/util/conditions"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"github.com/pkg/errors"
	"example.com/m/store"
)`;

/** Short functions are always entered. */
const LONG = `// ${"long ".repeat(40)}`;

const STORE = `package store
import (
	"context"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)
type Store struct{ API client.Writer }
func (s Store) Save(ctx context.Context) error { return s.API.Create(ctx, &corev1.Secret{}) }
type Cache struct{}
func (Cache) Delete(name string, options any) {}
`;

const CHAIN_OF_TYPES = Array.from({ length: 5000 }, (_, n) => `type t${n} struct{ next t${n + 1} }`).join("\n");

/** The requests of a reconciler that calls a long method with this body. */
async function requestsOf(body: string, { helpers = "", clientGo = "v0.30.0" } = {}) {
  const { scan } = programOf({
    "go.mod": `module example.com/m\nrequire k8s.io/client-go ${clientGo}\n`,
    "store/store.go": STORE,
    "c.go": `package m
${IMPORTS}
type R struct {
	api   client.Writer
	store store.Store
	pods  typed.PodInterface
	base  context.Context
}
func (r *R) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	return ctrl.Result{}, r.work(ctx)
}
func (r *R) work(parent context.Context) error {
	${LONG}
	${body}
	return nil
}
${helpers}`,
  });
  const [controller] = await findControllers(scan);
  return controller.apiCalls().items.map(({ verb, kind }) => `${verb} ${kind?.name}`);
}

describe("a request is found", () => {
  test.each([
    ["a parameter", "r.store.Save(parent)"],
    ["a variable that is made from one", "timed, _ := context.WithCancel(parent)\nr.store.Save(timed)"],
    ["a call", "r.store.Save(ctrl.LoggerInto(context.TODO(), nil))"],
    ["a field, given to a client", "r.api.Create(r.base, &corev1.Secret{})"],
  ])("where the context goes by another name, as %s", async (_, body) => {
    expect(await requestsOf(body)).toEqual(["create Secret"]);
  });

  test("on a client that takes no context, beside a namesake in the repository", async () => {
    expect(await requestsOf('r.pods.Delete("a", nil)', { clientGo: "v0.17.0" })).toEqual(["delete Pod"]);
  });

  test.each([
    ["an error's wrapper", 'return errors.Wrap(r.store.Save(parent), "saving")'],
    ["a format", '_ = fmt.Sprintf("%v", r.store.Save(parent))'],
    ["a log's format", 'log.Info(fmt.Sprintf("%v", r.store.Save(parent)))'],
    ["a condition", "conditions.Set(nil, metav1.Condition{Message: r.store.Save(parent).Error()})"],
  ])("inside %s", async (_, body) => {
    expect(await requestsOf(body)).toEqual(["create Secret"]);
  });

  test.each([
    ["objects of any kind", "client.Object", "&corev1.Secret{}", "each"],
    ["structs that hold one", "child", "child{&corev1.Secret{}}", "each.object"],
  ])("with the kind that a map of %s gives it", async (_, type, entry, object) => {
    const helpers = `type child struct{ object client.Object }
func children() map[string]${type} {
	${LONG}
	return map[string]${type}{"a": ${entry}}
}`;
    const body = `for _, each := range children() { r.api.Create(parent, ${object}) }`;
    expect(await requestsOf(body, { helpers })).toContain("create Secret");
  });

  test.each([
    ["a list of itself", "type result []result"],
    ["a map of itself", "type result map[string]result"],
    ["a long chain of structs", `type result map[string]t0\n${CHAIN_OF_TYPES}`],
  ])("beside a function that returns %s", async (_, types) => {
    const helpers = `${types}\nfunc compute() result {\n${LONG}\nreturn nil\n}`;
    expect(await requestsOf("compute()\nr.store.Save(parent)", { helpers })).toEqual(["create Secret"]);
  });
});
