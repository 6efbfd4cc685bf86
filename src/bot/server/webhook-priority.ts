import type { Server } from "node:http";
import { setImmediate as nextTurn } from "node:timers/promises";

/** So that a steady stream of connections can't stop the work altogether. */
const MAX_TURNS = 200;

/**
 * Node accepts one connection in each turn of its event loop, and busy workers make the turns long: in a burst,
 * webhooks would wait unaccepted past GitHub's ten seconds. So workers wait while connections are arriving.
 */
export class WebhookPriority {
  #connections = 0;
  #waiters = Promise.resolve();

  watch(server: Server): void {
    server.on("connection", () => this.#connections++);
  }

  /** Lets one waiter go at a time, which keeps the turns short, and only after a turn that brought no connection. */
  wait(): Promise<void> {
    this.#waiters = this.#waiters.then(() => this.#untilNoConnection());
    return this.#waiters;
  }

  async #untilNoConnection(): Promise<void> {
    await nextTurn();
    for (let turns = 0, before = -1; before !== this.#connections && turns < MAX_TURNS; turns++) {
      before = this.#connections;
      await nextTurn();
    }
  }
}
