import { ts } from "ts-morph";
import { PastLimit, type Scan, type SourceFile } from "../../model/index.js";
import { call, type Invocation } from "./calls.js";
import { construct, classChain, methodsOf } from "./classes.js";
import { TaskBudget } from "./task-budget.js";
import { isSourceScript } from "./files.js";
import { Module } from "./module.js";
import { resolverOf } from "./resolve.js";
import { type Observer, Run } from "./run.js";
import { fileOf, hasModifier, parseScript } from "./syntax.js";
import { type Class, type Closure, type Opaque, type Struct, TRUE, unknown, type Value } from "./value.js";

/** How far to follow calls out of the entry files, for the values that other files compute. */
const MAX_CALLS_OUTSIDE_ENTRIES = 5;
const MAX_STEPS_OUTSIDE_ENTRIES = 3000;
const MAX_INSTANCES = 8;
const MAX_REFERRING_FILES = 50;

/**
 * The repository's scripts, as one front end sees them. Nothing is executed: code is evaluated over
 * symbolic values, and an observer is told of each call. Imports are read when their names are used.
 */
export class Program {
  /** The classes of the entry files, which are those given to `explore`. */
  readonly classes = new Map<ts.Node, Class>();
  readonly budget = new TaskBudget();
  readonly #modules = new Map<string, Module | undefined>();
  readonly #externals = new Map<string, Opaque>();
  readonly #entries = new Set<string>();
  /** The functions, classes and instances of entry files that are yet to be explored. */
  readonly #pending: (Closure | Class | Struct)[] = [];
  readonly #entered = new Set<ts.Node>();
  readonly #instances = new Map<ts.Node, number>();
  readonly #typical = new Map<Class, Struct | undefined>();

  /** @param isLibrary Modules that stay opaque although the repository holds their source. */
  constructor(
    readonly scan: Scan,
    readonly isLibrary: RegExp,
    readonly observer: Observer,
  ) {}

