import { retryDelayMs } from "../../github/index.js";

interface ResyncOptions {
  readonly resync: () => Promise<void>;
  /** Whether this replica does the resync of the present period. */
  readonly claim: () => Promise<boolean>;
  readonly intervalMs: number;
  readonly onError: (error: unknown) => void;
}

/** Resyncs on demand and then in every period, since GitHub never delivers a missed webhook again. */
export class ResyncLoop {
  #timer?: NodeJS.Timeout;
  #isRequested = false;
  #isStopped = false;
  #failures = 0;
  /** Rounds follow one another. */
  #rounds = Promise.resolve();

  constructor(readonly options: ResyncOptions) {}

  /** Resyncs now, whichever replica's turn it is. */
  demand(): void {
    this.#isRequested = true;
    this.#schedule(0);
  }

  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#timer);
  }

  #schedule(delayMs: number): void {
    clearTimeout(this.#timer);
    if (this.#isStopped) return;
    this.#timer = setTimeout(() => void (this.#rounds = this.#rounds.then(() => this.#round())), delayMs);
  }

  async #round(): Promise<void> {
    const { resync, claim, intervalMs, onError } = this.options;
    if (this.#isStopped) return;
    const isRequested = this.#isRequested;
    this.#isRequested = false;
    try {
      if (isRequested || (await claim())) await resync();
      this.#failures = 0;
      this.#schedule(this.#isRequested ? 0 : intervalMs);
    } catch (error) {
      onError(error);
      this.#isRequested = true;
      this.#schedule(Math.min(retryDelayMs(++this.#failures) ?? intervalMs, intervalMs));
    }
  }
}
