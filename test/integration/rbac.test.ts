// Holds what we say of roles against a real API server.
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { accessTo, BUILT_IN_RESOURCES, resourceOf } from "../../src/model/index.js";
import { deployment, documents, installsIn } from "../facts/installs/find.js";
import { startApiServer } from "../support/api-server.js";
import { eventually } from "../support/eventually.js";

const RBAC = "rbac.authorization.k8s.io";
const apiVersion = `${RBAC}/v1`;
const NAMESPACE = "kiln";
const ACCOUNT = "manager";
const USER = `system:serviceaccount:${NAMESPACE}:${ACCOUNT}`;
const GROUPS_OF_USER = ["system:serviceaccounts", `system:serviceaccounts:${NAMESPACE}`, "system:authenticated"];

let server;
beforeAll(async () => {
  server = await startApiServer(["--enable-admission-plugins=OwnerReferencesPermissionEnforcement"]);
  server.runControllers(["clusterrole-aggregation-controller"]);
  await server.create("/api/v1/namespaces", { metadata: { name: NAMESPACE } });
  return server.stop;
});

const VERBS = ["get", "watch", "create", "update"];
const GROUPS = ["", "apps", "kiln.example.com"];
const RESOURCES = ["pods", "pods/status", "kilns/finalizers"];
const QUESTIONS = VERBS.flatMap((verb) =>
  GROUPS.flatMap((group) =>
    RESOURCES.flatMap((resource) => [true, false].map((clusterWide) => ({ verb, group, resource, clusterWide }))),
  ),
);

const some = (words) => fc.uniqueArray(fc.constantFrom(...words), { minLength: 1, maxLength: 3 });
/** Beside the right words are wildcards, and the slips that people make. */
const rule = fc.record({
  apiGroups: some([...GROUPS, "*", "core", "example.com"]),
  resources: some([...RESOURCES, "*", "*/status", "pods/*", "*/*", "pod", "Pods", "kilns", "kilns/finalizer"]),
  verbs: some([...VERBS, "*", "list", "Get"]),
  resourceNames: fc.constantFrom(undefined, undefined, [], ["named"]),
});
const selector = fc.constantFrom(
  { matchLabels: { tier: "a" } },
  { matchLabels: { tier: "b" } },
  { matchExpressions: [{ key: "tier", operator: "Exists" }] },
  { matchExpressions: [{ key: "tier", operator: "In", values: ["a", "c"] }] },
  { matchLabels: { app: "kiln" }, matchExpressions: [{ key: "tier", operator: "NotIn", values: ["a"] }] },
  { matchLabels: { app: "kiln" }, matchExpressions: [{ key: "tier", operator: "DoesNotExist" }] },
);
const subject = fc.constantFrom(
  { kind: "ServiceAccount", name: ACCOUNT, namespace: NAMESPACE },
  { kind: "ServiceAccount", name: "other", namespace: NAMESPACE },
  { kind: "User", name: USER },
  { kind: "User", name: ACCOUNT },
  { kind: "Group", name: "system:masters" },
  ...GROUPS_OF_USER.map((name) => ({ kind: "Group", name })),
);
const boundRole = fc.record({
  scope: fc.constantFrom("cluster", "cluster", "ClusterRole in a namespace", "Role"),
  rules: fc.array(rule, { minLength: 1, maxLength: 3 }),
  tier: fc.constantFrom(undefined, "a", "b"),
  selector: fc.option(selector, { nil: undefined, freq: 2 }),
  subjects: fc.uniqueArray(subject, { maxLength: 2 }),
});

function objectsOf({ scope, rules, tier, selector, subjects }, index) {
  const name = `role-${index}`;
  const kind = scope === "Role" ? "Role" : "ClusterRole";
  // The first role alone may aggregate, so that the server's roles settle at once.
  const isAggregated = index === 0 && selector && kind === "ClusterRole";
  const metadata = { name, namespace: kind === "Role" ? NAMESPACE : undefined, labels: { app: "kiln", tier } };
  return [
    {
      apiVersion,
      kind,
      metadata,
      ...(isAggregated ? { aggregationRule: { clusterRoleSelectors: [selector] } } : { rules }),
    },
    {
      apiVersion,
      kind: scope === "cluster" ? "ClusterRoleBinding" : "RoleBinding",
      metadata: { name, namespace: scope === "cluster" ? undefined : NAMESPACE },
      roleRef: { apiGroup: RBAC, kind, name },
      subjects,
    },
  ];
}

