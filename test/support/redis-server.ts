import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { freePort } from "./free-port.js";

/** A real, empty server on loopback, which lasts for one test. It keeps its data across `stop` and `start`. */
export async function startRedis() {
  const program = ["valkey-server", "redis-server"].find((name) => !spawnSync(name, ["--version"]).error);
  if (!program) throw new Error("These tests need valkey-server or redis-server on PATH");
  const port = await freePort();
  const folder = mkdtempSync(join(tmpdir(), "ctrlvet-redis-"));
  let server;

  async function start() {
    server = spawn(program, ["--bind", "127.0.0.1", "--port", `${port}`, "--dir", folder, "--appendonly", "yes"]);
    await new Promise((resolve, reject) => {
      server.stdout.on("data", (text) => /ready to accept/i.test(text) && resolve(undefined));
      server.on("exit", (status) => reject(new Error(`${program} ended with status ${status}`)));
    });
  }
  async function stop() {
    if (server.kill()) await once(server, "exit");
  }

  onTestFinished(async () => {
    await stop();
    rmSync(folder, { recursive: true });
  });
  await start();
  return { url: `redis://127.0.0.1:${port}`, start, stop };
}
