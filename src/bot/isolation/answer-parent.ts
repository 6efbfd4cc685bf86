import { Worker } from "node:worker_threads";
import type { Lifecycle, Message } from "./protocol.js";

/** An analysis process's one argument. */
export const memoryCapBytes = Number(process.argv[2]);

/** Makes this process one of a pool. What `answer` gives goes to the parent, and what it throws is a crash. */
export function answerParent<Request extends Message, Answer extends Message>(
  answer: (request: Request) => Promise<Answer | undefined>,
): void {
  const send = (message: Answer | Lifecycle | undefined) => message && process.send?.(message);

  new Worker(new URL("analysis-watchdog.js", import.meta.url), { workerData: memoryCapBytes }).unref();
  // A terminal or a service manager signals the whole group, but the server drains first and then ends us.
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
  process.on("message", (request: Request) => {
    answer(request).then(send, (error: unknown) =>
      send({ type: "error", error: error instanceof Error ? error : new Error(String(error)) }),
    );
  });
  send({ type: "ready" });
}
