import { Memo, once, wantsInputsOfFile, withoutNoting, type Location, type SourceFile } from "../../model/index.js";
import type { TypeSpec, ValueSpec } from "./ast.js";
import { GoFunction } from "./function.js";
import { FileNames } from "./names.js";
import { importPathsIn, outlineOf, type Chunk, type Import, type Outline } from "./outline.js";
import type { GoPackage } from "./package.js";
import { chunksDeclaring, chunksMentioning, hasChunk, importPathNamed, lineOf, namesOf, textOf } from "./parts.js";
import { syntaxOf, type ChunkSyntax } from "./syntax.js";

export type TypeDeclaration = TypeSpec & { readonly file: GoFile };
export type ValueDeclaration = ValueSpec & { readonly file: GoFile };
/** Within a scan each is one object, so they can be compared and used as keys. */
export type Declaration = GoFunction | TypeDeclaration | ValueDeclaration;

export class GoFile {
  readonly package: GoPackage;
  readonly path: string;
  readonly names = new FileNames(this);
  /** It notes no input, so whoever takes a part of it must note that part. */
  readonly #outline = once(() => withoutNoting(() => outlineOf(this.source)));
  readonly #namedOutline = once(() => {
    if (wantsInputsOfFile(this.path)) this.source.part(namesOf, undefined);
    return this.#outline();
  });
  readonly #functions = new Memo((id: string) => {
    const chunk = this.source.part(hasChunk, id) ? this.#outline().byId.get(id) : undefined;
    return chunk?.keyword === "func" ? new GoFunction(this, chunk) : undefined;
  });
  readonly #allFunctions = once(() => this.outline.chunks.flatMap(({ id }) => this.functionWithId(id) ?? []));
  readonly #declarations = new Memo((name: string) => this.#declarationOf(name));

  constructor(
    home: GoPackage,
    readonly source: SourceFile,
  ) {
    this.package = home;
    this.path = source.path;
  }

  get outline(): Outline {
    return this.#namedOutline();
  }

  get importPaths(): readonly string[] {
    return this.source.summary(importPathsIn);
  }

  get functions(): readonly GoFunction[] {
    return this.#allFunctions();
  }

  /** By the `id` of its chunk. */
  functionWithId(id: string): GoFunction | undefined {
    return this.#functions.get(id);
  }

  /** Those whose own text holds one of the markers. None is parsed for this. */
  functionsMentioning(markers: readonly (string | RegExp)[]): GoFunction[] {
    return this.source.part(chunksMentioning, markers).flatMap((id) => this.functionWithId(id) ?? []);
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
    return this.#declarations.get(name);
  }

  #declarationOf(name: string): Declaration | undefined {
    for (const id of this.source.part(chunksDeclaring, name) ?? []) {
      const chunk = this.#outline().byId.get(id);
      if (chunk?.keyword === "func") return this.functionWithId(id);
      const spec = chunk && this.parse(chunk).specs?.get(name);
      if (spec) return Object.assign({ file: this }, spec);
    }
    return undefined;
  }

  /** The path of the import that this file knows by a name. */
  importNamed(name: string): string | undefined {
    const path = this.source.part(importPathNamed, name);
    if (path !== undefined || this.package.lookUp(name)) return path;
    const declares = ({ alias, path }: Import) =>
      !alias && this.package.imported(path)?.files[0]?.outline.packageName === name;
    return this.outline.imports.find(declares)?.path;
  }

  /** A declaration that can't be parsed lists the file as skipped. */
  parse(chunk: Chunk): ChunkSyntax {
    if (wantsInputsOfFile(this.path)) {
      this.source.part(textOf, chunk.id);
      this.source.lineOfPart(lineOf, chunk.id);
    }
    const syntax = withoutNoting(() => syntaxOf(this.source, chunk));
    if (syntax.problem) {
      const { scan } = this.package.program;
      const reason = `has a declaration at line ${this.source.lineAt(chunk.start)} that ${syntax.problem.reason}`;
      if (syntax.problem.pastLimit) scan.skipPastLimit(this.path, reason);
      else scan.skip(this.path, reason);
    }
    return syntax;
  }
}
