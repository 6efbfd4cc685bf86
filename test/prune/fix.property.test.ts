import fc from "fast-check";
import { expect, test } from "vitest";
import { repair } from "../../src/engine/index.js";
import { changeOf } from "../support/trees.js";

/** What kubectl prunes when it is given no list, as its source has it. */
const KUBECTL_DEFAULTS = [
  ...["ConfigMap", "Endpoints", "Namespace", "PersistentVolumeClaim", "PersistentVolume"].map((k) => `core/v1/${k}`),
  ...["Pod", "ReplicationController", "Secret", "Service"].map((kind) => `core/v1/${kind}`),
  ...["DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"].map((kind) => `apps/v1/${kind}`),
  "batch/v1/Job",
  "batch/v1/CronJob",
  "networking.k8s.io/v1/Ingress",
];
const OTHER_KINDS = [
  "core/v1/ServiceAccount",
  "rbac.authorization.k8s.io/v1/ClusterRole",
  "apiextensions.k8s.io/v1/CustomResourceDefinition",
  "networking.k8s.io/v1/NetworkPolicy",
  "policy/v1/PodDisruptionBudget",
  // Custom kinds that share a default kind's name.
  "serving.knative.dev/v1/Service",
  "batch.volcano.sh/v1alpha1/Job",
];

const COMMANDS = {
  "a.sh": (command, calls) => [`sync() { ${command} "$@"; }`, ...calls.map((list) => `sync ${list}`)],
  Makefile: (command, calls) => [
    `sync = ${command} $(1)`,
    ...calls.map((list, index) => `t${index}:\n\t$(call sync,${list})`),
  ],
};

const manifestOf = (entry) => {
  const [group, version, kind] = entry.split("/");
  return `{apiVersion: ${group === "core" ? "" : `${group}/`}${version}, kind: ${kind}, metadata: {name: a}}`;
};
const listedIn = (text) => [...text.matchAll(/--prune-allowlist=([\w./]+)/g)].map(([, entry]) => entry);
const prunedWith = (list) => (list.length > 0 ? list : KUBECTL_DEFAULTS);

test("no run of a fixed command prunes a kind that it spared before", async () => {
  let fixes = 0;
  const property = fc.asyncProperty(
    fc.subarray(KUBECTL_DEFAULTS, { maxLength: 4 }),
    fc.subarray(OTHER_KINDS),
    fc.constantFrom("-l app=a", "--all"),
    fc.constantFrom(...Object.keys(COMMANDS)),
    fc.constantFrom([""], ["", ""], ["", "--prune-allowlist=core/v1/Pod"]),
    async (defaults, others, scope, path, calls) => {
      const script = COMMANDS[path](`kubectl apply --prune ${scope} -f all.yaml`, calls).join("\n");
      const files = { [path]: script, "all.yaml": [...defaults, ...others].map(manifestOf).join("\n---\n") };
      const { head } = await repair(await changeOf(files));
      const added = listedIn(head.files.get(path).line(1));
      if (added.length > 0) fixes++;

      for (const own of calls.map(listedIn)) {
        expect(prunedWith(own)).toEqual(expect.arrayContaining(prunedWith([...added, ...own])));
      }
    },
  );
  await fc.assert(property, { seed: 14, numRuns: 80 });
  // Offering no fix at all would pass too.
  expect(fixes).toBeGreaterThan(20);
});
