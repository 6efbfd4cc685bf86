import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { largeOperator } from "../test/support/large-operator.js";
import { checkOf, inScratchFolder, printCosts } from "./check.js";
import { measureTogether } from "./measure.js";

const TIMES = 10;
const RECONCILERS = 100;
/** The larger runs are long enough to even out a busy spell. */
const RUNS = 3;

/** One copy of the checkout against many side by side. */
export function copies(folder: string): void {
  inScratchFolder((scratch) => {
    for (let copy = 0; copy < TIMES; copy++) {
      cpSync(folder, join(scratch, `copy${copy}`), { recursive: true, filter: (path) => basename(path) !== ".git" });
    }
    const commands = { "1 copy": checkOf(join(scratch, "copy0")), [`${TIMES} copies`]: checkOf(scratch) };
    printCosts("Copies", measureTogether(commands, RUNS));
  });
}

/** A generated operator, with all its reconcilers in one package and under one manager. */
export function reconcilers(): void {
  inScratchFolder((scratch) => {
    const commands = [RECONCILERS, RECONCILERS * TIMES].map((count) => {
      for (const [path, text] of Object.entries(largeOperator(count))) {
        const file = join(scratch, String(count), path);
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(file, text);
      }
      return [`${count} reconcilers`, checkOf(join(scratch, String(count)))];
    });
    printCosts("Reconcilers", measureTogether(Object.fromEntries(commands), RUNS));
  });
}
