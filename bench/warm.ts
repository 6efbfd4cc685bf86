import { Pool } from "../src/bot/isolation/pool.js";
import { Store } from "../src/github/store.js";
import { DEFAULT_CONFIG } from "../src/model/index.js";
import { apiOfCheckout, git } from "./checkout-api.js";
import { median, ms, printRow } from "./measure.js";

const COMMITS = 40;
const COLD_RUNS = 5;
/** One process, with the server's default limits. */
const LIMITS = { processes: 1, deadlineMs: 120_000, memoryMb: 1024 };

/** Replays recent commits, each as a change to the one before, through the App's blob store and process pool. */
export async function warm(folder: string): Promise<void> {
  const log = git(folder, "rev-list", "--first-parent", "--reverse", `--max-count=${COMMITS + 2}`, "HEAD");
  const commits = log.toString().trim().split("\n");
  console.log("\nWarm");
  if (commits.length < 3) return console.log("  Not measured: the checkout has fewer than three commits.");

  const downloads: string[] = [];
  const store = new Store();
  const repository = apiOfCheckout(folder, (sha) => downloads.push(sha));

  async function replay(index: number, pool: Pool) {
    const base = await store.snapshot(repository, commits[index - 1]);
    const head = await store.snapshot(repository, commits[index]);
    downloads.length = 0;
    const blobs = await store.blobs(repository, base, head);
    const began = performance.now();
    await pool.analyse({ installationId: 1, base, head, blobs, renames: new Map(), config: DEFAULT_CONFIG });
    const wallMs = performance.now() - began;

    const old = new Set(base.files.map(({ sha }) => sha));
    const archives = downloads.filter((sha) => commits.includes(sha)).length;
    const unchanged = downloads.filter((sha) => old.has(sha)).length;
    return { wallMs, archives, unchanged, changed: downloads.length - archives - unchanged };
  }

  const coldRuns = [];
  for (let run = 0; run < COLD_RUNS; run++) coldRuns.push(await withPool((pool) => replay(1, pool)));
  const warmRuns = await withPool(async (pool) => {
    const runs = [];
    for (let index = 1; index < commits.length; index++) runs.push(await replay(index, pool));
    return runs.slice(1);
  });

  const [coldMs, warmMs] = [coldRuns, warmRuns].map((runs) => runs.map(({ wallMs }) => wallMs));
  const total = (figure: "changed" | "unchanged" | "archives") => warmRuns.reduce((sum, run) => sum + run[figure], 0);
  printRow("", "median", "worst");
  printRow("new process", ms(median(coldMs)), ms(Math.max(...coldMs)));
  printRow(`warm, ${warmMs.length} commits`, ms(median(warmMs)), ms(Math.max(...warmMs)));
  printRow("ratio", (median(warmMs) / median(coldMs)).toFixed(2));
  console.log(
    `  Downloaded ${total("changed")} changed blobs, ${total("unchanged")} others, ${total("archives")} archives.`,
  );
}

async function withPool<T>(use: (pool: Pool) => Promise<T>): Promise<T> {
  const pool = new Pool(LIMITS);
  return use(pool).finally(() => pool.close());
}
