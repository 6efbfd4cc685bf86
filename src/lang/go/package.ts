import {
  answerTo,
  fileNameOf,
  groupBy,
  Memo,
  once,
  remember,
  testRoleOf,
  type Scan,
  type SourceFile,
} from "../../model/index.js";
import { GoFile, type Declaration } from "./file.js";
import { headersOf, specNamesOf, type Header } from "./headers.js";
import type { GoModule } from "./modules.js";
import { isGenerated, isGoSource } from "./paths.js";
import { loadGo, type GoProgram } from "./program.js";

const SEARCHES_BEFORE_INDEX = 128;
const NO_HEADERS: readonly Header[] = [];

export class GoPackage {
  readonly isInTests: boolean;
  readonly #place = once(() => {
    const { modules } = this.program;
    return { importPath: modules.importPathOf(this.folder), module: modules.of(this.folder) };
  });
  readonly #files = new Memo((source: SourceFile) => new GoFile(this, source));
  readonly #declarations = new Memo((name: string) => {
    const path = answerTo(pathDeclaring, this.program.scan, { folder: this.folder, name });
    return path === undefined ? undefined : this.program.fileAt(path)?.lookUp(name);
  });
  readonly #imported = new Memo((importPath: string): GoPackage | undefined => {
    const folder = this.program.modules.folderOfImport(importPath, this.module);
    return folder === undefined ? undefined : this.program.package(folder);
  });
  readonly #shipped = once(() =>
    answerTo(shippedPathsIn, this.program.scan, this.folder).flatMap((path) => this.program.fileAt(path) ?? []),
  );
  readonly #index = once(() => {
    const byName = new Map<string, GoFile[]>();
    for (const file of this.files) {
      for (const name of file.outline.declared.keys()) remember(byName, name, () => []).push(file);
    }
    return byName;
  });
  readonly #headers = once(() => groupBy(this.files.flatMap(headersOf), ({ name }) => name));
  /** The first file that seems to declare each type, variable and constant. */
  readonly #specs = once(() => {
    const byName = new Map<string, GoFile>();
    for (const file of this.files.toReversed()) specNamesOf(file).forEach((name) => byName.set(name, file));
    return byName;
  });
  readonly #marked = new Memo((marker: string) => this.files.filter(({ source }) => source.mentions(marker)));
  #searches = 0;

  constructor(
    readonly program: GoProgram,
    readonly folder: string,
  ) {
    this.isInTests = testRoleOf(`${folder}/`) !== undefined;
  }

  get importPath(): string {
    return this.#place().importPath;
  }

  get module(): GoModule | undefined {
    return this.#place().module;
  }

  file(source: SourceFile): GoFile {
    return this.#files.get(source);
  }

  /** Without tests. Generated files come last. */
  get files(): readonly GoFile[] {
    return this.#shipped();
  }

  filesMentioning(marker: string): readonly GoFile[] {
    return this.#marked.get(marker);
  }

  /** A top-level name, or a method as `Type.Name`. */
  lookUp(name: string): Declaration | undefined {
    return this.#declarations.get(name);
  }

  /** Those of its functions and methods that have a name. */
  headersNamed(name: string): readonly Header[] {
    return this.#headers().get(name) ?? NO_HEADERS;
  }

  fileDeclaring(name: string): GoFile | undefined {
    const declares = (file: GoFile) => file.lookUp(name) !== undefined;
    const dot = name.indexOf(".");
    const receiver = dot === -1 ? undefined : name.slice(0, dot);
    const header = this.headersNamed(name.slice(dot + 1)).find(
      (each) => each.receiver === receiver && declares(each.file),
    );
    if (header || receiver) return header?.file;

    const likely = this.#specs().get(name);
    if (likely && declares(likely)) return likely;
    // Only a file whose bytes hold the name is split, until searching for names has cost more than splitting all.
    if (++this.#searches > SEARCHES_BEFORE_INDEX) return this.#index().get(name)?.find(declares);
    return this.files.find((file) => file.source.mentions(name) && declares(file));
  }

  /** The files that hold a marker and can refer to a name of this package: any if it is exported, or else its own. */
  filesThatMayUse(name: string, markers: readonly string[]): GoFile[] {
    if (isExported(name)) return this.program.allFilesMentioning(markers);
    const isMarked = ({ source }: GoFile) => markers.some((marker) => source.mentions(marker));
    return this.files.filter((file) => isMarked(file) && isGoSource(file.path) && !isGenerated(file.source));
  }

  /** The package behind an import path, if the repository holds it. */
  imported(importPath: string): GoPackage | undefined {
    return this.#imported.get(importPath);
  }
}

export function isExported(name: string): boolean {
  return /^\p{Lu}/u.test(name);
}

function shippedPathsIn(scan: Scan, folder: string): string[] {
  return scan.tree
    .list(folder)
    .filter((path) => path.endsWith(".go") && testRoleOf(fileNameOf(path)) !== "fixture")
    .flatMap((path) => scan.read(path) ?? [])
    .sort((a, b) => Number(isGenerated(a)) - Number(isGenerated(b)))
    .map(({ path }) => path);
}

function pathDeclaring(scan: Scan, { folder, name }: { folder: string; name: string }): string | undefined {
  return loadGo(scan).package(folder).fileDeclaring(name)?.path;
}
