// A thread of the analysis process, which keeps watch while the main thread is busy. V8's heap limit
// would miss buffers, and a server that was killed can't enforce its deadline.
import { workerData } from "node:worker_threads";

const capBytes = Number(workerData);
const server = process.ppid;

function watch(): void {
  if (process.memoryUsage.rss() > capBytes || process.ppid !== server) process.kill(process.pid, "SIGKILL");
}

watch();
setInterval(watch, 100);
