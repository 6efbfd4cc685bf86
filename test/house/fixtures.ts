export const CONFIG = ".github/ctrlvet.yml";
export const CONTROLLER = "controllers/loom.go";

/** A config with one rule, house/own, whose `each` is on line 3. */
export function house(rule: Record<string, string>, more = "") {
  const fields = Object.entries({ ...rule, message: rule.message ?? "Keep to our ways." });
  const lines = fields.map(([key, value]) => `    ${key}: ${JSON.stringify(value)}\n`);
  return { [CONFIG]: `house:\n  - id: own\n${lines.join("")}${more}` };
}

export const NO_SECRET_DELETES = {
  each: "call",
  when: 'call.resource == "secrets"',
  require: 'call.verb != "delete"',
  severity: "error",
};
export const DELETES_SECRET = "r.Delete(ctx, &corev1.Secret{})";

/** An operator whose reconciler runs `body` on `loom`. The module example.com/platform is out of sight. */
export function operator(body: string, watches = "") {
  return {
    "go.mod": "module example.com/weaver\n\nrequire sigs.k8s.io/controller-runtime v0.23.3\n",
    "api/v1/types.go": `// +groupName=weaver.example.com
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

type LoomSpec struct {
	Suspend bool \`json:"suspend,omitempty"\`
}

// +kubebuilder:object:root=true
type Loom struct {
	metav1.TypeMeta   \`json:",inline"\`
	metav1.ObjectMeta \`json:"metadata,omitempty"\`
	Spec              LoomSpec \`json:"spec,omitempty"\`
}
`,
    [CONTROLLER]: `package controllers

import (
	"context"

	"example.com/platform"
	certmanagerv1 "github.com/cert-manager/cert-manager/pkg/apis/certmanager/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/cluster-api/util/patch"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	apiv1 "example.com/weaver/api/v1"
)

type LoomReconciler struct {
	client.Client
}

func (r *LoomReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	loom := &apiv1.Loom{}
	if err := r.Get(ctx, req.NamespacedName, loom); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	${body}
	return ctrl.Result{}, nil
}

func (r *LoomReconciler) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&apiv1.Loom{})${watches}.Complete(r)
}
`,
  };
}

/** One object named loom, with these top-level fields. */
export function manifest(kind: string, fields: object) {
  return {
    "deploy/loom.yaml": `${JSON.stringify({ apiVersion: "v1", kind, metadata: { name: "loom" }, ...fields })}\n`,
  };
}

export function chart(template: string) {
  return { "chart/Chart.yaml": "apiVersion: v2\nname: loom\nversion: 1.0.0\n", "chart/templates/loom.yaml": template };
}

export function houseFindings({ findings }) {
  return findings.filter(({ rule }) => rule.startsWith("house/"));
}

export function houseStates({ checked }) {
  return checked.filter(({ kind }) => kind === "house").map(({ subject, state }) => `${subject} ${state}`);
}
