import { readdirSync, readFileSync } from "node:fs";
import { Pool } from "../src/bot/isolation/pool.js";
import { Store } from "../src/github/store.js";
import { DEFAULT_CONFIG } from "../src/model/index.js";
import { checkOf } from "./check.js";
import { apiOfCheckout, git } from "./checkout-api.js";
import { measure, median, ms, printRow } from "./measure.js";

const COMMITS = 40;
/** A cold check is timed after this many commits, so that a busy spell slows both alike. */
const COMMITS_PER_COLD_CHECK = 8;
/** One process, with the server's default limits. */
const LIMITS = { processes: 1, deadlineMs: 120_000, memoryMb: 1024 };

/** Replays recent commits, each as a change to the one before, through the App's blob store and process pool. */
export async function warm(folder: string): Promise<void> {
  const log = git(folder, "rev-list", "--first-parent", "--reverse", `--max-count=${COMMITS + 2}`, "HEAD");
  const commits = log.toString().trim().split("\n");
  console.log("\nWarm");
  if (commits.length < 3) return console.log("  Not measured: the checkout has fewer than three commits.");
  if (process.platform !== "linux")
    return console.log("  Not measured: a running process's CPU time is read on Linux.");

  const downloads: string[] = [];
  const store = new Store();
  const repository = apiOfCheckout(folder, (sha) => downloads.push(sha));
  const pool = new Pool(LIMITS);

  async function replay(index: number) {
    const base = await store.snapshot(repository, commits[index - 1]);
    const head = await store.snapshot(repository, commits[index]);
    downloads.length = 0;
    const blobs = await store.blobs(repository, base, head);
    const before = cpuByThread();
    await pool.analyse({ installationId: 1, base, head, blobs, renames: new Map(), config: DEFAULT_CONFIG });
    const cpuMs = [...cpuByThread()].reduce((sum, [thread, spent]) => sum + spent - (before.get(thread) ?? 0), 0);

    const old = new Set(base.files.map(({ sha }) => sha));
    const archives = downloads.filter((sha) => commits.includes(sha)).length;
    const unchanged = downloads.filter((sha) => old.has(sha)).length;
    return { cpuMs, archives, unchanged, changed: downloads.length - archives - unchanged };
  }

  const runs = [];
  const coldMs = [];
  try {
    for (let index = 1; index < commits.length; index++) {
      runs.push(await replay(index));
      if (index % COMMITS_PER_COLD_CHECK === 1) coldMs.push(measure(checkOf(folder)).cpuMs);
    }
  } finally {
    pool.close();
  }

  const [first, ...warmRuns] = runs;
  const warmMs = warmRuns.map(({ cpuMs }) => cpuMs).toSorted((a, b) => a - b);
  const printCpu = (name: string, cpuMs: number) => printRow(name, ms(cpuMs), (cpuMs / median(coldMs)).toFixed(3));
  printRow("", "CPU", "ratio");
  printCpu("a cold check", median(coldMs));
  printCpu("the App's first change", first.cpuMs);
  printCpu(`the next ${warmMs.length}: median`, median(warmMs));
  printCpu("third quartile", warmMs[Math.floor(warmMs.length * 0.75)]);
  printCpu("worst", Math.max(...warmMs));
  const total = (figure: "changed" | "unchanged" | "archives") => warmRuns.reduce((sum, run) => sum + run[figure], 0);
  console.log(
    `  Downloaded ${total("changed")} changed blobs, ${total("unchanged")} others, ${total("archives")} archives.`,
  );
}

/** The milliseconds that each thread of this process and of its children has run for. */
function cpuByThread(): Map<string, number> {
  const children = readFileSync(`/proc/self/task/${process.pid}/children`, "utf8").split(" ").filter(Boolean);
  const threads = [process.pid, ...children].flatMap((pid) =>
    readdirSync(`/proc/${pid}/task`).map((thread) => `/proc/${pid}/task/${thread}`),
  );
  return new Map(threads.map((thread) => [thread, parseInt(readFileSync(`${thread}/schedstat`, "utf8")) / 1e6]));
}
