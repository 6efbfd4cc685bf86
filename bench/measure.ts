import { spawnSync } from "node:child_process";

export interface Cost {
  readonly cpuMs: number;
  readonly wallMs: number;
  /** Known only for ctrlvet. */
  readonly peakMb: number;
}

const RUNS = 5;

/** Given to Node as `--import`, since it can't ask for a child's peak memory. */
export const REPORT_PEAK = `data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))`;

/** The median cost of each command. They take turns, so that a busy spell slows all alike. */
export function measureTogether(commands: Record<string, string[]>, runs = RUNS): Record<string, Cost> {
  const rounds = Array.from({ length: runs }, () => Object.values(commands).map(measure));
  const costs = Object.keys(commands).map((name, index) => {
    const of = (figure: keyof Cost) => median(rounds.map((round) => round[index][figure]));
    return [name, { cpuMs: of("cpuMs"), wallMs: of("wallMs"), peakMb: of("peakMb") }];
  });
  return Object.fromEntries(costs);
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export function printRow(name: string, ...cells: string[]): void {
  console.log(`  ${name.padEnd(24)}${cells.map((cell) => cell.padStart(12)).join("")}`);
}

export const ms = (value: number) => `${Math.round(value)} ms`;

export function measure(command: string[]): Cost {
  const timed = 'TIMEFORMAT="time %R %U %S"; time "$@" >/dev/null';
  const env = { PATH: process.env.PATH, LC_ALL: "C" };
  const { status, stderr } = spawnSync("bash", ["-c", timed, "bash", ...command], { env, encoding: "utf8" });
  // Both programs exit 1 on a finding.
  if (status !== 0 && status !== 1) throw new Error(`${command[0]} could not run: ${stderr}`);
  const [wall, user, system] = (/^time (.*)/m.exec(stderr)?.[1] ?? "").split(" ").map(Number);
  const peakKb = Number(/^peak (\d+)/m.exec(stderr)?.[1]);
  return { cpuMs: (user + system) * 1000, wallMs: wall * 1000, peakMb: peakKb / 1024 };
}
