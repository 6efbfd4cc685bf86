import { ts } from "ts-morph";
import { boundNames, declareVariable } from "./bindings.js";
import { mutationTargetOf } from "./mutations.js";
import { evaluate } from "./expressions.js";
import { member, setMember, structOf } from "./members.js";
import type { Program } from "./program.js";
import type { Run } from "./run.js";
import { type Context, Scope } from "./scope.js";
import { execute, hoist } from "./statements.js";
import { descendants, fileOf, hasModifier } from "./syntax.js";
import { fieldOf, literal, opaqueMember, outcomesOf, stringOf, type Struct, unknown, type Value } from "./value.js";

type Export = (run: Run) => Value | undefined;

/** One file's top level: ES module, CommonJS or JSON. Each name is evaluated when it is first needed. */
export class Module {
  readonly #context: Context;
  readonly #exports = new Map<string, Export>();
  /** The specifiers of `export * from`. */
  readonly #starSpecifiers: string[] = [];
  /** CommonJS's `module`. */
  readonly #commonJsModule: Struct;
  readonly #declared = new Map<ts.Node, () => void>();
  readonly #reexported = new Set<string>();
  readonly #searching = new Set<string>();

  constructor(
    readonly program: Program,
    readonly syntax: ts.SourceFile,
    run: Run,
  ) {
    this.#context = { scope: new Scope(this, run.path, undefined, true), run };
    this.#commonJsModule = structOf(run);
    const exports = structOf(run);
    setMember(this.#commonJsModule, literal("exports"), exports, syntax, run);
    this.#context.scope.declare("module", this.#commonJsModule, syntax, run);
    this.#context.scope.declare("exports", exports, syntax, run);
    hoist(syntax.statements, this.#context);
    for (const statement of syntax.statements) {
      this.#declare(statement);
      this.#export(statement);
    }
  }

  /** Runs the top level: all of it, or only the statements that may change what the module exports. */
  execute(whole: boolean): void {
    const { run } = this.#context;
    for (const statement of this.syntax.statements) {
      const declarations = ts.isVariableStatement(statement) ? statement.declarationList.declarations : [statement];
      for (const node of declarations) {
        const declare = this.#declared.get(node);
        if (!run.isReachable) return;
        if (declare && (whole || (ts.isExportAssignment(node) && node.isExportEquals))) declare();
        else if (this.syntax.fileName.endsWith(".json") && ts.isExpressionStatement(node)) this.#setJson(node);
        else if (!declare && (whole || mutatesState(statement))) execute(statement, this.#context);
      }
    }
  }

  exported(name: string, run: Run): Value | undefined {
    if (this.#searching.has(name)) return undefined;
    this.#searching.add(name);
    try {
      return this.#exports.get(name)?.(run) ?? this.#commonJsExport(name, run) ?? this.#starExport(name, run);
    } finally {
      this.#searching.delete(name);
    }
  }

  /** What the module itself defines and exports, by name. */
  ownExports(): Map<string, Value> {
    const { run } = this.#context;
    const common = this.#commonJsValue;
    const names = [...this.#exports.keys(), ...(common?.type === "struct" ? common.slots.keys() : ["default"])];
    const own = names.filter((name) => !this.#reexported.has(name));
    return new Map(own.map((name) => [name, this.exported(name, run) ?? unknown()]));
  }

  /** `require(specifier)` and `import(specifier)`. */
  require(specifier: Value | undefined, run: Run): Value {
    run.spend();
    const name = stringOf(specifier);
    const imported = name === undefined ? unknown() : this.#import(name);
    return (imported.type === "namespace" ? imported.module.#commonJsValue : undefined) ?? imported;
  }

  #import(specifier: string): Value {
    return this.program.import(specifier, fileOf(this.syntax).path);
  }

  /** `module.exports`, if the module has set or filled it. */
  get #commonJsValue(): Value | undefined {
    const assigned = fieldOf(this.#commonJsModule, "exports");
    const value = assigned && outcomesOf(assigned)[0];
    return value?.type === "struct" && value.slots.size === 0 && !value.rest ? undefined : value;
  }

  #commonJsExport(name: string, run: Run): Value | undefined {
    const value = this.#commonJsValue;
    if (!value || name === "default") return fieldOf(value, name) ?? value;
    return value.type === "struct" && !value.slots.has(name) && !value.rest ? undefined : member(value, name, run);
  }

  #starExport(name: string, run: Run): Value | undefined {
    let library: Value | undefined;
    for (const specifier of this.#starSpecifiers) {
      run.spend();
      if (!this.program.mayExport(specifier, fileOf(this.syntax).path, name)) continue;
      const imported = this.#import(specifier);
      const value = imported.type === "namespace" ? imported.module.exported(name, run) : undefined;
      if (value) return value;
      if (imported.type === "import") library ??= opaqueMember(imported, name);
    }
    return library;
  }

  #setJson(node: ts.ExpressionStatement): void {
    const { run } = this.#context;
    setMember(this.#commonJsModule, literal("exports"), evaluate(node.expression, this.#context), node, run);
  }

  #declare(node: ts.Statement): void {
    const { scope } = this.#context;
    if (ts.isVariableStatement(node)) {
      for (const each of node.declarationList.declarations) {
        const isAmbient = hasModifier(node, ts.SyntaxKind.DeclareKeyword);
        this.#defer(
          each,
          isAmbient ? [] : boundNames(each.name),
          () => isAmbient || declareVariable(each, this.#context),
        );
      }
    } else if (ts.isClassDeclaration(node) || ts.isEnumDeclaration(node) || ts.isModuleDeclaration(node)) {
      this.#defer(node, [node.name?.text ?? "default"], () => execute(node, this.#context));
    } else if (ts.isExportAssignment(node)) {
      this.#defer(node, ["default"], () => {
        const { run } = this.#context;
        const value = evaluate(node.expression, this.#context);
        scope.declare("default", value, node, run);
        if (node.isExportEquals) setMember(this.#commonJsModule, literal("exports"), value, node, run);
      });
    } else {
      for (const [name, get] of this.#importsOf(node)) {
        scope.defer(name, (run) => scope.declare(name, get(run) ?? unknown(), node, this.#context.run));
      }
    }
  }

  /** A declaration is evaluated once, in the module's own run: in its turn, or as soon as one of its names is read. */
  #defer(node: ts.Node, names: readonly string[], declare: () => unknown): void {
    let isDone = false;
    const once = () => {
      if (isDone) return;
      isDone = true;
      this.program.attempt(node, () => this.#context.run.inIsolation(declare));
    };
    this.#declared.set(node, once);
    for (const name of names) this.#context.scope.defer(name, once);
  }

  *#importsOf(node: ts.Statement): Iterable<[string, Export]> {
    if (ts.isImportEqualsDeclaration(node) && ts.isExternalModuleReference(node.moduleReference)) {
      const { expression } = node.moduleReference;
      yield [node.name.text, (run) => this.require(evaluate(expression, this.#context), run)];
    }
    if (!ts.isImportDeclaration(node) || !ts.isStringLiteral(node.moduleSpecifier)) return;
    const specifier = node.moduleSpecifier.text;
    const { name, namedBindings } = node.importClause ?? {};
    if (name) yield [name.text, (run) => member(this.#import(specifier), "default", run)];
    if (namedBindings) yield* this.#bindingsOf(namedBindings, specifier);
  }

  *#bindingsOf(node: ts.NamedImportBindings | ts.NamedExportBindings, specifier: string): Iterable<[string, Export]> {
    if (!("elements" in node)) {
      yield [node.name.text, () => this.#import(specifier)];
      return;
    }
    for (const { name, propertyName = name } of node.elements) {
      yield [name.text, (run) => member(this.#import(specifier), propertyName.text, run)];
    }
  }

  #export(node: ts.Statement): void {
    const offer = (name: string, local = name) =>
      this.#exports.set(name, (run) => this.#context.scope.read(local, run));
    if (ts.isExportAssignment(node)) {
      offer("default");
    } else if (ts.isExportDeclaration(node)) {
      const { exportClause: clause, moduleSpecifier: from } = node;
      const specifier = from && ts.isStringLiteral(from) ? from.text : undefined;
      if (specifier === undefined) {
        if (clause && ts.isNamedExports(clause))
          for (const each of clause.elements) offer(each.name.text, each.propertyName?.text);
      } else if (!clause) {
        this.#starSpecifiers.push(specifier);
      } else {
        for (const [name, get] of this.#bindingsOf(clause, specifier)) {
          this.#exports.set(name, get);
          this.#reexported.add(name);
        }
      }
    } else if (hasModifier(node, ts.SyntaxKind.ExportKeyword)) {
      const own = ts.isVariableStatement(node)
        ? node.declarationList.declarations.flatMap((each) => boundNames(each.name))
        : [(node as ts.DeclarationStatement).name?.text ?? "default"];
      for (const name of own) offer(hasModifier(node, ts.SyntaxKind.DefaultKeyword) ? "default" : name, name);
    }
  }
}

function mutatesState(statement: ts.Statement): boolean {
  if (ts.isFunctionDeclaration(statement)) return false;
  for (const node of descendants(statement)) if (mutationTargetOf(node)) return true;
  return false;
}
