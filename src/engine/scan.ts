import {
  noteInput,
  remember,
  wantsInputs,
  type Input,
  type Scan,
  type Settings,
  type Skipped,
  type SourceFile,
  type Tree,
} from "../model/index.js";
import type { TaskResults } from "./task-results.js";

/** The `Scan` that front ends get. It keeps what they skipped, leaving out excluded files. */
export class RecordingScan implements Scan {
  #skipped = new Map<string, Skipped>();
  #pastLimit = new Map<string, Skipped>();
  /** Front ends ask about the same paths again and again. */
  readonly #wanted = new WeakMap<object, readonly SourceFile[]>();

  /** @param results Without them every task is run, and nothing is kept for another tree. */
  constructor(
    readonly tree: Tree,
    readonly settings: Settings,
    readonly isExcluded: (path: string) => boolean,
    readonly results?: TaskResults,
  ) {}

  /** A scan of the same tree under other settings. What it skips is listed here too. */
  under(settings: Settings): RecordingScan {
    const scan = new RecordingScan(this.tree, settings, this.isExcluded, this.results);
    scan.#skipped = this.#skipped;
    scan.#pastLimit = this.#pastLimit;
    return scan;
  }

  reuse<T>(key: readonly unknown[], task: () => T): T {
    return this.results ? this.results.resultOf(this, JSON.stringify([key, this.settings.pause]), task) : task();
  }

  get skipped(): Skipped[] {
    return [...this.#skipped.values()];
  }

  /** One entry for each file. */
  get pastLimit(): Skipped[] {
    return [...this.#pastLimit.values()];
  }

  find(wanted: (path: string) => boolean, markers: readonly (string | RegExp)[]): SourceFile[] {
    const found = [];
    for (const file of this.#filesAt(wanted)) {
      const { path, problem } = file;
      const isMarked = markers.some((marker) => file.mentions(marker));
      if (!problem) {
        if (isMarked) found.push(file);
      } else if (isMarked) {
        this.read(path);
      } else if (file.bytes.length === 0 || SOURCE_NAME.test(path)) {
        // Without bytes there is no prefilter, so the file can't be ruled out.
        this.skip(path, problem.reason);
      }
    }
    return found;
  }

  #filesAt(wanted: (path: string) => boolean): readonly SourceFile[] {
    return remember(this.#wanted, wanted, () =>
      [...this.tree.files.values()].filter(({ path }) => wanted(path) && !this.isExcluded(path)),
    );
  }

  read(path: string): SourceFile | undefined {
    const file = this.tree.files.get(path);
    if (!file?.problem) return file;
    if (file.problem.pastLimit) this.skipPastLimit(path, file.problem.reason);
    else this.skip(path, file.problem.reason);
    return undefined;
  }

  skip(path: string, reason: string): void {
    if (wantsInputs()) noteInput(new Skip("skip", path, reason));
    if (!this.isExcluded(path)) this.#skipped.set(`${path}\0${reason}`, { path, reason });
  }

  skipPastLimit(path: string, reason: string): void {
    this.skip(path, reason);
    if (wantsInputs()) noteInput(new Skip("skipPastLimit", path, reason));
    if (!this.isExcluded(path) && !this.#pastLimit.has(path)) this.#pastLimit.set(path, { path, reason });
  }
}

/** A task that is not run again must still list what it could not read. It does so when its inputs are checked. */
class Skip implements Input {
  constructor(
    readonly method: "skip" | "skipPastLimit",
    readonly path: string,
    readonly reason: string,
  ) {}

  holdsIn(scan: Scan): boolean {
    scan[this.method](this.path, this.reason);
    return true;
  }
}

/** A binary or huge file with such a name is worth a mention even when it holds no marker. It never gates. */
const SOURCE_NAME = /\.(go|ya?ml|sh|[cm]?ts)$/;
