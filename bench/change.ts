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
    /** The check of a clone in which the file has gained a line below this one. */
    function withLine(name: string, below: number, text: string): string[] {
      git(scratch, "clone", "--quiet", "--shared", folder, name);
      const file = join(scratch, name, largest.path);
      writeFileSync(file, readFileSync(file, "utf8").split("\n").toSpliced(below, 0, text).join("\n"));
      return checkOf(join(scratch, name), "--base", "HEAD");
    }
    const commands = {
      "one tree": checkOf(folder),
      "a line in Reconcile": withLine("inside", largest.line, "\t_ = ctx"),
      "a line at the top": withLine("top", 0, "// This moves the setup too."),
    };
    printCosts(`A change to ${largest.path}`, measureTogether(commands));
  });
}
