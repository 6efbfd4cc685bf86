/** The smallest operator with an install. It reconciles Services, and may list and watch them. */
export function operator({ name = "Reconciler", body = "", watches = "", rules = [] as string[] } = {}) {
  return {
    "main.go": `package main

import (
	"context"

	"example.net/cleanup"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type ${name} struct{ client.Client }

func (r *${name}) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	${body}
	return ctrl.Result{}, nil
}

func main() {
	mgr, _ := ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{})
	ctrl.NewControllerManagedBy(mgr).For(&corev1.Service{})${watches}.Complete(&${name}{mgr.GetClient()})
	mgr.Start(ctrl.SetupSignalHandler())
}
`,
    "config/kustomization.yaml": "resources: [manager.yaml, role.yaml]\n",
    "config/manager.yaml": `apiVersion: apps/v1
kind: Deployment
metadata: { name: manager }
spec: { template: { spec: { serviceAccountName: manager, containers: [{ name: manager }] } } }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: manager }
roleRef: { kind: ClusterRole, name: manager }
subjects: [{ kind: ServiceAccount, name: manager }]
`,
    "config/role.yaml": `apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: manager }
rules:
  - { apiGroups: [""], resources: [services], verbs: [list, watch] }
${rules.map((rule) => `  - ${rule}\n`).join("")}`,
  };
}