function pathOf({ kind, metadata: { namespace } }) {
  return `/apis/${apiVersion}/${namespace ? `namespaces/${namespace}/` : ""}${kind.toLowerCase()}s`;
}

async function withObjects(objects, check) {
  for (const object of objects) await server.create(pathOf(object), object);
  try {
    await check();
  } finally {
    for (const object of objects) await server.request("DELETE", `${pathOf(object)}/${object.metadata.name}`);
  }
}

async function isAllowed({ verb, group, resource: path, clusterWide }) {
  const [resource, subresource] = path.split("/");
  const namespace = clusterWide ? undefined : NAMESPACE;
  const name = verb === "create" ? undefined : "named";
  const resourceAttributes = { verb, group, resource, subresource, namespace, name };
  const spec = { user: USER, groups: GROUPS_OF_USER, resourceAttributes };
  const review = await server.create("/apis/authorization.k8s.io/v1/subjectaccessreviews", { spec });
  return review.status.allowed;
}

test("answers as a SubjectAccessReview does, on random roles and bindings", async () => {
  const counts = { granted: 0, missing: 0, unknown: 0 };
  for (const roles of fc.sample(fc.array(boundRole, { minLength: 2, maxLength: 5 }), { seed: 15, numRuns: 60 })) {
    const objects = roles.flatMap(objectsOf);
    const manifests = documents(deployment(ACCOUNT), ...objects);
    const [install] = await installsIn({ "deploy/all.yaml": manifests });
    const grants = install.grantsOf(install.objects.items[0]);
    const answers = QUESTIONS.map((question) => ({ question, ours: accessTo(grants, question) }));
    for (const { ours } of answers) counts[ours]++;

    // The server's authorizer learns of a change a moment after it is stored.
    await withObjects(objects, () =>
      eventually(async () => {
        for (const { question, ours } of answers) {
          expect(await isAllowed(question), `${JSON.stringify(question)}\n${manifests}`).toBe(ours === "granted");
        }
      }),
    );
  }
  expect(counts.granted).toBeGreaterThan(400);
  expect(counts.missing).toBeGreaterThan(2000);
});

test("knows the plural and the scope of every kind that the server has", async () => {
  const { groups } = (await server.request("GET", "/apis")).body;
  const served = [];
  for (const { name: group, path } of [
    { name: "", path: "/api/v1" },
    ...groups.map(({ name, preferredVersion }) => ({ name, path: `/apis/${preferredVersion.groupVersion}` })),
  ]) {
    const { resources } = (await server.request("GET", path)).body;
    for (const { name: plural, kind, namespaced: isNamespaced } of resources) {
      if (!plural.includes("/")) served.push({ group, kind, plural, isNamespaced });
    }
  }
  expect(served.length).toBeGreaterThan(BUILT_IN_RESOURCES.length * 0.8);
  expect(served.map(({ group, kind }) => resourceOf({ group, name: kind }, []))).toEqual(served);
});

test("a reference needs update on its owner's finalizers only if it blocks deletion", async () => {
  const account = { kind: "User", name: USER };
  const granting = (resource, verb, index) =>
    objectsOf(
      { scope: "Role", rules: [{ apiGroups: [""], resources: [resource], verbs: [verb] }], subjects: [account] },
      index,
    );
  const createChild = async (blockOwnerDeletion) => {
    const owner = { apiVersion: "v1", kind: "Secret", name: "owner", uid: "1", blockOwnerDeletion };
    const child = { metadata: { generateName: "child-", ownerReferences: [owner] } };
    return (await server.request("POST", `/api/v1/namespaces/${NAMESPACE}/configmaps`, child, { user: USER })).status;
  };

  const onTheChild = [...granting("configmaps", "create", 1), ...granting("configmaps/finalizers", "update", 2)];
  await withObjects(onTheChild, async () => {
    await eventually(async () => expect(await createChild(false)).toBe(201));
    expect(await createChild(true)).toBe(403);
    await withObjects(granting("secrets/finalizers", "update", 3), () =>
      eventually(async () => expect(await createChild(true)).toBe(201)),
    );
  });
});