  /**
   * Shows the observer all that these files can do: their top level, what they export, and each
   * function that nothing was seen to call, with unknown arguments.
   */
  explore(files: readonly SourceFile[]): void {
    const fresh = files.filter(({ path }) => !this.#entries.has(path));
    for (const { path } of fresh) {
      this.#entries.add(path);
      // It may have been loaded as an import, without its top level.
      this.#modules.delete(path);
    }
    for (const { path } of fresh) {
      this.budget.startTask();
      const exported = new Set(this.exportsOf(path).values());
      for (const value of this.#pending) this.#exploreValue(value, exported.has(value));
      this.#pending.length = 0;
    }
  }

  /** Explores the files that may use one of these names, for the arguments that they pass. */
  exploreUsersOf(names: Iterable<string>): void {
    const sought = [...new Set(names)].filter((name) => name !== "default").slice(0, MAX_REFERRING_FILES);
    if (sought.length > 0)
      this.explore(
        this.scan
          .find(isSourceScript, sought)
          .filter((file) => refersToAny(file, sought))
          .slice(0, MAX_REFERRING_FILES),
      );
  }

  exportsOf(path: string): ReadonlyMap<string, Value> {
    const module = this.#load(path);
    return (module && this.attempt(module.syntax, () => module.ownExports())) ?? new Map();
  }

  /** Calls a function in a run of its own. Further arguments are unknown. False if a limit cut the run short. */
  follow(callee: Value, args: readonly Value[], origin: ts.Node, observer: Observer): boolean {
    this.budget.startTask();
    const run = new Run(this, origin, observer, true);
    return this.attempt(origin, () => call(callee, withUnknownArguments(origin, args), run)) !== undefined;
  }

  /** An instance made with unknown arguments, which stands for any other. */
  typicalInstance(of: Class): Struct | undefined {
    if (!this.#typical.has(of)) {
      this.#typical.set(of, undefined);
      const observer = this.#isEntry(of.node) ? this.observer : {};
      const made = this.#inNewRun(of.node, observer, (run) => construct(of, withUnknownArguments(of.node, []), run));
      if (made?.type === "struct") this.#typical.set(of, made);
    }
    return this.#typical.get(of);
  }

  import(specifier: string, from: string): Value {
    const path = this.#resolve(specifier, from);
    const module = path === undefined ? undefined : this.#load(path);
    return module ? { type: "namespace", module } : this.external(specifier.replace(/^(node|npm):/, ""));
  }

  /** Searches the file's bytes, so that most modules behind an `export *` are never parsed. */
  mayExport(specifier: string, from: string, name: string): boolean {
    const file = this.scan.tree.files.get(this.#resolve(specifier, from) ?? "");
    return !file || file.bytes.includes(name) || file.mentions("export *") || file.mentions("module.exports");
  }

  external(module: string): Opaque {
    const value = this.#externals.get(module) ?? { type: "import", module };
    this.#externals.set(module, value);
    return value;
  }

  recordDefinition(value: Closure | Class | Struct): void {
    const classes = value.type === "struct" && value.class ? classChain(value.class) : [];
    const nodes = value.type === "struct" ? classes.map(({ node }) => node) : [value.node];
    const [own] = nodes;
    if (!own || !nodes.some((node) => this.#isEntry(node))) return;
    if (value.type === "class") this.classes.set(own, value);
    const count = (this.#instances.get(own) ?? 0) + 1;
    this.#instances.set(own, count);
    if (count <= MAX_INSTANCES) this.#pending.push(value);
  }

  /** Whether to follow a call of this function, which then counts as reached. */
  shouldEnter(node: ts.Node, run: Run): boolean {
    // The run's own function and inline callbacks, as in `list.map(() => …)`, are always followed.
    const isLocal = node === run.origin || ts.isCallExpression(node.parent);
    if (!isLocal && !this.budget.canAfford(node)) return false;
    if (!isLocal && !run.followsEveryCall && !this.#isEntry(node)) {
      const outsideFrames = run.stack.slice(run.stack.findLastIndex(({ callee }) => this.#isEntry(callee.node)) + 1);
      if (
        outsideFrames.length >= MAX_CALLS_OUTSIDE_ENTRIES ||
        run.time - (outsideFrames[0]?.time ?? run.time) > MAX_STEPS_OUTSIDE_ENTRIES
      )
        return false;
    }
    this.#entered.add(node);
    return true;
  }

  skipPastLimit(node: ts.Node, reason: string): void {
    this.scan.skipPastLimit(fileOf(node).path, reason);
  }

  /** Does work that a limit may cut short, in which case the node's file is listed as skipped. */
  attempt<T>(node: ts.Node, work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      if (error instanceof PastLimit) this.skipPastLimit(node, error.message);
      else if (error instanceof RangeError) this.skipPastLimit(node, "is nested too deeply to follow");
      else throw error;
      return undefined;
    }
  }

  #inNewRun<T>(origin: ts.Node, observer: Observer, act: (run: Run) => T): T | undefined {
    return this.attempt(origin, () => act(new Run(this, origin, observer)));
  }

  #isEntry(node: ts.Node): boolean {
    return this.#entries.has(fileOf(node).path);
  }

  #resolve(specifier: string, from: string): string | undefined {
    return this.isLibrary.test(specifier) ? undefined : resolverOf(this.scan)(specifier, from);
  }

  #load(path: string): Module | undefined {
    if (this.#modules.has(path)) return this.#modules.get(path);
    this.#modules.set(path, undefined);
    const file = this.scan.read(path);
    const syntax = file && parseScript(file);
    if (syntax && "reason" in syntax) {
      this.scan[syntax.pastLimit ? "skipPastLimit" : "skip"](path, syntax.reason);
    } else if (syntax) {
      const isEntry = this.#entries.has(path);
      this.#inNewRun(syntax, isEntry ? this.observer : {}, (run) => {
        const module = new Module(this, syntax, run);
        this.#modules.set(path, module);
        module.execute(isEntry);
      });
    }
    return this.#modules.get(path);
  }

  #exploreValue(value: Closure | Class | Struct, isExported: boolean): void {
    if (value.type === "closure") {
      if (isExported || !this.#entered.has(value.node)) this.#exploreFunction(value);
    } else if (value.type === "class") {
      this.typicalInstance(value);
      for (const method of methodsOf(value, value)) this.#exploreFunction(method);
    } else if (value.class) {
      const methods = classChain(value.class).flatMap((owner) =>
        this.#isEntry(owner.node) ? methodsOf(owner, value) : [],
      );
      for (const method of methods) {
        const isPrivate = hasModifier(method.node, ts.SyntaxKind.PrivateKeyword);
        if (isPrivate) this.#pending.push(method);
        else this.#exploreFunction(method);
      }
    }
  }

  #exploreFunction(closure: Closure): void {
    this.#inNewRun(closure.node, this.observer, (run) => call(closure, withUnknownArguments(closure.node, []), run));
  }
}

function withUnknownArguments(node: ts.Node, args: readonly Value[]): Invocation {
  return {
    node,
    items: [...args.map((value) => ({ value, when: TRUE })), { value: unknown(), when: TRUE, many: true }],
  };
}

/** Whether a file has one of the names as a whole word. */
function refersToAny({ text }: SourceFile, names: readonly string[]): boolean {
  const words = new Set(text.match(/[\w$]+/g));
  return names.some((name) => words.has(name));
}
