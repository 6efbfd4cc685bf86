// One run over a function that leads to a conversion: which sites it gets to, and which open switches decide that.
import { lastName, type Expression, type GoFunction, type GoType } from "../../../lang/go/index.js";
import type { Statement, Syntax } from "../../../lang/go/index.js";
import {
  callFunction,
  evaluate,
  followCallbacks,
  FunctionValue,
  ListValue,
  ObjectValue,
  objectsIn,
  soleAtom,
  stringIn,
  truthOf,
  unresolvedIn,
  valuesIn,
  ZERO,
  type Alternative,
  type ExternalCall,
  type Frame,
  type Path,
  type Truth,
  type UnresolvedTest,
  type Value,
} from "../../../lang/go/interpret/index.js";
import type { Location, Scenarios, SwitchStates } from "../../../model/index.js";
import { Callbacks } from "./callbacks.js";
import type { Callers } from "./callers.js";
import { isBooleanLiteral, isPredicate } from "./conditions.js";
import { usesOfCopies } from "./copies.js";
import { Decisions, type Decision } from "./decisions.js";
import { locationIn } from "./frames.js";
import { Filters, textsIn, type Filtering } from "./filters.js";
import { nodesOf, type ModuleCode } from "./module-code.js";
import { isOpenRead, SwitchObserver } from "./switch-observer.js";
import { INJECT_KEY, isCertText, localOf, wordsOf, WRANGLER_KEY } from "./words.js";

/** Functions of libraries, such as `SetMetaDataAnnotation` and `RemoveNestedField`. */
const WRITES_KEY = /^(Set|Add|With|Put)\w*Annotation|^SetNested/;
const DELETES_KEY = /^(Remove|Delete|Clear|Unset|Omit)/;
/** A JSON patch or a merge patch that deletes an inject annotation. */
const DELETING_PATCH = /\.io~1inject-|\/inject-[\w-]+": *null/;

export type Action = "add" | "delete-annotation" | "filter-certificates" | "delete-certificate";

/** What a run knows of the module. */
export interface Conversion {
  readonly code: ModuleCode;
  /** The functions whose text names wrangler's key, or something of cert-manager's. A site belongs to the nearest. */
  readonly adders: ReadonlySet<GoFunction>;
  readonly removers: ReadonlySet<GoFunction>;
  readonly callers: Callers;
}

export interface Site {
  readonly action: Action;
  readonly func: GoFunction;
  readonly statement: Statement;
  readonly at: Location;
}

/** One time that a run gets to a site. */
export interface Arrival {
  readonly site: Site;
  readonly scenarios: Scenarios;
  /** Whether it takes effect also depends on these, which can't be followed: "the entry for drop". */
  readonly doubts: readonly string[];
}

export interface Outcome {
  readonly arrivals: readonly Arrival[];
  readonly decisions: readonly Decision[];
  /** The scenarios that get to a site, or to what may be a filter. */
  readonly active: Scenarios;
}

export class ConversionObserver extends SwitchObserver {
  readonly #callbacks: Callbacks;
  readonly #filters = new Filters(this.run);
  /** Each with the uses of the copy that it changes, if it changes one. */
  readonly #arrivals: (Arrival & { readonly usesOfCopy: readonly Syntax[] })[] = [];
  readonly #decisions = new Decisions(this.run);
  /** The scenarios in which each variable was read. */
  readonly #reached = new Map<Syntax, Scenarios>();
  #active: Scenarios = 0;

  constructor(
    private readonly conversion: Conversion,
    root: GoFunction,
    states: readonly SwitchStates[],
  ) {
    super(conversion.code, root, states);
    this.#callbacks = new Callbacks(this.run, conversion.callers);
  }

