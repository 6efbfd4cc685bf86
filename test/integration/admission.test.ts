// The facts that the wiring, finalizer and owner rules rest on, as a real API server shows them.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:https";
import { json } from "node:stream/consumers";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { matches } from "../../rules/wiring/webhooks.js";
import { startApiServer } from "../support/api-server.js";
import { eventually } from "../support/eventually.js";

const BARREL = { group: "example.com", name: "Barrel", plural: "barrels", versions: [{ name: "v1" }] };
const BARRELS = "/apis/example.com/v1/namespaces/default/barrels";
const WEBHOOKS = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations";
const RBAC = "/apis/rbac.authorization.k8s.io/v1";
const RIGHT_RULE = { groups: ["example.com"], versions: ["v1"], resources: ["barrels"] };

const barrel = (metadata = {}) => ({
  apiVersion: "example.com/v1",
  kind: "Barrel",
  metadata: { generateName: "barrel-", ...metadata },
});

let server;
beforeAll(async () => {
  server = await startApiServer(["--enable-admission-plugins=OwnerReferencesPermissionEnforcement"]);
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  await server.create("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", {
    metadata: { name: "barrels.example.com" },
    spec: {
      group: "example.com",
      scope: "Namespaced",
      names: { kind: "Barrel", plural: "barrels" },
      versions: [{ name: "v1", served: true, storage: true, schema, subresources: { status: {} } }],
    },
  });
  await eventually(() => server.create(BARRELS, barrel()));
}, 120_000);
afterAll(() => server?.stop());

describe("a validating webhook", () => {
  let webhookServer;
  let caBundle;
  let called: string[] = [];
  let installs = 0;

  /** It serves and allows every path but /unserved, for which it does what controller-runtime's server does. */
  beforeAll(async () => {
    const request = "req -x509 -newkey rsa:2048 -nodes -keyout - -subj /CN=webhook -addext subjectAltName=IP:127.0.0.1";
    const pem = execFileSync("openssl", request.split(" "), { stdio: ["ignore", "pipe", "ignore"] }).toString();
    caBundle = Buffer.from(pem.slice(pem.indexOf("-----BEGIN CERTIFICATE"))).toString("base64");
    webhookServer = createServer({ key: pem, cert: pem }, async (incoming, response) => {
      const [path] = incoming.url.split("?");
      const { request: review, ...envelope } = await json(incoming);
      called.push(path);
      if (path === "/unserved") return response.writeHead(404).end("404 page not found\n");
      response.setHeader("content-type", "application/json");
      response.end(JSON.stringify({ ...envelope, response: { uid: review.uid, allowed: true } }));
    });
    await once(webhookServer.listen(0, "127.0.0.1"), "listening");
    return () => void webhookServer.close().closeAllConnections();
  });
  afterEach(() => server.request("DELETE", WEBHOOKS));

  /** Gives the answer to a create. A webhook beside the tested one shows when the configuration has taken effect. */
  async function createUnder(path: string, { groups, versions, resources }, failurePolicy = "Fail") {
    const webhook = (name, route, rule) => ({
      name: `${name}.example.com`,
      clientConfig: { url: `https://127.0.0.1:${webhookServer.address().port}${route}`, caBundle },
      rules: [{ operations: ["CREATE"], ...rule }],
      admissionReviewVersions: ["v1"],
      sideEffects: "None",
      failurePolicy,
    });
    const witness = `/witness-${++installs}`;
    await server.create(WEBHOOKS, {
      metadata: { name: "cellar" },
      webhooks: [
        webhook("tested", path, { apiGroups: groups, apiVersions: versions, resources }),
        webhook("witness", witness, { apiGroups: ["*"], apiVersions: ["*"], resources: ["barrels"] }),
      ],
    });
    await eventually(async () => {
      await server.request("POST", BARRELS, barrel());
      expect(called).toContain(witness);
    });
    called = [];
    return server.request("POST", BARRELS, barrel());
  }

  test.each([
    ["the plural", {}, true],
    ["wildcards", { groups: ["*"], versions: ["*"], resources: ["*"] }, true],
    ["the singular", { resources: ["barrel"] }, false],
    ["a mistyped group", { groups: ["exmple.com"] }, false],
    ["a version that the CRD lacks", { versions: ["v1beta1"] }, false],
  ])("with %s in its rule is called as wiring/webhook-target says", async (_, changes, isCalled) => {
    const rule = { ...RIGHT_RULE, ...changes };
    expect((await createUnder("/validate", rule)).status).toBe(201);
    expect(called.includes("/validate")).toBe(isCalled);
    expect(matches(rule, BARREL)).toBe(isCalled);
  });

  test("whose path is not served refuses the write", async () => {
    const { status, body } = await createUnder("/unserved", RIGHT_RULE);
    expect(status).toBe(500);
    expect(body.message).toContain('failed calling webhook "tested.example.com"');
  });

  test("whose path is not served is skipped if its failures are ignored", async () => {
    expect((await createUnder("/unserved", RIGHT_RULE, "Ignore")).status).toBe(201);
    expect(called).toContain("/unserved");
  });
});

