import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { packageFile } from "../src/model/index.js";
import { checkOf, inScratchFolder, printCosts } from "./check.js";
import { measureTogether } from "./measure.js";

const ONLY_THREE = "rules: { rbac/*: off, wiring/*: off, finalizer/*: off }\n";

/** A whole check in a new process, beside ast-grep with the nearest rules that it can express. */
export function cold(folder: string): void {
  const rules = packageFile("bench/ast-grep/sgconfig.yml");
  const peer = ["ast-grep", "scan", "--config", rules, "--json=stream", "--globs", "!vendor", folder];
  const hasPeer = spawnSync("ast-grep", ["--version"]).status === 0;
  inScratchFolder((scratch) => {
    const config = join(scratch, "three.yml");
    writeFileSync(config, ONLY_THREE);
    const commands = {
      ...(hasPeer && { "ast-grep": peer }),
      "every rule": checkOf(folder),
      "pause, certs and prune": checkOf(folder, "--config", config),
    };
    printCosts("Cold", measureTogether(commands));
  });
  if (!hasPeer) console.log("  No comparison: ast-grep (npm: @ast-grep/cli) is not on PATH.");
}
