import { execFileSync, spawn, spawnSync } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { caseForEachParser } from "../support/cases.js";
import { folderWith } from "../support/folders.js";
import { INSTALL_ENV, sourceRepository } from "../support/source-copy.js";

const SLOW = { timeout: 600_000 };

const npm = (cwd, ...args) => execFileSync("npm", args, { cwd, env: INSTALL_ENV, encoding: "utf8", stdio: "pipe" });

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

async function expectToServe(bin) {
  const github = createServer((_, response) => response.setHeader("content-type", "application/json").end("[]"));
  const probe = createServer();
  const githubPort = await listen(github);
  const port = await listen(probe);
  await once(probe.close(), "close");
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const server = spawn(bin, ["serve"], {
    cwd: folderWith(),
    stdio: "ignore",
    env: {
      PATH: process.env.PATH,
      APP_ID: "1",
      PRIVATE_KEY: String(privateKey.export({ type: "pkcs1", format: "pem" })),
      WEBHOOK_SECRET: "a secret for this test",
      HOST: "127.0.0.1",
      PORT: String(port),
      GHE_HOST: `127.0.0.1:${githubPort}`,
      GHE_PROTOCOL: "http",
    },
  });
  onTestFinished(() => {
    server.kill("SIGKILL");
    github.close();
  });
  const health = async () => expect((await fetch(`http://127.0.0.1:${port}/healthz`)).status).toBe(200);
  await vi.waitFor(health, { timeout: 60_000, interval: 200 });
}

async function expectToWork(bin) {
  for (const example of caseForEachParser()) {
    const run = spawnSync(bin, ["check", "--format", "json"], { cwd: folderWith(example.head), encoding: "utf8" });
    expect(run, example.name).toMatchObject({ status: 1, stderr: "" });
    expect(JSON.parse(run.stdout).findings.some(example.wants[0].isMetBy), example.name).toBe(true);
  }
  expect(execFileSync(bin, ["explain", "pause/missing"], { encoding: "utf8" })).toContain("## Why");
  await expectToServe(bin);
}

test("installed globally from `npm pack`, with no compiler, it checks, explains and serves", SLOW, async () => {
  const source = sourceRepository({ withDependencies: true });
  const prefix = folderWith();
  const tarball = npm(source, "pack", "--silent").trim();
  npm(prefix, "install", "--global", "--prefix", prefix, "--prefer-offline", join(source, tarball));
  await expectToWork(join(prefix, "bin/ctrlvet"));

  const installed = join(prefix, "lib/node_modules/ctrlvet");
  const links = [...readFileSync(join(installed, "README.md"), "utf8").matchAll(/\]\((?!https?:)([^)#]+)/g)].map(
    ([, path]) => path,
  );
  expect(links).not.toEqual([]);
  expect(
    links.filter((path) => !existsSync(join(installed, path))),
    "README links that the package lacks",
  ).toEqual([]);
});

test("installed into a project from a git URL, with no compiler, it does the same", SLOW, async () => {
  const project = folderWith({ "package.json": "{}" });
  npm(project, "install", "--prefer-offline", `git+file://${sourceRepository()}`);
  await expectToWork(join(project, "node_modules/.bin/ctrlvet"));
});
