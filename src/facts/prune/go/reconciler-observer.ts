// Recognises the calls of kubebuilder-declarative-pattern's `Init` in one function, and the options that they get.
import {
  lastName,
  memberOf,
  type Call,
  type Expression,
  type GoFunction,
  type GoSymbol,
} from "../../../lang/go/index.js";
import { listsIn, ObjectValue, objectsIn, unknown } from "../../../lang/go/interpret/index.js";
import type { Atom, ExternalCall, Item, Value } from "../../../lang/go/interpret/index.js";
import type { Location } from "../../../model/index.js";
import { APPLIERS, DECLARATIVE } from "./declarative.js";
import { PRUNE_OPTION } from "./markers.js";
import { FunctionObserver } from "./function-observer.js";
import { nameOf } from "./words.js";

/** For each method, which of its arguments is the first option. */
const INIT_METHODS = new Map([
  ["Init", 2],
  ["InitWithName", 3],
]);
const GLOBAL_OPTIONS = `${DECLARATIVE}.Options`;

/** An option, or an applier. */
export interface Option {
  /** The call of the library's function that makes it. Without one it is unresolved. */
  readonly call?: ExternalCall;
  /** How the source spells it. */
  readonly text: string;
  readonly isConditional: boolean;
  /** For `WithApplier`, each applier that it may be given. */
  readonly appliers: readonly Option[];
}

export interface InitCall {
  /** The function that holds the call. */
  readonly func: GoFunction | undefined;
  readonly at: Location;
  readonly prototype: Item | undefined;
  readonly options: readonly Option[];
}

export class ReconcilerObserver extends FunctionObserver {
  readonly inits: InitCall[] = [];
  /** Where the root calls `WithApplyPrune`. */
  readonly pruneOptions: Location[] = [];
  /** What the root adds to `declarative.Options`, and so to every reconciler. */
  readonly globals: Record<"Begin" | "End", Option[]> = { Begin: [], End: [] };
  readonly #globalItems = new Set<Value>();

  isLibrary(id: string): boolean {
    return isFunctionOf(DECLARATIVE, id) || isFunctionOf(APPLIERS, id);
  }

  global({ id }: GoSymbol): Value | undefined {
    return id === GLOBAL_OPTIONS ? unknown({ symbol: id }) : undefined;
  }

  override shouldEnter(func: GoFunction, args: readonly Value[], receiver: Value | undefined): boolean {
    return func.file.package.importPath !== DECLARATIVE && super.shouldEnter(func, args, receiver);
  }

  override affectsResult(value: Value): boolean {
    return super.affectsResult(value) || this.holds(value, (atom) => callOf(DECLARATIVE, atom) !== undefined);
  }

  protected override buildsList(func: GoFunction): boolean {
    const result = func.mentions(/ReconcilerOption|Applier/) ? func.signature?.results[0]?.type : undefined;
    const element = result?.kind === "listType" ? result.element : result;
    return element !== undefined && /^ReconcilerOption$|Applier$/.test(lastName(element) ?? "");
  }

  call({ id, at }: ExternalCall): undefined {
    if (id === `${DECLARATIVE}.${PRUNE_OPTION}` && this.run.frame.func === this.root) this.pruneOptions.push(at);
    return undefined;
  }

  assigned(owner: ObjectValue, name: string, value: Value): void {
    if (owner.origin.symbol !== GLOBAL_OPTIONS) return;
    // In `Options.End = append(Options.End, x)`, only x is new.
    const isNew = (item: Item) =>
      !this.#globalItems.has(item.value) && objectsIn(item.value)[0]?.origin.owner !== owner;
    for (const item of listsIn({ value, at: this.run.at }).flat().filter(isNew)) {
      this.#globalItems.add(item.value);
      const options = this.#optionsOf(DECLARATIVE, item, this.isConditional);
      this.globals[name === "End" ? "End" : "Begin"].push(...options);
    }
  }

  override evaluated(expression: Expression, values: readonly Value[]): undefined {
    super.evaluated(expression, values);
    if (expression.kind === "call") this.#noteInit(expression);
    return undefined;
  }

  #noteInit(call: Call): void {
    const { callee, line, endLine } = call;
    const start = callee.kind === "selector" ? INIT_METHODS.get(callee.name) : undefined;
    if (callee.kind !== "selector" || start === undefined || call.args.length < start) return;
    const args = this.argumentsOf(call);
    const options = args.slice(start).flatMap((item) => this.#optionsOf(DECLARATIVE, item));

    const type = objectsIn(this.itemOf(callee.operand).value)[0]?.type;
    const member = type && memberOf(type, callee.name);
    const owners = member?.kind === "method" ? [member.owner] : member?.kind === "external" ? member.owners : [];
    const getsOptions = member?.kind !== "method" && options.some((option) => option.call);
    if (!getsOptions && !owners.some(({ path }) => path === DECLARATIVE)) return;
    const { func, file, statement } = this.run.frame;
    const at = { path: file.path, line, endLine, statementLine: statement?.line };
    this.inits.push({ func, at, prototype: args[1], options });
  }

  /** One for each thing that the item may be. */
  #optionsOf(path: string, item: Item, isConditional = false): Option[] {
    return item.value.map(({ atom }) => {
      const call = item.isSpread ? undefined : callOf(path, atom);
      const applier = call?.name === "WithApplier" ? call.items[0] : undefined;
      return {
        call,
        text: nameOf(this, item),
        isConditional: isConditional || item.branch !== undefined || item.value.length > 1,
        appliers: applier ? this.#optionsOf(APPLIERS, applier) : [],
      };
    });
  }
}

function isFunctionOf(path: string, id: string): boolean {
  return id.startsWith(`${path}.`);
}

function callOf(path: string, atom: Atom): ExternalCall | undefined {
  const call = atom instanceof ObjectValue ? atom.origin.call : undefined;
  return call?.id && isFunctionOf(path, call.id) ? call : undefined;
}
