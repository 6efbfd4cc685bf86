import { Memo, once, remember, wantsInputs, withoutNoting, type Location, type SourceFile } from "../../model/index.js";
import type { TypeSpec, ValueSpec } from "./ast.js";
import { GoFunction } from "./function.js";
import { FileNames } from "./names.js";
import { importPathsIn, outlineOf, type Chunk, type Import, type Outline } from "./outline.js";
import type { GoPackage } from "./package.js";
import { codeOf, chunksMentioning, namesOf } from "./parts.js";
import { syntaxOf, type ChunkSyntax } from "./syntax.js";

export type TypeDeclaration = TypeSpec & { readonly file: GoFile };
export type ValueDeclaration = ValueSpec & { readonly file: GoFile };
/** Within a scan each is one object, so they can be compared and used as keys. */
export type Declaration = GoFunction | TypeDeclaration | ValueDeclaration;

export class GoFile {
  readonly package: GoPackage;
  readonly path: string;
  readonly names = new FileNames(this);
  readonly #functions = new Memo((chunk: Chunk) => new GoFunction(this, chunk));
  readonly #found = new Map<string, Declaration | undefined>();
  #outline?: Outline;
  /** What a name in it means depends on what it imports and declares, and on where the modules lie. */
  readonly #noteNames = once(() => [this.source.part(namesOf, undefined), this.package.program.modules]);

  readonly #allFunctions = once(() =>
    this.outline.chunks.filter(({ keyword }) => keyword === "func").map((chunk) => this.#functions.get(chunk)),
  );

  constructor(
    home: GoPackage,
    readonly source: SourceFile,
  ) {
    this.package = home;
    this.path = source.path;
  }

  get outline(): Outline {
    if (wantsInputs()) this.#noteNames();
    return (this.#outline ??= withoutNoting(() => outlineOf(this.source)));
  }

  get importPaths(): readonly string[] {
    return this.source.summary(importPathsIn);
  }

  get functions(): readonly GoFunction[] {
    return this.#allFunctions();
  }

  /** The function at this position among its declarations. */
  functionAt(position: number): GoFunction | undefined {
    const chunk = this.outline.chunks[position];
    return chunk?.keyword === "func" ? this.#functions.get(chunk) : undefined;
  }

  /** Those whose own text holds one of the markers. None is parsed for this. */
  functionsMentioning(markers: readonly (string | RegExp)[]): GoFunction[] {
    return this.source.part(chunksMentioning, markers).flatMap((position) => this.functionAt(position) ?? []);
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
    return chunks && remember(this.#found, name, () => this.#declarationIn(chunks, name));
  }

  #declarationIn(chunks: readonly Chunk[], name: string): Declaration | undefined {
    for (const chunk of chunks) {
      if (chunk.keyword === "func") return this.#functions.get(chunk);
      const spec = this.parse(chunk).specs?.get(name);
      if (spec) return Object.assign({ file: this }, spec);
    }
    return undefined;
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
    if (wantsInputs()) this.source.part(codeOf, chunk.position);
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