  follow(): Outcome {
    this.#callbacks.callAllAfter(callFunction(this.run, this.root));
    const arrivals = this.#arrivals.flatMap((arrival) => this.#takingEffect(arrival, arrival.usesOfCopy));
    return { arrivals, decisions: this.#decisions.all, active: this.#active };
  }

  // Which code is followed.

  override shouldEnter(func: GoFunction, args: readonly Value[] = [], receiver: Value = []): boolean {
    if (super.shouldEnter(func) || this.conversion.callers.levels.has(func)) return true;
    if (args.some((arg) => this.affectsResult(arg)) || textsIn(receiver).some(isCertText)) return true;
    // `r.SetupWithManager(mgr)` hands `r` to a library, which calls its `Reconcile`.
    this.#callbacks.call(receiver);
    return false;
  }

  /** A helper may be given a key, a kind, a predicate, a step, or a flag to set. */
  affectsResult(arg: Value): boolean {
    return (
      textsIn(arg).some(isCertText) ||
      arg.some(({ atom }) => atom instanceof FunctionValue && isPredicate(atom.syntax)) ||
      objectsIn(arg).some(({ origin }) => origin.pointee) ||
      this.#callbacks.areIn(arg)
    );
  }

  // What happens.

  override beforeStatement(statement: Statement): void {
    super.beforeStatement(statement);
    this.#callbacks.beforeStatement();
    this.#filters.beforeStatement(statement);
    if (this.#filters.isSupposing) return;
    if (statement.kind === "for" && this.#holderOf("filter-certificates")) {
      this.#noteFilter(this.#filters.inLoop(statement), statement.line);
    }
    // `strip = true` decides what happens later. So does `step = noop`, which shows when the old value is read.
    if (statement.kind !== "assign" || statement.operator !== "=") return;
    for (const target of statement.targets) if (localOf(target)) evaluate(this.run, target);
    if (statement.values.some(isBooleanLiteral)) this.#noteEffect();
  }

  override evaluated(expression: Expression, computed: readonly Value[]): readonly Value[] {
    const values = super.evaluated(expression, computed);
    const [value = []] = values;
    const { frame, path } = this.run;
    const read = unresolvedIn(value);
    if (isOpenRead(read)) this.#decisions.noteUse(read, expression.line);

    const local = localOf(expression);
    if (local) this.#reached.set(expression, path.scenarios | (this.#reached.get(expression) ?? 0));
    const isReceiver = local !== undefined && local === frame.func?.syntax?.receiver;
    if (!isReceiver && this.#callbacks.areIn(value)) this.#noteEffect();

    if (!local && DELETING_PATCH.test(stringIn(value) ?? "")) this.#noteSite("delete-annotation", expression.line);
    if (deletesCertificate(frame, expression)) this.#noteSite("delete-certificate", expression.line);
    return values;
  }

  override call(call: ExternalCall): readonly Value[] | undefined {
    const known = this.#filters.call(call);
    if (known) return [known];
    const { name, args, at } = call;
    const texts = args.flatMap(valuesIn).map((arg) => stringIn(arg) ?? "");
    if (WRITES_KEY.test(name) && texts.includes(WRANGLER_KEY)) this.#noteSite("add", at.line);
    if (DELETES_KEY.test(name) && texts.some((text) => INJECT_KEY.test(text))) {
      this.#noteSite("delete-annotation", at.line);
    }
    const filtering = this.#filters.isSupposing ? undefined : this.#filters.inCall(call);
    this.#noteFilter(filtering, at.line);

    // In `lib.When(Wrangler, step)`, the other argument may decide whether the step runs.
    const mayDecide = args.some((arg) => this.isNamedConstant(arg) || isAnswer(arg));
    const keptIn = mayDecide ? `${name} at line ${at.line}` : undefined;
    for (const arg of args) this.#callbacks.call(arg, keptIn);
    const setsVariables = (arg: Value) => arg.some(assignsCaptured) && !this.#callbacks.areIn(arg);
    followCallbacks(this.run, { ...call, args: args.filter(setsVariables) });
    return super.call(call);
  }

  stored(map: Value, key: Value, value: Value | undefined): void {
    this.#filters.stored(map, key);
    this.#callbacks.stored(value ?? []);

    const { statement } = this.run.frame;
    const isAssignment = statement?.kind === "assign" && statement.targets.some(({ kind }) => kind === "index");
    const literal = value && !isAssignment ? objectsIn(map)[0]?.origin.builtAt : undefined;
    const line = literal?.line ?? this.run.line;
    const text = stringIn(key) ?? "";
    // `nil` deletes in a merge patch, and wrangler ignores an empty name.
    const atom = value ? soleAtom(value) : ZERO;
    const deletes = atom === ZERO || atom === "";
    // `true` and `{}` only make a set of keys.
    const isMarker = atom === true || objectsIn(value).some(({ origin }) => origin.builtAt && origin.isSet);
    if (deletes && INJECT_KEY.test(text)) this.#noteSite("delete-annotation", line);
    if (!deletes && !isMarker && text === WRANGLER_KEY) this.#noteSite("add", line);
  }

  assigned(owner: ObjectValue, name: string, value: Value): void {
    this.#callbacks.assigned(owner, name, value);
  }

  onUnresolved(read: UnresolvedTest, { scenarios }: Path): void {
    if (!isOpenRead(read)) return;
    // What a helper does under other switches is its own affair, until its result is tested.
    if (read.switch.kind === "gate" || this.#leadsToSite(this.#decisions.tester)) this.#decisions.add(read, scenarios);
  }

  // Tests of an item, while a filter is followed.

  override equal(left: Value, right: Value): Truth | undefined {
    const known = this.#filters.equal(left, right);
    const truth = known ? truthOf(known) : super.equal(left, right);
    if (isOpenRead(truth?.unresolved)) this.#decisions.noteUse(truth.unresolved, this.run.line);
    return truth;
  }

  index(map: Value, key: Value): Value | undefined {
    return this.#filters.index(map, key);
  }

  hasType(_: Value, type: GoType | undefined): Truth | undefined {
    const known = this.#filters.hasType(type);
    return known && truthOf(known);
  }

  #leadsToSite(frame: Frame | undefined): boolean {
    if (!frame?.func || this.conversion.callers.levels.has(frame.func)) return true;
    return [...frame.locals.values()].some(({ initial }) => this.affectsResult(initial));
  }

  /** Makes the interpreter follow every call of the functions at hand, and report the open tests around here. */
  #noteEffect(): void {
    this.run.effectCount++;
    this.run.switchReads++;
  }

  #noteFilter(filtering: Filtering | undefined, line: number): void {
    if (!filtering) return;
    this.#active |= this.run.path.scenarios;
    this.#noteEffect();
    const action = filtering.dropsCertificates ? "filter-certificates" : "delete-annotation";
    this.#noteSite(action, line, filtering.scenarios);
  }

  #noteSite(action: Action, line: number, scenarios = this.run.path.scenarios): void {
    const holder = this.#holderOf(action);
    if (!holder?.func || !holder.statement || !scenarios || this.#filters.isSupposing) return;
    this.#active |= scenarios;
    this.#noteEffect();

    const site = { action, func: holder.func, statement: holder.statement, at: locationIn(this.run, holder, line) };
    const { doubts } = this.#callbacks;
    const usesOfCopy = this.run.frames.flatMap(({ func, statement }) =>
      func && statement ? usesOfCopies(this.code, func, statement) : [],
    );
    // A switch may decide what is put into a list, as in `if on { targets = objects }; add(targets)`.
    const empty = scenarios & this.run.loops.reduce((all, list) => all | emptyIn(list ?? []), 0);
    this.#arrivals.push(
      { site, scenarios: scenarios & ~empty, doubts, usesOfCopy },
      { site, scenarios: empty, doubts: [...doubts, "a list that may stay empty"], usesOfCopy },
    );
  }

