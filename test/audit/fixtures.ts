import { execFile } from "node:child_process";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { packageFile } from "../../src/model/index.js";
import { serveOnLoopback } from "../fake-github/loopback.js";
import { ctrlvet, folderWith } from "../support/folders.js";

export const MARKUP = '<img src=x onerror="alert(1)"> [here](https://example.com) | @team \u001b[2J ##[error]';

/** The folders of some repositories, each with its name. */
export function foldersWith(repositories: Record<string, Record<string, string>>): string[] {
  const files = Object.entries(repositories).flatMap(([name, own]) =>
    Object.entries(own).map(([path, text]) => [`${name}/${path}`, text]),
  );
  const parent = folderWith(Object.fromEntries(files));
  return Object.keys(repositories).map((name) => join(parent, name));
}

export function fileWith(content: string | Buffer, name = "audit.json"): string {
  return join(folderWith({ [name]: content }), name);
}

export function auditJson(...args: string[]) {
  const { status, stdout, stderr } = ctrlvet(["audit", ...args, "--format", "json"]);
  if (stdout === "") throw new Error(stderr);
  return { status, stdout, stderr, ...JSON.parse(stdout) };
}

/** A fake GitHub with the repository acme/widgets, and ways to run programs against it. */
export async function acmeWith(files: Record<string, string>) {
  const { github, close } = await serveOnLoopback();
  onTestFinished(close);
  const widgets = github.createRepo(files, "acme/widgets");
  const env = {
    PATH: process.env.PATH,
    GITHUB_API_URL: `${github.url}/api/v3`,
    GITHUB_TOKEN: github.tokenFor(widgets),
  };
  // The fake answers from this process, so waiting must not block it.
  const run = (program: string, args: string[], options: { cwd?: string; env?: object } = {}) =>
    new Promise<{ status: number; stdout: string; stderr: string }>((resolve) => {
      const settings = { cwd: options.cwd, env: { ...env, ...options.env }, maxBuffer: Infinity };
      execFile(program, args, settings, (error, stdout, stderr) =>
        resolve({ status: error ? Number(error.code) : 0, stdout, stderr }),
      );
    });
  const cli = (...args: string[]) => run(process.execPath, [packageFile("dist/ctrlvet.js"), ...args]);
  return { github, widgets, run, cli };
}
