import { operator } from "./operator.js";

const GROUP = "things.example.com";

/**
 * An operator in kubebuilder's layout, with this many kinds. Each has a reconciler with a guard, a finalizer and a
 * watch, and all of them share one helper.
 */
export function largeOperator(count: number): Record<string, string> {
  const kinds = Array.from({ length: count }, (_, index) => `Thing${index}Unit`);
  const resources = kinds.map((kind) => `${kind.toLowerCase()}s`);
  const rules = [
    `{ apiGroups: [""], resources: [configmaps], verbs: [get, list, watch, create, delete] }`,
    ...resources.map((name) => `{ apiGroups: [${GROUP}], resources: [${name}], verbs: [get, list, watch, update] }`),
  ];
  return {
    ...operator({ rules }),
    "go.mod": "module example.com/things\n\nrequire sigs.k8s.io/controller-runtime v0.21.0\n",
    "main.go": mainOf(kinds),
    "api/v1/group.go": GROUP_FILE,
    "controllers/children.go": HELPER,
    ...Object.fromEntries(kinds.map((kind) => [`api/v1/${kind.toLowerCase()}_types.go`, typesOf(kind)])),
    ...Object.fromEntries(kinds.map((kind) => [`controllers/${kind.toLowerCase()}.go`, reconcilerOf(kind)])),
  };
}

const GROUP_FILE = `// +groupName=${GROUP}
package v1

import (
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/scheme"
)

var (
	GroupVersion  = schema.GroupVersion{Group: "${GROUP}", Version: "v1"}
	SchemeBuilder = &scheme.Builder{GroupVersion: GroupVersion}
	AddToScheme   = SchemeBuilder.AddToScheme
)
`;

const HELPER = `package controllers

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const finalizer = "${GROUP}/children"

func childOf(owner client.Object) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: owner.GetName()}}
}

func createChild(ctx context.Context, c client.Client, owner client.Object) error {
	return client.IgnoreAlreadyExists(c.Create(ctx, childOf(owner)))
}
`;

function typesOf(kind: string): string {
  return `package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

type ${kind}Spec struct {
	Paused bool \`json:"paused"\`
}

type ${kind} struct {
	metav1.TypeMeta   \`json:",inline"\`
	metav1.ObjectMeta \`json:"metadata"\`
	Spec              ${kind}Spec \`json:"spec"\`
}

func init() {
	SchemeBuilder.Register(&${kind}{})
}
`;
}

function reconcilerOf(kind: string): string {
  return `package controllers

import (
	"context"

	v1 "example.com/things/api/v1"
	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

type ${kind}Reconciler struct {
	client.Client
}

func (r *${kind}Reconciler) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&v1.${kind}{}).Owns(&corev1.ConfigMap{}).Complete(r)
}

func (r *${kind}Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	thing := &v1.${kind}{}
	if err := r.Get(ctx, req.NamespacedName, thing); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if thing.Spec.Paused {
		return ctrl.Result{}, nil
	}
	if !thing.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, r.finalize(ctx, thing)
	}
	if controllerutil.AddFinalizer(thing, finalizer) {
		if err := r.Update(ctx, thing); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, createChild(ctx, r.Client, thing)
}

func (r *${kind}Reconciler) finalize(ctx context.Context, thing *v1.${kind}) error {
	if err := r.Delete(ctx, childOf(thing)); client.IgnoreNotFound(err) != nil {
		return err
	}
	controllerutil.RemoveFinalizer(thing, finalizer)
	return r.Update(ctx, thing)
}
`;
}

function mainOf(kinds: readonly string[]): string {
  const setups = kinds.map(
    (kind) => `	if err := (&controllers.${kind}Reconciler{Client: mgr.GetClient()}).SetupWithManager(mgr); err != nil {
		os.Exit(1)
	}`,
  );
  return `package main

import (
	"os"

	v1 "example.com/things/api/v1"
	"example.com/things/controllers"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
)

func main() {
	scheme := runtime.NewScheme()
	_ = clientgoscheme.AddToScheme(scheme)
	_ = v1.AddToScheme(scheme)
	mgr, _ := ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{Scheme: scheme})
${setups.join("\n")}
	mgr.Start(ctrl.SetupSignalHandler())
}
`;
}
