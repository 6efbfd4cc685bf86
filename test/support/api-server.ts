import { spawn, spawnSync } from "node:child_process";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "undici";
import { expect } from "vitest";
import { eventually } from "./eventually.js";
import { freePort } from "./free-port.js";

/**
 * A real, empty kube-apiserver and its etcd, on loopback. It takes some seconds to start, so share one in a
 * file: `beforeAll(async () => (server = await startApiServer()).stop)`.
 */
export async function startApiServer(moreFlags: string[] = []) {
  for (const program of ["etcd", "kube-apiserver", "kube-controller-manager"]) {
    if (spawnSync(program, ["--version"]).error) throw new Error(`These tests need ${program} on PATH`);
  }
  const folder = mkdtempSync(join(tmpdir(), "ctrlvet-apiserver-"));
  const token = randomUUID();
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  writeFileSync(join(folder, "tokens.csv"), `${token},admin,1,system:masters\n`);
  writeFileSync(join(folder, "sa.key"), privateKey.export({ type: "pkcs1", format: "pem" }));

  const etcdUrl = `http://127.0.0.1:${await freePort()}`;
  const peerUrl = `http://127.0.0.1:${await freePort()}`;
  const port = await freePort();
  const url = `https://127.0.0.1:${port}`;
  const processes = [
    run(folder, "etcd", [
      "--data-dir=etcd",
      `--listen-client-urls=${etcdUrl}`,
      `--advertise-client-urls=${etcdUrl}`,
      `--listen-peer-urls=${peerUrl}`,
      `--initial-advertise-peer-urls=${peerUrl}`,
      `--initial-cluster=default=${peerUrl}`,
    ]),
    run(folder, "kube-apiserver", [
      `--etcd-servers=${etcdUrl}`,
      "--bind-address=127.0.0.1",
      "--advertise-address=127.0.0.1",
      `--secure-port=${port}`,
      "--cert-dir=certs",
      "--endpoint-reconciler-type=none",
      "--authorization-mode=RBAC",
      "--token-auth-file=tokens.csv",
      "--service-account-key-file=sa.key",
      "--service-account-signing-key-file=sa.key",
      "--service-account-issuer=https://127.0.0.1",
      "--service-cluster-ip-range=10.0.0.0/24",
      ...moreFlags,
    ]),
  ];
  let client;

  /** Sends JSON as the administrator, or as the `user` that it impersonates. */
  async function request(method: string, path: string, body?: object, { user = "" } = {}) {
    const headers = {
      authorization: `Bearer ${token}`,
      "content-type": method === "PATCH" ? "application/merge-patch+json" : "application/json",
      ...(user && { "impersonate-user": user }),
    };
    const response = await client.request({ method, path, headers, body: body && JSON.stringify(body) });
    const isJson = response.headers["content-type"]?.includes("json");
    return { status: response.statusCode, body: await (isJson ? response.body.json() : response.body.text()) };
  }

  /** Gives the object as it was stored, and fails if it is refused. */
  async function create(path: string, object: object) {
    const { status, body } = await request("POST", path, object);
    expect(status, body.message).toBe(201);
    return body;
  }

  /** Runs some of Kubernetes' own controllers, such as `clusterrole-aggregation-controller`. */
  function runControllers(names: string[]) {
    const kubeconfig = {
      clusters: [{ name: "test", cluster: { server: url, "certificate-authority": "certs/apiserver.crt" } }],
      users: [{ name: "test", user: { token } }],
      contexts: [{ name: "test", context: { cluster: "test", user: "test" } }],
      "current-context": "test",
    };
    writeFileSync(join(folder, "kubeconfig"), JSON.stringify(kubeconfig));
    const flags = [
      "--kubeconfig=kubeconfig",
      "--secure-port=0",
      "--leader-elect=false",
      `--controllers=${names.join()}`,
    ];
    processes.push(run(folder, "kube-controller-manager", flags));
  }

  async function stop() {
    await client?.destroy();
    await Promise.all(processes.map((each) => each.stop()));
    rmSync(folder, { recursive: true });
  }

  try {
    await eventually(async () => {
      // The server makes its own certificate, and the file is whole only once it listens.
      await client?.destroy();
      const ca = readFileSync(join(folder, "certs/apiserver.crt"));
      client = new Client(url, { connect: { ca } });
      expect(await request("GET", "/readyz")).toMatchObject({ status: 200 });
    });
  } catch (cause) {
    await stop();
    throw new Error(`The API server did not start:\n${processes.map((each) => each.log()).join("\n")}`, { cause });
  }
  return { request, create, runControllers, stop };
}

function run(cwd: string, program: string, args: string[]) {
  const child = spawn(program, args, { cwd, env: { PATH: process.env.PATH }, stdio: ["ignore", "ignore", "pipe"] });
  let log = "";
  child.stderr.on("data", (text) => (log = (log + text).slice(-2000)));
  return {
    log: () => log,
    // Its data is thrown away, so there is no need to wait for a graceful end.
    stop: () => child.kill("SIGKILL") && once(child, "exit"),
  };
}
