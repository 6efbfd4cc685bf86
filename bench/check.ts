import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packageFile, type Report } from "../src/model/index.js";
import { ms, printRow, REPORT_PEAK, type Cost } from "./measure.js";

/** The command of a whole check in a new process. */
export function checkOf(folder: string, ...flags: string[]): string[] {
  const program = [process.execPath, "--import", REPORT_PEAK, packageFile("dist/ctrlvet.js")];
  return [...program, "check", folder, "--format", "json", ...flags];
}

export function reconcilersIn(folder: string): Report["checked"] {
  const [node, ...args] = checkOf(folder);
  const report: Report = JSON.parse(spawnSync(node, args, { encoding: "utf8", maxBuffer: Infinity }).stdout);
  return report.checked.filter(({ kind }) => kind === "reconciler");
}

export function inScratchFolder(work: (scratch: string) => void): void {
  const scratch = mkdtempSync(join(tmpdir(), "ctrlvet-bench-"));
  try {
    work(scratch);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** A table of costs, each also as a share of the first one's CPU time. */
export function printCosts(title: string, costs: Record<string, Cost>): void {
  const [first] = Object.values(costs);
  console.log(`\n${title}`);
  printRow("", "CPU", "ratio", "wall", "peak");
  for (const [name, { cpuMs, wallMs, peakMb }] of Object.entries(costs)) {
    const peak = Number.isNaN(peakMb) ? "" : `${Math.round(peakMb)} MB`;
    printRow(name, ms(cpuMs), (cpuMs / first.cpuMs).toFixed(2), ms(wallMs), peak);
  }
}
