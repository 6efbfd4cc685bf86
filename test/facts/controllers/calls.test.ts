import { expect, test } from "vitest";
import { findControllers } from "../../../src/facts/controllers/index.js";
import { programOf } from "../../lang/go/program.js";

async function controllerWith(body: string) {
  const { scan } = programOf({
    "c.go": `package m
import (
  "context"
  batchv1 "k8s.io/api/batch/v1"
  corev1 "k8s.io/api/core/v1"
  "k8s.io/client-go/tools/clientcmd"
  "k8s.io/utils/ptr"
  ctrl "sigs.k8s.io/controller-runtime"
  "sigs.k8s.io/controller-runtime/pkg/client"
)
type R struct { client.Client }
func (r *R) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
  job, pod := &batchv1.Job{}, &corev1.Pod{}
  ${body}
  return ctrl.Result{}, nil
}`,
  });
  const [controller] = await findControllers(scan);
  return controller;
}

test.each([
  "for i := range jobs.Items { r.Delete(ctx, &jobs.Items[i]) }",
  "for _, j := range jobs.Items { r.Delete(ctx, &j) }",
])("an item of a library's list has that list's kind: %s", async (loop) => {
  const controller = await controllerWith(`var jobs batchv1.JobList\n${loop}`);
  expect(controller.apiCalls().items).toMatchObject([{ verb: "delete", kind: { group: "batch", name: "Job" } }]);
});

test("a client on a kubeconfig that the code holds is another cluster's", async () => {
  const controller = await controllerWith(`config, _ := clientcmd.RESTConfigFromKubeConfig(nil)
    c, _ := client.New(config, client.Options{})
    c.Create(ctx, pod)`);
  expect(controller.apiCalls().items).toMatchObject([{ verb: "create", client: "other-cluster" }]);
});

test.each([
  ["true", 1],
  ["false", 0],
  ["req.Name == job.Name", 0],
])("a reference whose BlockOwnerDeletion is then set to %s makes %i implied calls", async (value, count) => {
  const controller = await controllerWith(`ctrl.SetControllerReference(job, pod, nil)
    pod.OwnerReferences[0].BlockOwnerDeletion = ptr.To(${value})`);
  expect(controller.impliedCalls()).toHaveLength(count);
});
