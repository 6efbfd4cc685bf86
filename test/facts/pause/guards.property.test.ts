// Guards are composed from small parts, so whether one stops the work is known by construction.
import fc from "fast-check";
import { expect, test } from "vitest";
import { reportOn } from "../../support/trees.js";

type State = "unpaused" | "annotation" | "cluster";

/** Collects the statements and declarations that a condition needs, under names that no other part uses. */
class Source {
  declarations: string[] = [];
  #count = 0;

  name(prefix: string) {
    return `${prefix}${this.#count++}`;
  }

  /** Declares a function of the Cluster and the object, and gives a call of it. */
  helper(results: string, body: string) {
    const name = this.name("helper");
    this.declarations.push(`func ${name}(c *clusterv1.Cluster, o *infrav1.KilnMachine) ${results} {\n${body}\n}`);
    return `${name}(c, o)`;
  }
}

interface Go {
  before: string;
  test: string;
}
interface Condition {
  holds(state: State): boolean;
  write(source: Source): Go;
}

const atom = (test: string, ...states: State[]): Condition => ({
  holds: (state) => states.includes(state),
  write: () => ({ before: "", test }),
});

const ATOMS = [
  atom("annotations.IsPaused(c, o)", "annotation", "cluster"),
  atom("annotations.HasPaused(o)", "annotation"),
  atom("ptr.Deref(c.Spec.Paused, false)", "cluster"),
  atom("(c.Spec.Paused != nil && *c.Spec.Paused)", "cluster"),
  atom("metav1.HasAnnotation(o.ObjectMeta, clusterv1.PausedAnnotation)", "annotation"),
  atom("never"),
  atom("always", "unpaused", "annotation", "cluster"),
];

/** Each says the same as the condition that it is given. */
const DISGUISES: Record<string, (inner: Go, source: Source) => Go> = {
  helper: ({ before, test }, source) => ({ before: "", test: source.helper("bool", `${before}\nreturn ${test}`) }),
  variable({ before, test }, source) {
    const name = source.name("v");
    return { before: `${before}\n${name} := ${test}`, test: name };
  },
  flag({ before, test }, source) {
    const name = source.name("v");
    return { before: `${before}\n${name} := false\nif ${test} { ${name} = true }`, test: name };
  },
  field({ before, test }, source) {
    const name = source.name("v");
    return { before: `${before}\n${name} := &verdict{stop: ${test}}`, test: `${name}.stop` };
  },
  closure: ({ before, test }) => ({ before, test: `func() bool { return ${test} }()` }),
  comparison: ({ before, test }) => ({ before, test: `((${test}) != false)` }),
  constant({ before, test }, source) {
    const call = source.helper("pace", `${before}\nif ${test} { return paceIdle }\nreturn paceRun`);
    return { before: "", test: `(${call} == paceIdle)` };
  },
  reason({ before, test }, source) {
    const call = source.helper("string", `${before}\nswitch {\ncase ${test}:\nreturn "held"\n}\nreturn ""`);
    return { before: "", test: `(${call} != "")` };
  },
  sentinel({ before, test }, source) {
    const call = source.helper("error", `${before}\nif ${test} { return fmt.Errorf("x: %w", errHalt) }\nreturn nil`);
    return { before: "", test: `errors.Is(${call}, errHalt)` };
  },
};

const not = (inner: Condition): Condition => ({
  holds: (state) => !inner.holds(state),
  write(source) {
    const { before, test } = inner.write(source);
    return { before, test: `!${test}` };
  },
});

const join = (left: Condition, operator: string, right: Condition): Condition => ({
  holds: (state) =>
    operator === "&&" ? left.holds(state) && right.holds(state) : left.holds(state) || right.holds(state),
  write(source) {
    const a = left.write(source);
    const b = right.write(source);
    return { before: `${a.before}\n${b.before}`, test: `(${a.test} ${operator} ${b.test})` };
  },
});

const disguise = (inner: Condition, name: string): Condition => ({
  holds: inner.holds,
  write: (source) => DISGUISES[name](inner.write(source), source),
});

