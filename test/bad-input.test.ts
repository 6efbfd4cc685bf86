import { describe, expect, test } from "vitest";
import { FAULTY, RULE } from "./support/scripts.js";
import { reportOn } from "./support/trees.js";

const times = (count, write) => Array.from({ length: count }, (_, index) => write(index)).join("");

const SERVICE = `apiVersion: v1
kind: Service
metadata:
  name: hook
  annotations:
    need-a-cert.cattle.io/secret-name: tls
`;

const chart = (template) => ({
  "chart/Chart.yaml": "apiVersion: v2\nname: hook\nversion: 1.0.0\n",
  "chart/templates/service.yaml": template + SERVICE,
});

const controller = (body, rest = "") => ({
  "go.mod": "module example.com/m\n",
  "api/types.go": "// +groupName=infrastructure.cluster.x-k8s.io\npackage api\n\ntype XCluster struct{}\n",
  "controller.go": `package m

import (
	"context"

	"example.com/m/api"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type R struct{ client.Client }

func (r *R) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	x := &api.XCluster{}
	r.Get(ctx, req.NamespacedName, x)
	${body}
	return ctrl.Result{}, r.Update(ctx, x)
}
${rest}`,
});

/** The situation, the file that must be listed, a word of the cause, and the files. */
const PAST_A_LIMIT = [
  [
    "an alias bomb",
    "a.yaml",
    "alias",
    () => ({
      "a.yaml": `${SERVICE}l0: &l0 x\n${times(14, (n) => `l${n + 1}: &l${n + 1} [${`*l${n},`.repeat(9)}]\n`)}`,
    }),
  ],
  ["deep YAML", "a.yaml", "deep", () => ({ "a.yaml": `${SERVICE}x: ${"[".repeat(1e5)}${"]".repeat(1e5)}\n` })],
  ["deep Go", "controller.go", "deep", () => controller(`_ = ${"(".repeat(1e5)}1${")".repeat(1e5)}`)],
  ["deep shell", "a.sh", "brackets", () => ({ "a.sh": `${FAULTY}echo ${"$(".repeat(1e5)}${")".repeat(1e5)}\n` })],
  [
    "deep TypeScript",
    "a.ts",
    "deep",
    () => ({ "a.ts": `run(["kubectl", "apply", "--prune"], ${"[".repeat(1e5)}${"]".repeat(1e5)});\n` }),
  ],
  ["a 100 MB file", "a.yaml", "8 MB", () => ({ "a.yaml": Buffer.alloc(100 * 1024 * 1024, SERVICE) })],
  [
    "a recursive template",
    "chart/templates/service.yaml",
    "deep",
    () => chart('{{ define "loop" }}{{ include "loop" . }}{{ end }}{{ include "loop" . }}\n'),
  ],
  [
    "a huge range",
    "chart/templates/service.yaml",
    "steps",
    () => chart("{{ range until 100000 }}{{ range until 100000 }}#{{ end }}{{ end }}\n"),
  ],
];

const NEVER_GATING = [
  ["a binary named .go", "a.go", "binary", () => ({ "a.go": Buffer.from("\x7fELF\0\0) Reconcile(\0", "latin1") })],
  [
    "a kustomize cycle",
    "b/kustomization.yaml",
    "builds on it in turn",
    () => ({
      "a/kustomization.yaml": "resources: [../b, service.yaml]\n",
      "a/service.yaml": SERVICE,
      "b/kustomization.yaml": "resources: [../a]\n",
    }),
  ],
];

describe.each([
  ...PAST_A_LIMIT.map((row) => [...row, ["ctrlvet/unchecked"]]),
  ...NEVER_GATING.map((row) => [...row, []]),
])("%s", (_, path, cause, files, gates) => {
  test("is listed with its cause, hides no other fault, and gates a change only if it is past a limit", async () => {
    const report = await reportOn({ ...files(), "hack/deploy.sh": FAULTY }, {});
    expect(report.skipped).toContainEqual({ path, reason: expect.stringContaining(cause), touched: true });
    const errors = report.findings.filter(({ severity }) => severity === "error");
    expect(errors.map(({ rule }) => rule).sort()).toEqual([...gates, RULE]);
  });
});

describe("Go helpers", () => {
  test("that call each other for ever are still judged", async () => {
    const helpers = "func (r *R) a(x *api.XCluster) { r.b(x); r.a(x) }\nfunc (r *R) b(x *api.XCluster) { r.a(x) }\n";
    expect((await reportOn(controller("r.a(x)", helpers))).findings).toMatchObject([{ rule: "pause/missing" }]);
  });

  test("that nest deeper than we follow leave the reconciler unknown, and say so", async () => {
    const helpers = times(5000, (n) => `func (r *R) f${n}(x *api.XCluster) error { return r.f${n + 1}(x) }\n`);
    const report = await reportOn(controller("if err := r.f0(x); err != nil { return ctrl.Result{}, err }", helpers));
    expect(report).toMatchObject({
      findings: [],
      checked: expect.arrayContaining([expect.objectContaining({ kind: "reconciler", state: "unknown" })]),
      skipped: [{ path: "controller.go" }],
    });
  });
});
