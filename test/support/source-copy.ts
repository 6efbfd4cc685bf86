import { cpSync, existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { packageFile } from "../../src/model/index.js";
import { commit, git, repositoryWith } from "./folders.js";

const ROOT = packageFile(".");

// npm passes its own settings down to scripts, and those would point an install back at this checkout.
const userEnv = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_/.test(name)));

/** The environment of a user who has no compiler. */
export const INSTALL_ENV = { ...userEnv, CC: "false", CXX: "false", MAKE: "false" };

/** The source as it is now, committed to a repository of its own. */
export function sourceRepository({ withDependencies = false } = {}) {
  const folder = repositoryWith();
  for (const path of git(ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")) {
    if (path && existsSync(join(ROOT, path))) cpSync(join(ROOT, path), join(folder, path));
  }
  commit(folder);
  if (withDependencies) symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"));
  return folder;
}
