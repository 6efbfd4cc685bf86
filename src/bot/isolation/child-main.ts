// The program that the App's analysis processes run.
import { review } from "../../engine/index.js";
import { tuneForAnalysis } from "../../engine/v8-flags.js";
import { answerParent, memoryCapBytes } from "./answer-parent.js";
import { type Checkout, FileCache } from "./file-cache.js";
import type { FromChild, Task, ToChild } from "./protocol.js";

// What is parsed from a file weighs several times its bytes.
const cache = new FileCache(Math.floor(memoryCapBytes / 16));

let current: { task: Task; checkout: Checkout; blobs: Map<string, Uint8Array> } | undefined;

async function receive(message: ToChild): Promise<FromChild | undefined> {
  if (message.type === "task") {
    const checkout = cache.checkout(message.task);
    current = { task: message.task, checkout, blobs: new Map() };
    return { type: "missing", shas: checkout.missing };
  }
  if (!current) throw new Error(`"${message.type}" came before any task`);
  const { task, checkout, blobs } = current;
  if (message.type === "blobs") {
    // Each is a view of the whole message, which one cached file would otherwise keep alive.
    for (const [sha, bytes] of message.blobs) blobs.set(sha, new Uint8Array(bytes));
    return;
  }
  current = undefined;
  const report = await review({ ...checkout.trees(blobs), renames: task.renames, config: task.config });
  return { type: "report", report, residentBytes: process.memoryUsage.rss() };
}

tuneForAnalysis();
answerParent(receive);
