// What an expression may be, scenario by scenario.
import { ALL_SCENARIOS, type Location, type Provenance, type Scenarios } from "../../../model/index.js";
import {
  underlying,
  type Call,
  type Expression,
  type Func,
  type GoFile,
  type GoFunction,
  type GoType,
} from "../index.js";
import type { Frame } from "./frame.js";
import { currentJournal, type Journal } from "./isolation.js";

/** The zero value of any type, `nil` included. */
export const ZERO = Symbol("zero");
/** Something that is set, however it is spelled: true, "true", a pointer that is not nil. */
export const NON_ZERO = Symbol("non-zero");

export type Atom = string | number | boolean | typeof ZERO | typeof NON_ZERO | ObjectValue | FunctionValue | ListValue;

/** One thing that a value may be. */
export interface Alternative {
  readonly atom: Atom;
  readonly scenarios: Scenarios;
  /** Where a string is written. */
  readonly at?: Location;
  /** A test such as `err != nil` has shown that it is not zero. */
  readonly isSet?: boolean;
  /** It is the value only on paths where one of these holds. */
  readonly provenance?: readonly Provenance[];
}

export type Value = readonly Alternative[];

/** A variable or a field. What is assigned to it later belongs to a `Path`. */
export interface Cell {
  readonly initial: Value;
  /** Its place in the store, once it has been assigned to. */
  slot?: number;
  /** A field that the code has only read: `initial` merely stands for whatever it holds. */
  readonly isPlaceholder?: boolean;
  /** Some condition has tested it, so a path may know more of it than the store does. */
  wasTested?: boolean;
}

/** A value depends on a switch, or may, and we can't tell how. */
export interface UnresolvedTest {
  /** The scenarios, each with a switch on, that it may set apart. */
  readonly scenarios: Scenarios;
  /** A clause: "the test passes through lib.Any, which can't be resolved". */
  readonly reason: string;
  /** It is an answer that may turn out to be a mere error, which tests nothing. */
  readonly exceptAsError?: boolean;
}

/** A call that is not followed: its code is outside the repository, or can't be found. */
export interface ExternalCall {
  /** The id of a function. A method has a `receiver` instead. */
  readonly id?: string;
  readonly receiver?: ObjectValue;
  /** All that the receiver may be, if there are several. `receiver` is the first. */
  readonly receivers?: readonly ObjectValue[];
  readonly name: string;
  /** The function value or interface method that is called, if the repository declares its type. */
  readonly signature?: Expression & { readonly kind: "funcType" };
  /** The repository may hold its code, but which function that is can't be told. */
  readonly isUnresolved?: boolean;
  /** With a final `...` spread out. */
  readonly args: readonly Value[];
  /** The same, with where each is written. */
  readonly items: readonly Item[];
  /** How many results the code takes from it. */
  readonly resultCount: number;
  readonly at: Location;
  readonly syntax?: Call;
}

/** A part of a string that only a real run could tell. */
export interface Hole {
  readonly value: Value;
  readonly syntax?: Expression;
}

export interface Origin {
  readonly type?: () => GoType | undefined;
  /** Known not to be nil or zero. */
  readonly isSet?: boolean;
  /** Where it is written out as a literal or declared. */
  readonly builtAt?: Location;
  /** The id of a constant, variable or function whose value is not known. */
  readonly symbol?: string;
  /** It is a field of `owner`. The name is `ELEMENT` for an element, and empty for `owner` under another type. */
  readonly owner?: ObjectValue;
  readonly name?: string;
  /** It is a result of this call. */
  readonly call?: ExternalCall;
  /** It is a pointer to this variable or field. */
  readonly pointee?: Cell;
  /** It is a string made of these. */
  readonly parts?: readonly (string | Hole)[];
  /** A collection gains one when a switch decides what is put into it. */
  unresolved?: UnresolvedTest;
}

/** The field that stands for every element of a map, or of a slice whose items are not known one by one. */
export const ELEMENT = "[]";
const MAX_TYPE_HINTS = 4;
const MAX_LINEAGE = 16;

const NO_FIELDS: ReadonlyMap<string, Cell> = new Map();

/**
 * Anything with an identity: an object that the code builds, or a value of which we know only the origin.
 * Runs make very many, and V8 is slow to define the fields of a class with this many subclasses. So these are not
 * `#` fields, and tsconfig.json has them assigned.
 */
