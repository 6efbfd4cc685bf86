import { isDeepStrictEqual } from "node:util";
import { noteInput, wantsInputsOfFile, wantsLayoutOf, type Input } from "./inputs.js";
import type { Scan } from "./scan.js";
import type { SourceFile } from "./source-file.js";

/** A tree's files by path. Whether one exists is an input of whoever asks, and going through them all makes each one. */
export class TreeFiles implements Iterable<[string, SourceFile]> {
  readonly #files: ReadonlyMap<string, SourceFile>;
  #allPaths?: AllPaths;

  constructor(entries: Iterable<readonly [string, SourceFile]>) {
    this.#files = new Map(entries);
  }

  get(path: string): SourceFile | undefined {
    const file = this.#files.get(path);
    if (wantsInputsOfFile(path)) noteInput(new Existence(path, file !== undefined));
    return file;
  }

  has(path: string): boolean {
    return this.get(path) !== undefined;
  }

  keys(): MapIterator<string> {
    return this.#all.keys();
  }

  values(): MapIterator<SourceFile> {
    return this.#all.values();
  }

  [Symbol.iterator](): MapIterator<[string, SourceFile]> {
    return this.#all.entries();
  }

  get #all(): ReadonlyMap<string, SourceFile> {
    if (wantsLayoutOf("")) noteInput((this.#allPaths ??= new AllPaths([...this.#files.keys()])));
    return this.#files;
  }
}

class Existence implements Input {
  constructor(
    readonly path: string,
    readonly exists: boolean,
  ) {}

  holdsIn({ tree }: Scan): boolean {
    return tree.files.has(this.path) === this.exists;
  }
}

class AllPaths implements Input {
  constructor(readonly paths: readonly string[]) {}

  holdsIn({ tree }: Scan): boolean {
    return isDeepStrictEqual([...tree.files.keys()], this.paths);
  }
}
