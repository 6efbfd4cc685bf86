import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { packageFile } from "../../src/model/index.js";
import type { Files } from "./trees.js";

/** A folder that lasts until the test ends. */
export function folderWith(files: Files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "ctrlvet-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  write(folder, files);
  return folder;
}

export function write(folder: string, files: Files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** Runs git without the developer's own settings. */
export function git(folder: string, ...args: string[]) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  return execFileSync("git", [...identity, ...args], { cwd: folder, env, encoding: "utf8", stdio: "pipe" }).trim();
}

export function commit(folder: string, files: Files = {}) {
  write(folder, files);
  git(folder, "add", "--all");
  git(folder, "commit", "--allow-empty", "--message", "change");
}

/** A repository with one commit on `main` for each set of files. */
export function repositoryWith(...commits: Files[]) {
  const folder = folderWith();
  git(folder, "init", "--initial-branch", "main");
  for (const files of commits) commit(folder, files);
  return folder;
}

/** Runs the built CLI. */
export function ctrlvet(args: string[], { cwd = undefined as string | undefined, env = {} } = {}) {
  return spawnSync(process.execPath, [packageFile("dist/ctrlvet.js"), ...args], {
    cwd,
    env: { PATH: process.env.PATH, ...env },
    encoding: "utf8",
    maxBuffer: Infinity,
  });
}

/** The JSON report on a folder, with the exit status. */
export function checkJson(folder: string, ...flags: string[]) {
  const { status, stdout, stderr } = ctrlvet(["check", folder, "--format", "json", ...flags]);
  if (status === 2) throw new Error(stderr);
  return { status, ...JSON.parse(stdout) };
}

/** Runs a shell script in which `ctrlvet` is the built CLI. */
export function inShell(cwd: string, script: string) {
  const prelude = `ctrlvet() { "$NODE" "$CLI" "$@"; }`;
  const env = { PATH: process.env.PATH, NODE: process.execPath, CLI: packageFile("dist/ctrlvet.js") };
  return spawnSync("sh", ["-c", `${prelude}\n${script}`], { cwd, env, encoding: "utf8" });
}
