import { execFileSync, spawn, spawnSync } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { cpSync, existsSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { packageFile } from "../../src/model/index.js";
import { loadCases } from "../support/cases.js";
import { commit, folderWith, git, repositoryWith } from "../support/folders.js";

const SLOW = { timeout: 600_000 };
const ROOT = packageFile(".");

// npm passes its own settings down to scripts, and those would point the installs back at this checkout.
const userEnv = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_/.test(name)));
const withoutCompiler = { ...userEnv, CC: "false", CXX: "false", MAKE: "false" };
const npm = (cwd, ...args) => execFileSync("npm", args, { cwd, env: withoutCompiler, encoding: "utf8", stdio: "pipe" });

/** The source as it is now, committed to a repository of its own. */
function sourceRepository() {
  const folder = repositoryWith();
  for (const path of git(ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")) {
    if (path && existsSync(join(ROOT, path))) cpSync(join(ROOT, path), join(folder, path));
  }
  commit(folder);
  return folder;
}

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
  // One case for each parser that is loaded late.
  for (const extension of [".go", ".ts", ".sh", ".yaml"]) {
    const example = loadCases().find(
      ({ base, wants }) => !base && wants.some(({ text }) => text.includes(`${extension} error`)),
    );
    const run = spawnSync(bin, ["check", "--format", "json"], { cwd: folderWith(example.head), encoding: "utf8" });
    expect(run, example.name).toMatchObject({ status: 1, stderr: "" });
    expect(JSON.parse(run.stdout).findings.some(example.wants[0].isMetBy), example.name).toBe(true);
  }
  expect(execFileSync(bin, ["explain", "pause/missing"], { encoding: "utf8" })).toContain("## Why");
  await expectToServe(bin);
}

test("installed globally from `npm pack`, with no compiler, it checks, explains and serves", SLOW, async () => {
  const source = sourceRepository();
  const prefix = folderWith();
  symlinkSync(join(ROOT, "node_modules"), join(source, "node_modules"));
  const tarball = npm(source, "pack", "--silent").trim();
  npm(prefix, "install", "--global", "--prefix", prefix, "--prefer-offline", join(source, tarball));
  await expectToWork(join(prefix, "bin/ctrlvet"));
});

test("installed into a project from a git URL, with no compiler, it does the same", SLOW, async () => {
  const project = folderWith({ "package.json": "{}" });
  npm(project, "install", "--prefer-offline", `git+file://${sourceRepository()}`);
  await expectToWork(join(project, "node_modules/.bin/ctrlvet"));
});