const { condition } = fc.letrec<{ condition: Condition }>((tie) => ({
  condition: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(...ATOMS),
    tie("condition").map(not),
    fc.tuple(tie("condition"), fc.constantFrom("||", "&&"), tie("condition")).map((parts) => join(...parts)),
    fc.tuple(tie("condition"), fc.constantFrom(...Object.keys(DISGUISES))).map((parts) => disguise(...parts)),
  ),
}));

const STOP = "return ctrl.Result{}, nil";
const WORK = "r.Create(ctx, &corev1.Secret{})";

/** Ways to use two conditions, and whether the work is then done. */
const SHAPES = [
  { write: (a) => `if ${a} { ${STOP} }\n${WORK}`, works: (a) => !a },
  { write: (a) => `if ${a} { log.Print() } else { ${WORK} }`, works: (a) => !a },
  { write: (a) => `if ${a} { ${WORK} }`, works: (a) => a },
  { write: (a, b) => `if ${a} { ${STOP} }\nif ${b} { ${STOP} }\n${WORK}`, works: (a, b) => !a && !b },
  { write: (a, b) => `if ${a} {\nif ${b} { ${STOP} }\n}\n${WORK}`, works: (a, b) => !(a && b) },
  { write: (a, b) => `switch {\ncase ${a}, ${b}:\n${STOP}\n}\n${WORK}`, works: (a, b) => !a && !b },
  { write: (a) => `if ${a} { log.Print() }\n${WORK}`, works: () => true },
  { write: (a) => `func() {\nif ${a} { return }\n}()\n${WORK}`, works: () => true },
  { write: (a) => `${WORK}\nif ${a} { ${STOP} }`, works: () => true },
];

const guard = fc.tuple(fc.constantFrom(...SHAPES), condition, condition).map(([shape, first, second]) => {
  const source = new Source();
  const a = first.write(source);
  const b = second.write(source);
  return {
    body: `${a.before}\n${b.before}\n${shape.write(a.test, b.test)}`,
    declarations: source.declarations.join("\n"),
    worksWhen: (["unpaused", "annotation", "cluster"] as const).filter((state) =>
      shape.works(first.holds(state), second.holds(state)),
    ),
  };
});

async function judge({ body, declarations }) {
  const { checked, findings } = await reportOn({
    "go.mod": "module example.com/m",
    "api/v1/types.go": `// +groupName=infrastructure.cluster.x-k8s.io
package v1
type KilnMachine struct{}
type KilnMachineTemplate struct{}`,
    "kiln.go": `package m
import (
	"context"
	"errors"
	"fmt"
	"log"
	infrav1 "example.com/m/api/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util"
	"sigs.k8s.io/cluster-api/util/annotations"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)
const never, always = false, true
type pace int
const (
	paceRun pace = iota
	paceIdle
)
type verdict struct{ stop bool }
var errHalt = errors.New("halt")
type R struct{ client.Client }
func (r *R) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	o := &infrav1.KilnMachine{}
	if err := r.Get(ctx, req.NamespacedName, o); err != nil { return ctrl.Result{}, err }
	c, err := util.GetClusterFromMetadata(ctx, r.Client, o.ObjectMeta)
	if err != nil { return ctrl.Result{}, err }
	${body}
	${STOP}
}
${declarations}`,
  });
  const rules = findings.map(({ rule }) => rule).filter((rule) => rule.startsWith("pause/"));
  return { state: checked.find(({ kind }) => kind === "reconciler").state, rules };
}

test("a guard that stops for both signals conforms", async () => {
  const real = guard.filter(({ worksWhen }) => worksWhen.join() === "unpaused");
  const property = fc.asyncProperty(real, async (code) => {
    expect(await judge(code)).toEqual({ state: "conforms", rules: [] });
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test("one that works while the Cluster is paused is raised", async () => {
  const broken = guard.filter(({ worksWhen }) => worksWhen.includes("cluster"));
  const property = fc.asyncProperty(broken, async (code) => {
    expect((await judge(code)).state).toBe("violates");
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});
