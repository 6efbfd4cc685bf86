import { execFileSync } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkOf, inScratchFolder, printCosts, reconcilersIn } from "./check.js";
import { git } from "./checkout-api.js";
import { measureTogether } from "./measure.js";

/** `--base` on a change to the largest file that holds a Go reconciler, against a check of one tree. */
export function change(folder: string): void {
  const sizeOf = (path: string) => statSync(join(folder, path)).size;
  const inGo = reconcilersIn(folder).filter(({ path }) => path.endsWith(".go"));
  const [largest] = inGo.toSorted((a, b) => sizeOf(b.path) - sizeOf(a.path));
  if (!largest) return console.log("\nA change\n  Not measured: the checkout has no Go reconciler.");

  inScratchFolder((scratch) => {
    /** A clone in which the file has gained a line below this one. */
    function cloneWith(name: string, below: number, text: string): string {
      git(scratch, "clone", "--quiet", "--shared", folder, name);
      const file = join(scratch, name, largest.path);
      writeFileSync(file, readFileSync(file, "utf8").split("\n").toSpliced(below, 0, text).join("\n"));
      return join(scratch, name);
    }
    const changeIn = (clone: string) => checkOf(clone, "--base", "HEAD");
    const commands = {
      "one tree": checkOf(folder),
      "a line in Reconcile": changeIn(settled(cloneWith("inside", largest.line, "\t_ = ctx"))),
      "a line at the top": changeIn(settled(cloneWith("top", 0, "// This moves the setup too."))),
      "in a fresh clone": changeIn(cloneWith("fresh", largest.line, "\t_ = ctx")),
    };
    printCosts(`A change to ${largest.path}`, measureTogether(commands));
  });
}

/** git hashes every file that was written in the same second as its index, until a command such as this renews that. */
function settled(clone: string): string {
  execFileSync("sleep", ["1"]);
  git(clone, "status", "--short");
  return clone;
}