  /** A change to a copy counts where the copy is used. Elsewhere we can't tell, since a copy may be shallow. */
  #takingEffect({ site, scenarios, doubts }: Arrival, usesOfCopy: readonly Syntax[]): Arrival[] {
    const used = usesOfCopy.reduce((all, use) => all | (this.#reached.get(use) ?? 0), 0);
    const unused = usesOfCopy.length > 0 ? scenarios & ~used : 0;
    return [
      { site, scenarios: scenarios & ~unused, doubts },
      { site, scenarios: unused, doubts: [...doubts, `the copy that ${site.func.name} changes`] },
    ].filter((arrival) => arrival.scenarios);
  }

  #holderOf(action: Action): Frame | undefined {
    const holders = action === "add" ? this.conversion.adders : this.conversion.removers;
    return this.run.frames.find(({ func, syntax }) => func && syntax && holders.has(func));
  }
}

/** `client.Delete(ctx, certificate)` */
function deletesCertificate({ file }: Frame, call: Expression): boolean {
  if (call.kind !== "call" || !/^Delete(AllOf|Collection)?$/.test(lastName(call.callee) ?? "")) return false;
  return wordsOf(file, call).some((word) => /^Certificate(s|List)?$/.test(word));
}

/** `wait.Poll(…, func() error { ready = true; … })` */
function assignsCaptured({ atom }: Alternative): boolean {
  const closure = atom instanceof FunctionValue && "literal" in atom.target ? atom.target.literal : undefined;
  const isCaptured = (target: Expression) => (localOf(target)?.line ?? Infinity) < (closure?.line ?? 0);
  return nodesOf(closure?.body ?? []).some((node) => node.kind === "assign" && node.targets.some(isCaptured));
}

/** The scenarios in which a list is only declared, and nothing is seen to fill it. */
function emptyIn(list: Value): Scenarios {
  const isEmpty = ({ atom }: Alternative) => {
    if (atom instanceof ObjectValue) return atom.origin.builtAt !== undefined && !atom.origin.isSet;
    return atom === ZERO || (atom instanceof ListValue && atom.items.length === 0);
  };
  const scenariosOf = (value: Value) => value.reduce((all, { scenarios }) => all | scenarios, 0);
  return scenariosOf(list) & ~scenariosOf(list.filter((each) => !isEmpty(each)));
}

function isAnswer(value: Value): boolean {
  return unresolvedIn(value) !== undefined || value.some(({ atom }) => typeof atom === "boolean");
}
