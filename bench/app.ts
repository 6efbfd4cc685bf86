// npm run bench:app    docs/speed.md describes the method.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpus, tmpdir } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { packageFile } from "../src/model/index.js";
import { CLEAN, prune, SCRIPT, script } from "../test/bot/fixtures.js";
import type { FakeGitHub } from "../test/fake-github/github.js";
import { deliverWebhooks, serveOnLoopback } from "../test/fake-github/loopback.js";
import { printRow } from "./measure.js";

const OPEN_PULLS = [20, 1000];
const SINGLE_REVIEWS = 10;
const SAMPLE_INTERVAL_MS = 250;
/** Within GitHub's limits the larger burst would take hours, so the fake and the App both have them off. */
const UNPACED = { CTRLVET_WRITES_PER_MINUTE: "100000", CTRLVET_WRITES_PER_HOUR: "100000" };

console.log(`The App, on ${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}`);
const results = [];
for (const count of OPEN_PULLS) results.push(await measure(count));
printRow("open pull requests", ...OPEN_PULLS.map(String));
for (const figure of Object.keys(results[0])) printRow(figure, ...results.map((result) => result[figure]));

/** Opens faulty pull requests all at once in one repository, and then pushes to some, one at a time. */
async function measure(count: number) {
  const { github, close } = await serveOnLoopback();
  github.limitsWrites = false;
  const app = await startApp(github);
  try {
    const repo = github.createRepo();
    const faultOf = (index: number) => ({ [SCRIPT]: script(prune(`app-${String(index).padStart(4, "0")}`)) });
    const pulls = Array.from({ length: count }, (_, index) => repo.open(faultOf(index)));
    const burst = await costOf(github, app.settle);
    const pushes = await costOf(github, async () => {
      for (const pull of pulls.slice(-SINGLE_REVIEWS)) {
        pull.push(CLEAN);
        await app.settle();
      }
    });
    if (!pulls.every((pull) => pull.check()?.conclusion === "failure" && pull.reviewComments.length === 1))
      throw new Error("A pull request did not get its verdict and its one comment");
    return {
      "burst: calls a review": (burst.calls / count).toFixed(1),
      "burst: bytes a review": (burst.bytes / count).toFixed(0),
      "burst: seconds": burst.seconds.toFixed(0),
      "push: calls a review": (pushes.calls / SINGLE_REVIEWS).toFixed(1),
      "push: bytes a review": (pushes.bytes / SINGLE_REVIEWS).toFixed(0),
      "peak memory, MB": app.peakMb().toFixed(0),
    };
  } finally {
    await app.stop();
    close();
  }
}

async function costOf(github: FakeGitHub, work: () => Promise<void>) {
  github.calls = [];
  github.sentBytes = 0;
  const began = performance.now();
  await work();
  return { calls: github.calls.length, bytes: github.sentBytes, seconds: (performance.now() - began) / 1000 };
}

async function startApp(github: FakeGitHub) {
  const env = { ...github.environment, ...UNPACED, CTRLVET_RESYNC_SECONDS: "86400" };
  const server = spawn(process.execPath, [packageFile("dist/ctrlvet.js"), "serve"], {
    cwd: tmpdir(),
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [firstLine] = await once(server.stdout, "data");
  server.stdout.resume();
  const port = Number(/"port":(\d+)/.exec(String(firstLine))[1]);
  while (!github.calls.includes("GET /app/installations")) await sleep(50);

  let peakMb = 0;
  const sampler = setInterval(() => (peakMb = Math.max(peakMb, residentMb(server.pid))), SAMPLE_INTERVAL_MS);
  async function isIdle() {
    const metrics = await (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
    return metrics.match(/^ctrlvet_queue_depth.* 0$/gm)?.length === 2 && github.outbox.length === 0;
  }
  return {
    peakMb: () => peakMb,
    settle: async () => {
      do {
        await deliverWebhooks(github, port);
        await sleep(SAMPLE_INTERVAL_MS);
      } while (!(await isIdle()));
    },
    stop: async () => {
      clearInterval(sampler);
      if (server.kill()) await once(server, "exit");
    },
  };
}

/** Of a process and its children. */
function residentMb(pid: number): number {
  const rows = execFileSync("ps", ["-A", "-o", "pid=,ppid=,rss="], { encoding: "utf8" }).trim().split("\n");
  const processes = rows.map((row) => row.trim().split(/\s+/).map(Number));
  const own = processes.filter(([id, parent]) => id === pid || parent === pid);
  return own.reduce((sum, [, , kilobytes]) => sum + kilobytes, 0) / 1024;
}
