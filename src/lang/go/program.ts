// Packages, files and declarations: the per-scan view, through which one file's names reach another's.
import {
  fileNameOf,
  folderOf,
  perScan,
  remember,
  testRoleOf,
  type Location,
  type Scan,
  type SourceFile,
} from "../../model/index.js";
import type { Func, TypeSpec, ValueSpec } from "./ast.js";
import { Modules, type GoModule } from "./modules.js";
import { importPathsIn, outlineOf, type Chunk, type Import, type Outline } from "./outline.js";
import { isGenerated, isGoSource } from "./paths.js";
import { syntaxOf, type ChunkSyntax } from "./syntax.js";

export type TypeDeclaration = TypeSpec & { readonly file: GoFile };
export type ValueDeclaration = ValueSpec & { readonly file: GoFile };
/** Within a scan each is one object, so they can be compared and used as keys. */
export type Declaration = GoFunction | TypeDeclaration | ValueDeclaration;

/** The Go code of a scan. */
export const loadGo = perScan((scan) => new GoProgram(scan));

export class GoProgram {
  readonly modules: Modules;
  readonly #packages = new Map<string, GoPackage>();
  #sources?: SourceFile[];

  constructor(readonly scan: Scan) {
    this.modules = new Modules(scan);
  }

  package(folder: string): GoPackage {
    return remember(this.#packages, folder, () => new GoPackage(this, folder));
  }

  file(source: SourceFile): GoFile {
    return this.package(folderOf(source.path)).file(source);
  }

  /** The files that hold one of the markers, but for tests, generated code and what the config excludes. */
  filesMentioning(markers: readonly (string | RegExp)[]): GoFile[] {
    const sources = this.scan.find(isGoSource, markers);
    return sources.filter((source) => !isGenerated(source)).map((source) => this.file(source));
  }

  /** The functions of those files whose own text holds a marker. None is parsed for this. */
  functionsMentioning(markers: readonly (string | RegExp)[]): GoFunction[] {
    return functionsIn(this.filesMentioning(markers), markers);
  }

  /**
   * Like `filesMentioning`, with what the config excludes. Such code gets no findings, but it still
   * runs, so a search for what other code depends on must see it.
   */
  allFilesMentioning(markers: readonly (string | RegExp)[], { generated = false } = {}): GoFile[] {
    this.#sources ??= [...this.scan.tree.files.values()].filter(({ path, problem }) => isGoSource(path) && !problem);
    return this.#sources
      .filter((source) => markers.some((marker) => source.mentions(marker)) && (generated || !isGenerated(source)))
      .map((source) => this.file(source));
  }

  allFunctionsMentioning(markers: readonly (string | RegExp)[], options?: { generated: boolean }): GoFunction[] {
    return functionsIn(this.allFilesMentioning(markers, options), markers);
  }
}

export class GoPackage {
  readonly importPath: string;
  readonly module: GoModule | undefined;
  readonly #files = new Map<SourceFile, GoFile>();
  readonly #found = new Map<string, Declaration | undefined>();
  readonly #imported = new Map<string, GoPackage | undefined>();
  #shipped?: GoFile[];

  constructor(
    readonly program: GoProgram,
    readonly folder: string,
  ) {
    this.importPath = program.modules.importPathOf(folder);
    this.module = program.modules.of(folder);
  }

  file(source: SourceFile): GoFile {
    return remember(this.#files, source, () => new GoFile(this, source));
  }

  /** Without tests. Generated files come last. */
  get files(): readonly GoFile[] {
    const { scan } = this.program;
    return (this.#shipped ??= scan.tree
      .list(this.folder)
      .filter((path) => path.endsWith(".go") && testRoleOf(fileNameOf(path)) !== "fixture")
      .flatMap((path) => scan.read(path) ?? [])
      .sort((a, b) => Number(isGenerated(a)) - Number(isGenerated(b)))
      .map((source) => this.file(source)));
  }

  /** A top-level name, or a method as `Type.Name`. */
  lookUp(name: string): Declaration | undefined {
    return remember(this.#found, name, () => {
      // Only a file whose bytes hold the name is split.
      const words = name.split(".").reverse();
      const mayDeclare = ({ source }: GoFile) => words.every((word) => source.mentions(word));
      return firstOf(this.files, (file) => (mayDeclare(file) ? file.lookUp(name) : undefined));
    });
  }

  /** The package behind an import path, if the repository holds it. */
  imported(importPath: string): GoPackage | undefined {
    return remember(this.#imported, importPath, () => {
      const folder = this.program.modules.folderOfImport(importPath, this.module);
      return folder === undefined ? undefined : this.program.package(folder);
    });
  }
}

