import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { goReconcilers } from "../../../src/facts/pause/go/index.js";
import { programOf } from "../../lang/go/program.js";
import { reportOn } from "../../support/trees.js";

const GUARD = "if annotations.IsPaused(cluster, obj) { return ctrl.Result{}, nil }";
const WORK = "r.Create(ctx, &corev1.Secret{})";

const reconciler = (name: string, body: string, helpers = "") => `package ${name.toLowerCase()}
import (
	"context"
	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/annotations"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)
type ${name} struct{ client.Client }
func (r *${name}) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	obj, cluster := &clusterv1.Machine{}, &clusterv1.Cluster{}
	r.Get(ctx, req.NamespacedName, obj)
	${body}
	return ctrl.Result{}, nil
}
${helpers}`;

/** The state of a reconciler with this body. An unguarded one in another file must be found all the same. */
async function judge(body: string, helpers = "") {
  const { checked, skipped } = await reportOn({
    "go.mod": "module example.com/m",
    "a/a.go": reconciler("A", body, helpers),
    "b/b.go": reconciler("B", WORK),
  });
  const stateOf = (name: string) => checked.find(({ subject }) => subject === name)?.state;
  expect(stateOf("B")).toBe("violates");
  return { state: stateOf("A"), skipped: skipped.map(({ reason }) => reason).join() };
}

const times = (count: number, make: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => make(index)).join("\n");

describe("hostile code", () => {
  test("calls that double at each level are followed to the end", async () => {
    const helpers = times(60, (n) => `func f${n}() { f${n + 1}(); f${n + 1}() }`);
    expect(await judge(`f0(); ${WORK}`, helpers)).toEqual({ state: "violates", skipped: "" });
  });

  test("so are thousands of branches and variables", async () => {
    const body = times(3000, (n) => `v${n} := 0; if obj.Name == "${n}" { v${n} = 1; obj.F${n} = v${n} }`);
    expect(await judge(`${body}\n${GUARD}\n${WORK}`)).toEqual({ state: "conforms", skipped: "" });
  });

  test.each([
    ["closures that double", "f0(func() {})", times(60, (n) => `func f${n}(g func()) { f${n + 1}(g); f${n + 1}(g) }`)],
    ["a long chain of calls", "f0()", times(5000, (n) => `func f${n}() { f${n + 1}() }`)],
    ["nested loops over lists", `${times(40, () => "for range []int{1, 2, 3} {")}${"}".repeat(40)}`, ""],
    ["a long chain of constants", "_ = c0", times(5000, (n) => `const c${n} = c${n + 1}`)],
  ])("%s end at a limit, and nothing is claimed", async (_, body, helpers) => {
    expect(await judge(`${body}\n${WORK}`, helpers)).toEqual({
      state: "unknown",
      skipped: expect.stringMatching(/limit/),
    });
  });

  test("cycles among types, values and closures end", async () => {
    const helpers = "type T struct{ *T; U }\ntype U = V\ntype V = U\nvar x, y = y, x\ntype I interface{ I }";
    const body = `var f func(); f = func() { f() }; f(); t := &T{}; t.T = t; t.T.T.Run(x); t.Field.Go(); var i I; i.Run(); ${WORK}`;
    expect(await judge(body, helpers)).toEqual({ state: "violates", skipped: "" });
  });
});

describe("among code that has nothing to do with pause", () => {
  const { block } = fc.letrec((tie) => ({
    block: fc.array(tie("statement"), { maxLength: 3 }).map((statements) => statements.join("\n")),
    statement: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom("flag = !flag", "flag = true", "obj.Status.Phase = name(flag)", "// annotations.IsPaused", ""),
      fc.constant("if obj.Generation == 7 { return ctrl.Result{}, nil }"),
      fc.tuple(tie("block"), tie("block")).map(([a, b]) => `if flag != ready() {\n${a}\n} else {\n${b}\n}`),
      tie("block").map((body) => `for range obj.Finalizers {\n${body}\n}`),
      tie("block").map((body) => `switch obj.Name {\ncase "a":\n${body}\nfallthrough\ndefault:\n}`),
      tie("block").map((body) => `func() (ctrl.Result, error) {\n${body}\nreturn ctrl.Result{}, nil\n}()`),
    ),
  }));

  test.each([
    ["a guard", GUARD, "conforms"],
    [
      "a stored test",
      "stop := annotations.IsPaused(cluster, obj)\nNOISE\nif stop { return ctrl.Result{}, nil }",
      "conforms",
    ],
    ["an inverted test", GUARD.replace("if ", "if !"), "violates"],
    ["a test that skips only that code", "if !annotations.IsPaused(cluster, obj) { flag = flag }", "violates"],
  ])("%s keeps its verdict", async (_, test, state) => {
    const property = fc.asyncProperty(block, block, block, async (before, between, after) => {
      const body = `flag := false\n${before}\n${test.replace("NOISE", between)}\n${after}\n${WORK}`;
      expect(await judge(body)).toEqual({ state, skipped: "" });
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });
});

test("a write in a helper is shown with the calls that lead to it", async () => {
  const helpers = `func (r *A) outer(ctx context.Context) { r.inner(ctx) }\nfunc (r *A) inner(ctx context.Context) { ${WORK} }`;
  const source = reconciler("A", "r.outer(ctx)", helpers);
  const { findings } = await reportOn({ "go.mod": "module example.com/m", "a/a.go": source });
  expect(findings[0].related.map(({ line }) => source.split("\n")[line - 1].trim())).toEqual([
    "r.outer(ctx)",
    ...helpers.split("\n"),
  ]);
});

test.each([
  ["a pointer", "var paused bool; check(e.ObjectNew, &paused); return !paused"],
  ["a struct", "v := verdict{}; v.check(e.ObjectNew); return !v.paused"],
])("a predicate is a filter if a function without results leaves its answer in %s", async (_, body) => {
  const helpers = `type verdict struct{ paused bool }
func (v *verdict) check(o client.Object) { v.paused = annotations.HasPaused(o) }
func check(o client.Object, paused *bool) { *paused = annotations.HasPaused(o) }
func (r *A) Setup(mgr ctrl.Manager) error {
	filter := predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool { ${body} }}
	return ctrl.NewControllerManagedBy(mgr).For(&clusterv1.Machine{}).WithEventFilter(filter).Complete(r)
}`;
  const source = reconciler("A", WORK, helpers).replace(
    '"context"',
    '"context"\n"sigs.k8s.io/controller-runtime/pkg/predicate"',
  );
  const [{ wiring }] = await goReconcilers(programOf({ "a.go": source }).scan);
  expect(wiring.filter.reads).toEqual(["annotation"]);
});
