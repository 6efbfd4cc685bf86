import { createServer } from "node:http";
import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { WebhookPriority } from "../../src/bot/server/webhook-priority.js";

/** How many of a burst of connections, one in each turn, arrive before a worker goes on. */
async function acceptedFirst(burst: number) {
  const server = createServer().removeAllListeners("connection");
  const webhookPriority = new WebhookPriority();
  webhookPriority.watch(server);
  let isWaiting = true;
  void webhookPriority.wait().then(() => (isWaiting = false));
  let accepted = 0;
  for (; isWaiting && accepted < burst; accepted++) {
    server.emit("connection");
    await nextTurn();
  }
  return accepted;
}

test("a worker waits while connections are arriving", async () => {
  expect(await acceptedFirst(50)).toBe(50);
});

test("but not for ever", async () => {
  expect(await acceptedFirst(10_000)).toBeLessThan(1000);
});
