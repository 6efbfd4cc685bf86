// What the recognisers in this folder share: one run of the interpreter over one function.
import { lastName, type Call, type Expression, type Func, type GoFunction } from "../../../lang/go/index.js";
import {
  callFunction,
  callValue,
  FunctionValue,
  inScenarios,
  ListValue,
  objectsIn,
  ObjectValue,
  only,
  Run,
  spreadItems,
  unknown,
  type Atom,
  type Item,
  type Observer,
  type Value,
} from "../../../lang/go/interpret/index.js";
import { withinLimits } from "../../../model/index.js";

/** A function that only may build a list is followed this many calls deep. Below, its result is unknown. */
const MAX_BUILDER_DEPTH = 6;

/** Follows one function, knowing nothing of its caller. A subclass adds the hooks that recognise something. */
export class FunctionObserver implements Observer {
  readonly run: Run;
  /** The functions that were entered, the root among them. */
  readonly functions = new Set<GoFunction>();
  readonly #latestValues = new Map<Expression, Value>();
  readonly #firstExpressions = new Map<ObjectValue, Expression>();
  readonly #closures = new Map<Func, FunctionValue>();
  readonly #bodiesFollowed = new Set<Func | undefined>();

  constructor(readonly root: GoFunction) {
    this.run = new Run(this, root.file);
  }

  /** Gives the results of the root, or undefined if it is past a limit. Its file is then listed as such. */
  follow(): readonly Value[] | undefined {
    const { run, root } = this;
    return withinLimits(root.file.package.program.scan, root.file.path, () => {
      const { scenarios } = run.path;
      const results = [...callFunction(run, root)];
      // Whoever gets a closure, such as the `RunE` of a cobra command, may call it.
      for (const [literal, closure] of this.#closures) {
        if (this.#bodiesFollowed.has(literal)) continue;
        run.path = inScenarios(run.path, scenarios);
        results.push(...callValue(run, only(closure), []));
      }
      return results;
    });
  }

  shouldEnter(func: GoFunction, args: readonly Value[], receiver: Value | undefined): boolean {
    if (func === this.root || [...args, receiver ?? []].some((value) => this.affectsResult(value))) return true;
    return this.isNearRoot && this.buildsList(func);
  }

  protected get isNearRoot(): boolean {
    return this.run.visits.stack.length <= MAX_BUILDER_DEPTH;
  }

  /** A function that gets `&args` may add to them. */
  affectsResult(value: Value): boolean {
    return objectsIn(value).some(({ origin }) => origin.pointee);
  }

  /** Whether a function may return a list that the recogniser reads. */
  protected buildsList(func: GoFunction): boolean {
    const type = func.mentions("[]string") ? func.signature?.results[0]?.type : undefined;
    return type?.kind === "listType" && lastName(type.element) === "string";
  }

  entered(func: GoFunction): void {
    this.functions.add(func);
  }

  beforeStatement(): void {
    this.#bodiesFollowed.add(this.run.frame.syntax);
  }

  evaluated(expression: Expression, [value = unknown()]: readonly Value[]): undefined {
    this.#latestValues.set(expression, value);
    for (const object of objectsIn(value)) {
      if (!this.#firstExpressions.has(object)) this.#firstExpressions.set(object, expression);
    }
    const closure = value[0]?.atom;
    if (expression.kind === "func" && closure instanceof FunctionValue && this.run.frame.func === this.root) {
      this.#closures.set(expression, closure);
    }
    return undefined;
  }

  /** An expression of the statement at hand, with the value that it has just had. */
  itemOf(syntax: Expression): Item {
    const value = this.#latestValues.get(syntax) ?? unknown();
    return { value, syntax, at: (value.length === 1 ? value[0]?.at : undefined) ?? this.run.frame.file.at(syntax) };
  }

  /** The arguments of the call at hand, with a final `...` spread out. */
  argumentsOf({ args, spread }: Call): readonly Item[] {
    return spreadItems(
      args.map((arg) => this.itemOf(arg)),
      spread,
    );
  }

  /** The expression that first gave a value: for `name := os.Getenv("N")`, the call. */
  sourceOf(object: ObjectValue): Expression | undefined {
    return this.#firstExpressions.get(object);
  }

  /** Whether a value is such an atom, or holds one somewhere in its lists and fields. */
  holds(value: Value, isWanted: (atom: Atom) => boolean): boolean {
    const atoms = new Set(value.map(({ atom }) => atom));
    for (const atom of atoms) {
      if (isWanted(atom)) return true;
      const items = atom instanceof ListValue ? atom.items.map((item) => item.value) : [];
      const fields = atom instanceof ObjectValue ? [...atom.fields.values()].map((cell) => this.run.read(cell)) : [];
      this.run.budget.spend((items.length + fields.length) >> 3);
      for (const inner of [...items, ...fields].flat()) atoms.add(inner.atom);
    }
    return false;
  }

  /** Whether the statement at hand, or a call that leads to it, is nested in another, such as an `if`. */
  get isConditional(): boolean {
    return this.run.frames.some(({ syntax, statement }) => statement && !syntax?.body.includes(statement));
  }
}
