// npm run bench:audit -- DIR…    One audit against a `check` of each folder in a row. Their reports must be equal.
import { spawnSync } from "node:child_process";
import { cpus } from "node:os";
import { resolve } from "node:path";
import { isDeepStrictEqual, parseArgs } from "node:util";
import { median, ms, printRow } from "./measure.js";

const { values, positionals } = parseArgs({
  options: { rounds: { type: "string", default: "3" }, policy: { type: "string" } },
  allowPositionals: true,
});
if (positionals.length === 0 || !/^[1-9]\d*$/.test(values.rounds)) {
  console.error("Usage: npm run bench:audit -- [--rounds N] [--policy FILE] DIR...");
  process.exit(2);
}

// npm runs scripts from the package's folder, and says where the user was.
const fromUser = (path: string) => resolve(process.env.INIT_CWD ?? ".", path);
const folders = [...new Set(positionals.map(fromUser))];
const flags = ["--format", "json", ...(values.policy ? ["--policy", fromUser(values.policy)] : [])];

function ctrlvet(...args: string[]) {
  const options = { encoding: "utf8", maxBuffer: Infinity } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, ["dist/ctrlvet.js", ...args, ...flags], options);
  if (status !== 0 && status !== 1) throw new Error(`ctrlvet ${args[0]} could not run: ${stderr}`);
  return JSON.parse(stdout);
}

function timed<Result>(run: () => Result): { result: Result; wallMs: number } {
  const start = performance.now();
  const result = run();
  return { result, wallMs: performance.now() - start };
}

console.log(`${folders.length} folders, on ${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}`);
printRow("", "checks", "audit", "ratio");
const ratios: number[] = [];
let findings = 0;
// They take turns, so that a busy spell slows both alike. The audit goes first, so a cold disk counts against it.
for (let round = 1; round <= Number(values.rounds); round++) {
  const audit = timed(() => ctrlvet("audit", ...folders).repositories);
  const checks = timed(() => folders.map((folder) => ctrlvet("check", folder)));
  const differing = folders.filter((_, index) => !isDeepStrictEqual(audit.result[index].report, checks.result[index]));
  if (differing.length > 0) {
    console.error(`The audit's report differs from that of check for:\n${differing.join("\n")}`);
    process.exit(1);
  }
  findings = checks.result.flatMap((report) => report.findings).length;
  ratios.push(audit.wallMs / checks.wallMs);
  printRow(`Round ${round}`, ms(checks.wallMs), ms(audit.wallMs), ratios[round - 1].toFixed(2));
}
console.log(`The median ratio is ${median(ratios).toFixed(2)}. The reports are equal, with ${findings} findings.`);
