import { Memo, remember } from "../../model/index.js";
import type { Expression } from "./ast.js";
import type { Declaration, GoFile } from "./file.js";
import type { GoPackage } from "./package.js";

/** A top-level name of some package, in the repository or not. */
export interface GoSymbol {
  /** `os/exec.Command`. A name of the language itself, such as `append` or `string`, has no path and no dot. */
  readonly id: string;
  readonly path: string;
  readonly name: string;
  /** Present if the repository declares it. */
  readonly declaration?: Declaration;
}

const PREDECLARED = new Set(
  `any bool byte comparable complex64 complex128 error float32 float64 int int8 int16 int32 int64 rune string uint
   uint8 uint16 uint32 uint64 uintptr true false iota nil append cap clear close complex copy delete imag len make
   max min new panic print println real recover _`.split(/\s+/),
);

/** What `Name`, `pkg.Name` or `Name[T]` refers to. Undefined for a local, a field, a method or anything else. */
export function symbolOf(file: GoFile, expression: Expression): GoSymbol | undefined {
  return candidatesFor(file, expression)[0];
}

/** Whether an expression names a symbol such as `os/exec.Command`, under any alias or dot import. */
export function refersTo(file: GoFile, expression: Expression, id: string): boolean {
  return candidatesFor(file, expression).some((symbol) => symbol.id === id);
}

const NO_SYMBOLS: readonly GoSymbol[] = [];

/** There are several only for a name that any of several dot imports from outside the repository could supply. */
export function candidatesFor(file: GoFile, expression: Expression): readonly GoSymbol[] {
  if (expression.kind === "name") return expression.local ? NO_SYMBOLS : file.names.unqualified.get(expression.name);
  if (expression.kind === "index") {
    return candidatesFor(file, expression.operand).filter(({ declaration }) => declaration?.kind !== "var");
  }
  if (expression.kind !== "selector") return NO_SYMBOLS;
  const { operand, name } = expression;
  const namespace = operand.kind === "name" && !operand.local ? file.names.imported.get(operand.name) : undefined;
  return namespace ? namespace.get(name) : NO_SYMBOLS;
}

/** The names of one package. All files share its symbols, which spares hashing their long ids again. */
export type Namespace = Memo<string, readonly GoSymbol[]>;

/** What the names in one file stand for. */
export class FileNames {
  readonly unqualified = new Memo((name: string) => findUnqualified(this.file, name));
  readonly imported = new Memo((name: string) => {
    const path = this.file.importNamed(name);
    return path === undefined ? undefined : namespaceOf(this.file, path);
  });

  constructor(private readonly file: GoFile) {}
}

function findUnqualified(file: GoFile, name: string): readonly GoSymbol[] {
  const declaration = file.lookUp(name) ?? (PREDECLARED.has(name) ? undefined : file.package.lookUp(name));
  if (declaration) return [symbolFor(declaration)];
  if (PREDECLARED.has(name)) return [{ id: name, path: "", name, declaration: undefined }];
  const dotted = file.outline.imports.filter(({ alias }) => alias === ".");
  const symbols = dotted.flatMap(({ path }) => namespaceOf(file, path).get(name));
  const declared = symbols.find((symbol) => symbol.declaration);
  return declared ? [declared] : symbols.filter(({ path }) => !file.package.imported(path));
}

function namespaceOf({ package: from }: GoFile, path: string): Namespace {
  const home = from.imported(path);
  const symbolNamed = (name: string): GoSymbol =>
    home ? new PackageSymbol(home, name) : { id: `${path}.${name}`, path, name, declaration: undefined };
  return remember(from.program.namespaces, home ?? path, () => new Memo((name: string) => [symbolNamed(name)]));
}

/** Its declaration is found lazily, since a caller that knows the id has no need to read the package. */
class PackageSymbol implements GoSymbol {
  readonly id: string;
  readonly path: string;

  constructor(
    private readonly home: GoPackage,
    readonly name: string,
  ) {
    this.path = home.importPath;
    this.id = `${this.path}.${name}`;
  }

  get declaration(): Declaration | undefined {
    return this.home.lookUp(this.name);
  }
}

export function symbolFor(declaration: Declaration): GoSymbol {
  const { name, file } = declaration;
  return { id: `${file.package.importPath}.${name}`, path: file.package.importPath, name, declaration };
}
