// The steps of a conversion are often values: they are put in a list, and a library or a caller runs them.
import { lastName, type Func, type GoFunction, type Local } from "../../../lang/go/index.js";
import {
  callValue,
  ELEMENT,
  FunctionValue,
  givenField,
  inScenarios,
  ListValue,
  memberIn,
  ObjectValue,
  only,
  type Atom,
  type Frame,
  type Run,
  type Value,
} from "../../../lang/go/interpret/index.js";
import { remember, type Scenarios } from "../../../model/index.js";
import type { Callers } from "./callers.js";
import { nodesOf } from "./module-code.js";
import { localOf } from "./words.js";

/** A function value that leads to a site. */
interface Callback {
  readonly callee: FunctionValue;
  /** Those in which the value holds it. */
  readonly scenarios: Scenarios;
  /** If it is kept in a field or a table, what to call that place. Whoever reads it there may test something first. */
  readonly keptIn?: string;
}

export class Callbacks {
  readonly #names: ReadonlySet<string>;
  readonly #closures = new Map<Func, { readonly namesCaller: boolean; readonly locals: readonly Local[] }>();
  /** The functions that the code has called itself. */
  readonly #entered = new Set<Func | undefined>();
  /** The scenarios in which each callback has been run on behalf of other code. */
  readonly #called = new Map<GoFunction | FunctionValue, Scenarios>();
  /** Where those are kept that are being run. */
  readonly #storages: string[] = [];
  readonly #fields: { readonly owner: ObjectValue; readonly name: string }[] = [];
  /** The functions that stand in a map. The interpreter can't tell which entry a key picks. */
  readonly #mapEntries = new Map<Func | undefined, string>();

  constructor(
    private readonly run: Run,
    private readonly callers: Callers,
  ) {
    this.#names = new Set([...callers.levels.keys()].map(({ name }) => name));
  }

  /** Whether a value is one, holds one in its lists and fields, or has one as a method. */
  areIn(value: Value): boolean {
    return this.#find(value).length > 0;
  }

  /** Runs those in a value on behalf of code that is not followed. */
  call(value: Value, keptIn?: string): void {
    for (const callback of this.#find(value, keptIn)) this.#callOne(callback);
  }

  /** Runs those that a run gives as its results, or leaves in fields and top-level variables. */
  callAllAfter(results: readonly Value[]): void {
    const { run } = this;
    for (const result of results) this.call(result);
    for (const { owner, name } of this.#fields) {
      const value = givenField(run, owner, name) ?? [];
      this.call(value, storageOf(name, value));
    }
    for (const [id, cell] of run.globals) {
      const value = run.read(cell);
      if (value !== cell.initial) this.call(value, storageOf(id, value));
    }
  }

  /** What else decides whether the code at hand runs. */
  get doubts(): string[] {
    return [...this.#storages, ...this.run.frames.flatMap(({ syntax }) => this.#mapEntries.get(syntax) ?? [])];
  }

  // The observer's hooks.

  beforeStatement(): void {
    this.#entered.add(this.run.frame.syntax);
  }

  stored(entry: Value): void {
    for (const { callee } of this.#find(entry)) this.#mapEntries.set(callee.syntax, `the entry for ${nameOf(callee)}`);
  }

  assigned(owner: ObjectValue, name: string, value: Value): void {
    if (this.areIn(value)) this.#fields.push({ owner, name });
  }

  #callOne({ callee, scenarios: holding, keptIn }: Callback): void {
    const { run } = this;
    const wasEntered = this.#entered.has(callee.syntax);
    const key = "func" in callee.target ? callee.target.func : callee;
    const called = this.#called.get(key) ?? 0;
    const scenarios = holding & ~called;
    // The code may itself have called what it keeps, under the conditions that it wants.
    if (!scenarios || (keptIn && wasEntered)) return;
    this.#called.set(key, called | scenarios);

    const { path } = run;
    if (keptIn) this.#storages.push(keptIn);
    run.path = inScenarios(path, scenarios);
    for (const result of callValue(run, only(callee), [], false)) this.call(result);
    run.path = path;
    if (keptIn) this.#storages.pop();
    if (!wasEntered) this.#entered.delete(callee.syntax);
  }

  #find(value: Value, keptIn?: string): Callback[] {
    return [...this.#search(value, this.run.path.scenarios, keptIn, new Map())];
  }

  *#search(value: Value, within: Scenarios, keptIn: string | undefined, seen: Seen): Iterable<Callback> {
    for (const { atom, scenarios: own } of value) {
      const scenarios = own & within & ~(seen.get(atom) ?? 0);
      if (typeof atom !== "object" || !scenarios) continue;
      seen.set(atom, scenarios | (seen.get(atom) ?? 0));
      this.run.budget.spend();

      if (atom instanceof ListValue) {
        for (const item of atom.items) yield* this.#search(item.value, scenarios, keptIn, seen);
      } else if (atom instanceof ObjectValue) {
        for (const callee of this.#methodsOf(atom)) yield { callee, scenarios, keptIn };
        for (const name of atom.fields.keys()) {
          const field = givenField(this.run, atom, name);
          if (field) yield* this.#search(field, scenarios, storageOf(name, field), seen);
        }
      } else if (this.#leadsToSite(atom, seen)) {
        yield { callee: atom, scenarios, keptIn };
      }
    }
  }

  #methodsOf(object: ObjectValue): FunctionValue[] {
    const hasMethod = (func: GoFunction) => {
      const member = memberIn(object, func.name);
      return member?.kind === "method" && member.func === func;
    };
    return (object.origin.builtAt ? [...this.callers.indirectMethods] : [])
      .filter((func) => func.syntax && !this.run.visits.stack.includes(func.syntax) && hasMethod(func))
      .map((func) => new FunctionValue({ func, receiver: only(object), typeArgs: [] }));
  }

  #leadsToSite({ target }: FunctionValue, seen: Seen): boolean {
    if ("func" in target) return this.callers.levels.has(target.func);
    const { literal, outer } = target;
    if (outer.func && this.callers.levels.get(outer.func) === 0) return true;

    const { namesCaller, locals } = remember(this.#closures, literal, () => {
      const nodes = nodesOf(literal.body);
      const names = nodes.flatMap((node) => (node.kind === "name" || node.kind === "selector" ? [lastName(node)] : []));
      return {
        namesCaller: names.some((name) => name !== undefined && this.#names.has(name)),
        locals: [...new Set(nodes.flatMap((node) => localOf(node) ?? []))],
      };
    });
    if (namesCaller) return true;
    // A wrapper, such as `func(o Objects) Objects { return step(o) }`.
    const captured = locals.flatMap((local) => this.#capturedValue(outer, local));
    return [...this.#search(captured, this.run.path.scenarios, undefined, new Map(seen))].length > 0;
  }

  #capturedValue(frame: Frame | undefined, local: Local): Value {
    const cell = frame?.locals.get(local);
    if (cell) return this.run.read(cell);
    return frame ? this.#capturedValue(frame.outer, local) : [];
  }
}

/** The scenarios in which each atom has been searched. */
type Seen = Map<Atom, Scenarios>;

/** The steps of one list run together. A function in a field of its own, as in a row of a table, may not. */
function storageOf(field: string, value: Value): string {
  const callee = value.map(({ atom }) => atom).find((atom) => atom instanceof FunctionValue);
  return callee || field === ELEMENT ? `the entry for ${callee ? nameOf(callee) : "a step"}` : `what runs ${field}`;
}

function nameOf({ target }: FunctionValue): string {
  return "func" in target ? target.func.name : `the closure at line ${target.literal.line}`;
}
