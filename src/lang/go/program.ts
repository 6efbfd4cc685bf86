// The per-scan view of Go code, through which one file's names reach another's.
import {
  answerTo,
  folderOf,
  groupBy,
  isTestDouble,
  Memo,
  once,
  perScan,
  remember,
  type Scan,
  type SourceFile,
} from "../../model/index.js";
import type { GoFile } from "./file.js";
import type { GoFunction } from "./function.js";
import { headersOf, type Header } from "./headers.js";
import { Modules } from "./modules.js";
import type { Namespace } from "./names.js";
import { GoPackage } from "./package.js";
import { isGenerated, isGoSource } from "./paths.js";

/** The Go code of a scan. */
export const loadGo = perScan((scan) => new GoProgram(scan));

interface Search {
  readonly markers: readonly (string | RegExp)[];
  readonly generated: boolean;
}

export class GoProgram {
  readonly #modules = once(() => new Modules(this.scan));
  readonly #packages = new Memo((folder: string) => new GoPackage(this, folder));
  readonly #files = new Memo((path: string) => {
    const source = this.scan.tree.files.get(path);
    return source && this.file(source);
  });
  readonly #sources = once(() =>
    [...this.scan.tree.files.values()].filter((source) => isGoSource(source.path) && !source.problem),
  );
  readonly #methods = once(() => {
    const files = this.#sources().filter((source) => !isTestDouble(source.path) && !isGenerated(source));
    const methods = files
      .flatMap((source) => headersOf(this.file(source)))
      .filter(({ receiver }) => receiver !== undefined);
    return groupBy(methods, ({ name }) => name);
  });
  /** By package, or by import path for one from outside. */
  readonly namespaces = new Map<GoPackage | string, Namespace>();
  readonly #searches = new Map<string, readonly string[]>();

  constructor(readonly scan: Scan) {}

  get modules(): Modules {
    return this.#modules();
  }

  package(folder: string): GoPackage {
    return this.#packages.get(folder);
  }

  file(source: SourceFile): GoFile {
    return this.package(folderOf(source.path)).file(source);
  }

  fileAt(path: string): GoFile | undefined {
    return this.#files.get(path);
  }

  /** The files that hold one of the markers, but for tests, generated code and what the config excludes. */
  filesMentioning(markers: readonly (string | RegExp)[]): GoFile[] {
    const sources = this.scan.find(isGoSource, markers);
    return sources.filter((source) => !isGenerated(source)).map((source) => this.file(source));
  }

  /** The functions of those files whose own text holds a marker. None is parsed for this. */
  functionsMentioning(markers: readonly (string | RegExp)[]): GoFunction[] {
    return this.filesMentioning(markers).flatMap((file) => file.functionsMentioning(markers));
  }

  /**
   * Like `filesMentioning`, with what the config excludes. Such code gets no findings, but it still
   * runs, so a search for what other code depends on must see it.
   */
  allFilesMentioning(markers: readonly (string | RegExp)[], { generated = false } = {}): GoFile[] {
    const key = `${generated} ${markers.join("\0")}`;
    const paths = remember(this.#searches, key, () => answerTo(GoProgram.#search, this.scan, { markers, generated }));
    return paths.flatMap((path) => this.fileAt(path) ?? []);
  }

  static #search(this: void, scan: Scan, { markers, generated }: Search): string[] {
    const sources = loadGo(scan).#sources();
    const found = sources.filter((source) => markers.some((marker) => source.mentions(marker)));
    return found.filter((source) => generated || !isGenerated(source)).map(({ path }) => path);
  }

  /** In all packages, but for generated code and test doubles. Every header of the tree is an input of whoever asks. */
  methodHeadersNamed(name: string): readonly Header[] {
    return this.#methods().get(name) ?? [];
  }

  /** The files of those methods, of which only this list is an input. */
  filesWithMethod(name: string): GoFile[] {
    return answerTo(pathsWithMethod, this.scan, name).flatMap((path) => this.fileAt(path) ?? []);
  }

  allFunctionsMentioning(markers: readonly (string | RegExp)[], options?: { generated: boolean }): GoFunction[] {
    return this.allFilesMentioning(markers, options).flatMap((file) => file.functionsMentioning(markers));
  }
}

function pathsWithMethod(scan: Scan, name: string): string[] {
  const headers = loadGo(scan).methodHeadersNamed(name);
  return [...new Set(headers.map(({ file }) => file.path))];
}