export class ObjectValue {
  private cells: Map<string, Cell> | undefined = undefined;
  private hints: readonly (() => GoType | undefined)[] | undefined;
  private knownType: GoType | undefined = undefined;
  /** No further hint can change its type. */
  isConcrete = false;
  private ancestry: ObjectValue[] | undefined = undefined;
  /** The journal that needs no record of how it was: the one under which it was made, or last saved. */
  private savedIn = currentJournal();

  constructor(readonly origin: Origin = {}) {
    this.hints = origin.type && [origin.type];
  }

  /** Those that the code has given or read so far. */
  get fields(): ReadonlyMap<string, Cell> {
    return this.cells ?? NO_FIELDS;
  }

  setField(name: string, cell: Cell): void {
    this.beforeChange();
    (this.cells ??= new Map()).set(name, cell);
  }

  /** The most concrete type that it was seen under. Resolving one may parse, so this waits until it is asked. */
  get type(): GoType | undefined {
    const { hints } = this;
    if (!hints) return this.knownType;
    this.beforeChange();
    this.hints = undefined;
    for (const hint of hints) {
      const hinted = hint();
      this.isConcrete = hinted !== undefined && !isAbstract(hinted);
      if (this.isConcrete) return (this.knownType = hinted);
      this.knownType ??= hinted;
    }
    return this.knownType;
  }

  get typeId(): string | undefined {
    return this.type?.kind === "named" ? this.type.id : undefined;
  }

  /** The name of the field that it was read from, or of the call that gave it. */
  get name(): string {
    return this.origin.name ?? this.origin.call?.name ?? "";
  }

  seenAs(type: () => GoType | undefined): void {
    if (this.isConcrete || this.hints?.length === MAX_TYPE_HINTS) return;
    this.beforeChange();
    this.hints = this.hints ? [...this.hints, type] : [type];
  }

  /** A switch decides what is put into this collection. */
  markUnresolved(test: UnresolvedTest): void {
    this.beforeChange();
    this.origin.unresolved ??= test;
  }

  /** Itself, then what it was taken from, and so on: `a.B().C` gives C, B() and a. */
  get lineage(): readonly ObjectValue[] {
    if (this.ancestry) return this.ancestry;
    this.ancestry = [this];
    for (const { origin } of this.ancestry) {
      const source = origin.owner ?? origin.call?.receiver;
      if (source && this.ancestry.length < MAX_LINEAGE) this.ancestry.push(source);
    }
    return this.ancestry;
  }

  private beforeChange(): void {
    const journal = currentJournal();
    if (journal && this.savedIn !== journal) this.saveIn(journal);
  }

  private saveIn(journal: Journal): void {
    const { cells, hints, knownType, isConcrete, savedIn } = this;
    const { unresolved } = this.origin;
    journal.push(() => {
      Object.assign(this, { cells, hints, knownType, isConcrete, savedIn });
      if (this.origin.unresolved !== unresolved) this.origin.unresolved = unresolved;
    });
    this.cells = cells && new Map(cells);
    this.savedIn = journal;
  }
}

/** Whether a value of this type may really be of another. */
export function isAbstract(type: GoType): boolean {
  const base = underlying(type);
  if (base?.kind === "literal") return base.syntax.kind === "interfaceType";
  return /^(any|error|Object|ObjectList)$/.test(base?.name ?? "");
}

/** A field that the code never gave to a struct of its own making. It is nil, unless code out of our sight has set it. */
export function isUnsetField({ origin: { owner, name } }: ObjectValue): boolean {
  return owner?.origin.builtAt !== undefined && /^\w/.test(name ?? "");
}

/** A function of the repository as a value: declared, bound to a receiver, or a closure. */
export class FunctionValue {
  constructor(
    readonly target:
      | { readonly func: GoFunction; readonly receiver?: Value; readonly typeArgs: readonly (GoType | undefined)[] }
      | { readonly literal: Func; readonly file: GoFile; readonly outer: Frame },
  ) {}

  get syntax(): Func | undefined {
    return "func" in this.target ? this.target.func.syntax : this.target.literal;
  }
}

/** An element of a slice, or an argument. */
export interface Item {
  readonly value: Value;
  readonly at: Location;
  readonly syntax?: Expression;
  /** `value` is a slice that is not known, and the item stands for any number of elements. */
  readonly isSpread?: boolean;
  /** Present if the slice holds it on some paths only. Items that share this are on the same paths. */
  readonly branch?: object;
}

