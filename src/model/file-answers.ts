import { isDeepStrictEqual } from "node:util";
import type { Input } from "./inputs.js";
import type { Reading } from "./reading.js";
import type { Scan } from "./scan.js";
import type { SourceFile } from "./source-file.js";

/** A question about one file, and its answer. */
export class FileAnswer<Detail> implements Input {
  readonly path: string;
  /** It stands for the very same file, of which there is no need to ask again. */
  readonly reading: Reading;

  constructor(
    file: SourceFile,
    readonly ask: (file: SourceFile, detail: Detail) => unknown,
    readonly detail: Detail,
    readonly answer: unknown,
  ) {
    this.path = file.path;
    this.reading = file.reading;
  }

  holdsIn({ tree }: Scan): boolean {
    const file = tree.files.get(this.path);
    return !!file && (file.reading === this.reading || isDeepStrictEqual(this.ask(file, this.detail), this.answer));
  }
}

export class LineAnswer<Detail> extends FileAnswer<Detail> {
  override holdsIn(scan: Scan, mayMove = false): boolean {
    return mayMove || super.holdsIn(scan);
  }
}