describe("a finalizer", () => {
  const create = async (finalizers) =>
    `${BARRELS}/${(await server.create(BARRELS, barrel({ finalizers }))).metadata.name}`;
  const setFinalizers = (path, finalizers) => server.request("PATCH", path, { metadata: { finalizers } });

  test("can't be added during deletion, and the rest of that write is refused with it", async () => {
    const path = await create(["example.com/other"]);
    await server.request("DELETE", path);
    const metadata = { finalizers: ["example.com/other", "example.com/ours"], labels: { seen: "yes" } };
    const { status, body } = await server.request("PATCH", path, { metadata });
    expect(status).toBe(422);
    expect(body.message).toContain("no new finalizers can be added if the object is being deleted");
    expect((await server.request("GET", path)).body.metadata).not.toHaveProperty("labels");
  });

  test("keeps a deleted object until it is removed", async () => {
    const path = await create(["example.com/ours"]);
    await server.request("DELETE", path);
    expect((await server.request("GET", path)).body.metadata).toHaveProperty("deletionTimestamp");
    await setFinalizers(path, []);
    expect((await server.request("GET", path)).status).toBe(404);
  });

  test("is not saved by a write of the status, so the object goes at once", async () => {
    const path = await create([]);
    expect((await setFinalizers(`${path}/status`, ["example.com/ours"])).status).toBe(200);
    await server.request("DELETE", path);
    expect((await server.request("GET", path)).status).toBe(404);
  });
});

test("only an owner reference that blocks deletion needs update on the owner's finalizers", async () => {
  const grant = async (name, rule) => {
    await server.create(`${RBAC}/clusterroles`, { metadata: { name }, rules: [rule] });
    await server.create(`${RBAC}/clusterrolebindings`, {
      metadata: { name },
      roleRef: { kind: "ClusterRole", name },
      subjects: [{ kind: "User", name: "operator" }],
    });
  };
  const { name, uid } = (await server.create(BARRELS, barrel())).metadata;
  const createChild = (blockOwnerDeletion) => {
    const ownerReferences = [{ apiVersion: "example.com/v1", kind: "Barrel", name, uid, blockOwnerDeletion }];
    const child = { metadata: { generateName: "child-", ownerReferences } };
    return server.request("POST", "/api/v1/namespaces/default/secrets", child, { user: "operator" });
  };

  await grant("children", { apiGroups: [""], resources: ["secrets"], verbs: ["create"] });
  await eventually(async () => expect((await createChild(false)).status).toBe(201));
  await eventually(async () => expect((await createChild(true)).body.message).toContain("you can't set finalizers on"));
  await grant("owners", { apiGroups: ["example.com"], resources: ["barrels/finalizers"], verbs: ["update"] });
  await eventually(async () => expect((await createChild(true)).status).toBe(201));
}, 120_000);
