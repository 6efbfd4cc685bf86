import type { ts } from "ts-morph";
import { remember } from "../../model/index.js";
import type { Module } from "./module.js";
import type { Path } from "./path.js";
import type { Scope } from "./scope.js";

/** What an expression gives, as far as that can be told without running anything. */
export type Value =
  Literal | Text | List | Struct | Closure | Class | TypeDeclaration | Namespace | PromiseValue | Choice | Opaque;

type Primitive = string | number | boolean | null | undefined;

export interface Literal {
  readonly type: "literal";
  readonly value: Primitive;
  /** Where a string was written. */
  readonly node?: ts.Node;
}

/** A string of which some parts are not literals. */
interface Text {
  readonly type: "text";
  readonly parts: readonly Value[];
}

export interface List {
  readonly type: "list";
  items: Item[];
  /** The path on which the list was created. An item that is pushed under a further condition is conditional. */
  readonly born: Path;
}

export interface Item {
  readonly value: Value;
  /** The item is there only if this holds. */
  readonly when: Value;
  /** `...unknownList`: the item stands for any number of items. */
  readonly many?: boolean;
}

/** An object literal, an enum or an instance of a class. */
export interface Struct {
  readonly type: "struct";
  readonly slots: Map<string, Slot>;
  readonly born: Path;
  readonly class?: Class;
  /** The source of any further fields: an unknown that was spread in, or the result of a library's base constructor. */
  rest?: Value;
}

/** A variable or a field. */
export interface Slot {
  value: Value;
  /** Where it was declared or first set. */
  readonly node: ts.Node;
  /** The path on which it was last set. */
  assignedOn: Path;
}

export type FunctionNode = ts.FunctionLikeDeclaration & { readonly body: ts.ConciseBody };

export interface Closure {
  readonly type: "closure";
  readonly node: FunctionNode;
  readonly scope: Scope;
  /** Its `this`, and leading arguments, where those are bound. */
  readonly self?: Value;
  readonly bound?: readonly Value[];
  /** The function that was passed to the wrapper that returned this one. */
  readonly wraps?: Closure;
}

export interface Class {
  readonly type: "class";
  readonly node: ts.ClassLikeDeclaration;
  readonly scope: Scope;
  readonly base: Value | undefined;
  readonly statics: Struct;
}

/** An interface or type alias of the repository. */
export interface TypeDeclaration {
  readonly type: "type-declaration";
  readonly node: ts.InterfaceDeclaration | ts.TypeAliasDeclaration | ts.TypeLiteralNode;
  readonly scope: Scope;
}

interface Namespace {
  readonly type: "namespace";
  readonly module: Module;
}

/** What an async function returns. It is truthy, and throws only where it is awaited. */
export interface PromiseValue {
  readonly type: "promise";
  readonly value: Value;
  readonly rejects: Value;
}

/** One value or another. `&&` and `||` are choices too. */
interface Choice {
  readonly type: "choice";
  readonly test: Value;
  readonly then: Value;
  readonly otherwise: Value;
  /** The number of leaves in this tree of choices. */
  readonly outcomes: number;
}

/** A symbolic value, known only by how it was computed. Equal members and operations are the same object. */
export type Opaque = (Import | UnknownInput | Member | Result | Operation) & {
  /** What its type annotation names. */
  declared?: readonly Value[];
  /** The first variable that held it. */
  label?: string;
  /**
   * Other values that it may depend on: those stored in it, the tests around each store, and its callbacks'
   * results.
   */
  influences?: Value[];
};

/** A module that is not in the repository. Globals are members of the module `GLOBAL`. */
export interface Import {
  readonly type: "import";
  readonly module: string;
}

export const GLOBAL = "globalThis";

/** A parameter whose argument is not known, or anything else of which nothing is known. */
export interface UnknownInput {
  readonly type: "input";
}

export interface Member {
  readonly type: "member";
  readonly of: Value;
  readonly name: string;
}

/** The result of a call or `new` that could not be followed. */
export interface Result {
  readonly type: "result";
  readonly callee: Value;
  readonly args: readonly Value[];
  readonly node: ts.Node;
  /** The condition under which a callback passed to the call throws. The callee is likely to rethrow. */
  rejects?: Value;
}

/** An operator of the language, or "[]" (an unknown key), "each" (an element), "calls back" or "depends on". */
export interface Operation {
  readonly type: "operation";
  readonly operator: string;
  readonly operands: readonly Value[];
}

export const TRUE: Literal = { type: "literal", value: true };
export const FALSE: Literal = { type: "literal", value: false };
export const UNDEFINED: Literal = { type: "literal", value: undefined };

export function literal(value: Primitive, node?: ts.Node): Literal {
  if (typeof value === "boolean") return value ? TRUE : FALSE;
  return value === undefined ? UNDEFINED : { type: "literal", value, node };
}

export function unknown(): Opaque {
  return { type: "input" };
}

export function isOpaque(value: Value): value is Opaque {
  const { type } = value;
  return type === "import" || type === "input" || type === "member" || type === "result" || type === "operation";
}

export function stringOf(value: Value | undefined): string | undefined {
  return value?.type === "literal" && typeof value.value === "string" ? value.value : undefined;
}

/** A field that an object literal or instance is known to have. */
export function fieldOf(value: Value | undefined, name: string): Value | undefined {
  return value?.type === "struct" ? value.slots.get(name)?.value : undefined;
}

export function listOf(values: readonly Value[], born: Path): List {
  return { type: "list", items: values.map((value) => ({ value, when: TRUE })), born };
}

/** A list's values, if it is sure to hold exactly those. */
export function exactItems({ items }: List): Value[] | undefined {
  return items.every((item) => item.when === TRUE && !item.many) ? items.map((item) => item.value) : undefined;
}

/** The distinct leaves of a tree of choices. */
export function outcomesOf(value: Value): Value[] {
  if (value.type !== "choice") return [value];
  const seen = new Set<Value>([value]);
  for (const each of seen) if (each.type === "choice") seen.add(each.then).add(each.otherwise);
  return [...seen].filter((each) => each.type !== "choice");
}

export function opaqueMember(of: Value, name: string): Opaque {
  return derive(of, `.${name}`, { type: "member", of, name });
}

export function operation(operator: string, ...operands: Value[]): Opaque {
  const made: Opaque = { type: "operation", operator, operands };
  const anchor = operands.find((operand) => operand.type !== "literal");
  if (!anchor) return made;
  return derive(anchor, operands.length === 1 ? operator : `${operator} ${operands.map(identify).join()}`, made);
}

const derived = new WeakMap<Value, Map<string, Opaque>>();
const ids = new WeakMap<Value, number>();
let lastId = 0;

/** Gives the same object for the same derivation, so that two tests of `props.x` are seen to be one condition. */
function derive(from: Value, key: string, made: Opaque): Opaque {
  if (from.type === "literal") return made;
  const known = remember(derived, from, () => new Map<string, Opaque>());
  return remember(known, key, () => made);
}

function identify(value: Value): string {
  if (value.type === "literal") return JSON.stringify(value.value) ?? "undefined";
  if (!ids.has(value)) ids.set(value, ++lastId);
  return `#${ids.get(value)}`;
}