export function onBranch({ value, at, syntax, isSpread }: Item, branch: object): Item {
  return { value, at, syntax, isSpread, branch };
}

export const MAX_LIST_LENGTH = 256;

/** A slice whose elements are known. */
export class ListValue {
  constructor(readonly items: readonly Item[]) {}
}

/** What a variadic parameter holds when it is given nothing. Unlike other empty lists, it is sure to be empty. */
export const NO_ARGUMENTS = new ListValue([]);

/** Alternatives that all have one shape are read many times faster. */
export function alternativeOf(
  atom: Atom,
  scenarios: Scenarios,
  at?: Location,
  isSet?: boolean,
  provenance?: readonly Provenance[],
): Alternative {
  return { atom, scenarios, at, isSet, provenance };
}

export function withProvenance(each: Alternative, provenance: readonly Provenance[] | undefined): Alternative {
  return alternativeOf(each.atom, each.scenarios, each.at, each.isSet, provenance);
}

export function only(atom: Atom): Value {
  return [alternativeOf(atom, ALL_SCENARIOS)];
}

export function unknown(origin?: Origin): Value {
  return only(new ObjectValue(origin));
}

/** A switch that is on in these scenarios, and off in the others. */
export function onIn(scenarios: Scenarios): Value {
  return [alternativeOf(NON_ZERO, scenarios), alternativeOf(ZERO, ~scenarios)];
}

/** The value as it is in some scenarios. */
export function within(value: Value, scenarios: Scenarios): Value {
  if (scenarios === ALL_SCENARIOS || value.every((each) => (each.scenarios & ~scenarios) === 0)) return value;
  return value
    .filter((each) => each.scenarios & scenarios)
    .map((each) => alternativeOf(each.atom, each.scenarios & scenarios, each.at, each.isSet, each.provenance));
}

export function objectsIn(value: Value | undefined): ObjectValue[] {
  const sole = soleAtom(value);
  if (sole !== undefined) return sole instanceof ObjectValue ? [sole] : [];
  const objects: ObjectValue[] = [];
  for (const { atom } of value ?? []) if (atom instanceof ObjectValue) objects.push(atom);
  return objects;
}

export function objectsInAll(values: readonly (Value | undefined)[]): ObjectValue[] {
  const objects: ObjectValue[] = [];
  for (const value of values) objects.push(...objectsIn(value));
  return objects;
}

export function mayBeFunction(value: Value): boolean {
  return value.some(isFunction);
}

function isFunction({ atom }: Alternative): boolean {
  return atom instanceof FunctionValue;
}

/** All that a method is called on. */
export function receiversOf({ receiver, receivers }: ExternalCall): Value {
  return receivers?.map((each) => alternativeOf(each, ALL_SCENARIOS)) ?? (receiver ? only(receiver) : []);
}

/** What a value is, if it can be only one thing. */
export function soleAtom(value: Value | undefined): Atom | undefined {
  return value?.length === 1 ? value[0]?.atom : undefined;
}

export function stringIn(value: Value | undefined): string | undefined {
  const atom = soleAtom(value);
  return typeof atom === "string" ? atom : undefined;
}

/** The text of a constant, or the name of one whose value is not known. */
export function spellingOf(atom: Atom | undefined): string {
  if (typeof atom === "string") return atom;
  const symbol = atom instanceof ObjectValue ? atom.origin.symbol : undefined;
  return symbol?.slice(symbol.lastIndexOf(".") + 1) ?? "";
}

export function unresolvedIn(value: Value): UnresolvedTest | undefined {
  const atom = value.find(isUnresolved)?.atom;
  return atom instanceof ObjectValue ? atom.origin.unresolved : undefined;
}

function isUnresolved({ atom }: Alternative): boolean {
  return atom instanceof ObjectValue && atom.origin.unresolved !== undefined;
}

/** Whether an alternative is true, or more generally not zero. Undefined if it could be either. */
export function isNonZero({ atom, isSet }: Alternative): boolean | undefined {
  if (atom instanceof ObjectValue) return isSet === true || atom.origin.isSet === true || undefined;
  if (atom === NO_ARGUMENTS) return false;
  // A loop or a call that was not followed may have added to an empty list.
  if (atom instanceof ListValue) return atom.items.some(isCertain) || undefined;
  return atom instanceof FunctionValue || (atom !== ZERO && Boolean(atom));
}

/** Whether an item is exactly one element, on every path. */
export function isCertain({ branch, isSpread }: Item): boolean {
  return !branch && !isSpread;
}
