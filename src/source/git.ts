import { spawnSync } from "node:child_process";
import { decodeNames } from "./file-names.js";
import { SourceError } from "./source-error.js";

interface GitRun {
  readonly output: Buffer;
  /** What git said, if it failed. */
  readonly failure?: string;
}

export function tryGit(folder: string, args: readonly string[], input?: string): GitRun {
  // A hook is run with the first three set relative to the top, which would mislead git in any other folder.
  const env = {
    ...process.env,
    GIT_DIR: undefined,
    GIT_WORK_TREE: undefined,
    GIT_INDEX_FILE: undefined,
    LANGUAGE: "en",
  };
  const run = spawnSync("git", ["--no-optional-locks", "-c", "core.fsmonitor=false", ...args], {
    cwd: folder,
    env,
    input,
    maxBuffer: Infinity,
  });
  if (run.error) return { output: Buffer.alloc(0), failure: `git could not be started (${run.error.message})` };
  if (run.status === 0) return { output: run.stdout };
  return {
    output: run.stdout,
    failure: run.stderr
      .toString()
      .trim()
      .replace(/^fatal: /, ""),
  };
}

export function git(folder: string, args: readonly string[], input?: string): Buffer {
  const { output, failure } = tryGit(folder, args, input);
  if (failure !== undefined) throw new SourceError(`git ${args[0]} failed in ${folder}: ${failure}`);
  return output;
}

/** One line of output, or undefined if git says no. */
export function gitAnswer(folder: string, args: readonly string[]): string | undefined {
  const { output, failure } = tryGit(folder, args);
  return failure === undefined ? output.toString().trim() : undefined;
}

/** The records of a command that was given `-z`. */
export function gitRecords(folder: string, args: readonly string[]): string[] {
  return decodeNames(git(folder, args)).split("\0").slice(0, -1);
}