export class GoFile {
  readonly package: GoPackage;
  readonly #functions = new Map<Chunk, GoFunction>();
  #allFunctions?: readonly GoFunction[];
  readonly #found = new Map<string, Declaration | undefined>();

  constructor(
    home: GoPackage,
    readonly source: SourceFile,
  ) {
    this.package = home;
  }

  get path(): string {
    return this.source.path;
  }

  get outline(): Outline {
    return outlineOf(this.source);
  }

  get importPaths(): readonly string[] {
    return this.source.summary(importPathsIn);
  }

  get functions(): readonly GoFunction[] {
    return (this.#allFunctions ??= this.outline.chunks
      .filter(({ keyword }) => keyword === "func")
      .map((chunk) => this.#function(chunk)));
  }

  /** Its types, constants and variables whose declaration (or group) holds the text. These are parsed. */
  specsMentioning(text: string): (TypeDeclaration | ValueDeclaration)[] {
    return this.outline.chunks
      .filter(({ keyword, start, end }) => keyword !== "func" && this.source.text.slice(start, end).includes(text))
      .flatMap(({ names }) => names.flatMap((name) => this.lookUp(name) ?? []))
      .filter((declaration) => declaration.kind !== "func");
  }

  at({ line }: { readonly line: number }): Location {
    return { path: this.path, line };
  }

  /** Like the package's `lookUp`, in this file alone. */
  lookUp(name: string): Declaration | undefined {
    const chunks = this.outline.declared.get(name);
    if (!chunks) return undefined;
    return remember(this.#found, name, () =>
      firstOf(chunks, (chunk) => {
        if (chunk.keyword === "func") return this.#function(chunk);
        const spec = this.parse(chunk).specs?.get(name);
        return spec && { ...spec, file: this };
      }),
    );
  }

  /** The import that this file knows by a name. */
  importNamed(name: string): Import | undefined {
    const { imports, importsByName } = this.outline;
    const declares = ({ alias, path }: Import) =>
      !alias && this.package.imported(path)?.files[0]?.outline.packageName === name;
    return importsByName.get(name) ?? (this.package.lookUp(name) ? undefined : imports.find(declares));
  }

  /** A declaration that can't be parsed lists the file as skipped. */
  parse(chunk: Chunk): ChunkSyntax {
    const syntax = syntaxOf(this.source, chunk);
    if (syntax.problem) {
      const { scan } = this.package.program;
      const reason = `has a declaration at line ${this.source.lineAt(chunk.start)} that ${syntax.problem.reason}`;
      if (syntax.problem.pastLimit) scan.skipPastLimit(this.path, reason);
      else scan.skip(this.path, reason);
    }
    return syntax;
  }

  #function(chunk: Chunk): GoFunction {
    return remember(this.#functions, chunk, () => new GoFunction(this, chunk));
  }
}

/** A function or method of the repository. Only `syntax` parses it. */
export class GoFunction {
  readonly kind = "func";
  readonly name: string;
  /** The name of its receiver's type. */
  readonly receiver: string | undefined;
  #parsed?: ChunkSyntax;

  constructor(
    readonly file: GoFile,
    readonly chunk: Chunk,
  ) {
    this.name = chunk.names[0] ?? "_";
    this.receiver = chunk.receiver;
  }

  get line(): number {
    return this.file.source.lineAt(this.chunk.start);
  }

  get text(): string {
    return this.file.source.text.slice(this.chunk.start, this.chunk.end);
  }

  mentions(marker: string | RegExp): boolean {
    return typeof marker === "string" ? this.text.includes(marker) : marker.test(this.text);
  }

  /** Its parameters and results. Where its header is one line, as nearly all are, the body is not parsed. */
  get signature(): Func | undefined {
    return (this.chunk.header && syntaxOf(this.file.source, this.chunk.header).func) ?? this.syntax;
  }

  /** Undefined if it can't be parsed. Its file is then listed as skipped, and nothing may be claimed of it. */
  get syntax(): Func | undefined {
    return (this.#parsed ??= this.file.parse(this.chunk)).func;
  }
}

function functionsIn(files: readonly GoFile[], markers: readonly (string | RegExp)[]): GoFunction[] {
  return files.flatMap((file) => file.functions.filter((func) => markers.some((marker) => func.mentions(marker))));
}

function firstOf<T, R>(items: readonly T[], attempt: (item: T) => R | undefined): R | undefined {
  for (const item of items) {
    const result = attempt(item);
    if (result !== undefined) return result;
  }
  return undefined;
}
