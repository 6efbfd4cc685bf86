/** One line on standard error that counts the repositories, if that is a terminal. */
export class Progress {
  readonly #total: number;
  #done = 0;

  constructor(total: number) {
    this.#total = total;
  }

  advance(): void {
    this.#done++;
    this.show();
  }

  show(): void {
    this.#replaceLine(`Audited ${this.#done} of ${this.#total}…`);
  }

  /** Makes room for other output. */
  hide(): void {
    this.#replaceLine("");
  }

  #replaceLine(text: string): void {
    if (process.stderr.isTTY && process.env.TERM !== "dumb") process.stderr.write(`\r\x1b[K${text}`);
  }
}
