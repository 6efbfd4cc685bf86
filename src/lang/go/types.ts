// Written types and their members. Pointers make no difference here, so `*T` is `T`.
import { Memo, once, remember } from "../../model/index.js";
import type { Expression, Field } from "./ast.js";
import type { GoFile, TypeDeclaration } from "./file.js";
import type { GoFunction } from "./function.js";
import { symbolFor, symbolOf } from "./names.js";
import { isTypeLiteral, lastName, withoutPointer } from "./walk.js";

/** What the type parameters in scope stand for. */
export type TypeArguments = ReadonlyMap<string, GoType | undefined>;

export interface NamedType {
  readonly kind: "named";
  /** As for a `GoSymbol`, after following the repository's aliases. */
  readonly id: string;
  readonly path: string;
  readonly name: string;
  readonly declaration?: TypeDeclaration;
  readonly args: readonly (GoType | undefined)[];
}

/** A slice, map, struct, interface or function type, with what is needed to resolve its parts. */
export interface LiteralType {
  readonly kind: "literal";
  readonly file: GoFile;
  readonly syntax: Expression;
  readonly bound?: TypeArguments;
}

export type GoType = NamedType | LiteralType;

/** `through` names the embedded fields that promote it, outermost first. */
export type Member = { readonly through: readonly string[] } & (
  | { readonly kind: "method"; readonly func: GoFunction; readonly owner: NamedType }
  /** Also a method of an interface, whose type is a function type. */
  | { readonly kind: "field"; readonly field: Field; readonly file: GoFile; readonly type: GoType | undefined }
  /** The repository does not declare it, but one of these types from outside may. */
  | { readonly kind: "external"; readonly owners: readonly NamedType[] }
);

/** Ends cycles of aliases and of embedding. */
const MAX_HOPS = 16;

/** The type that a type expression denotes. */
export function resolveType(file: GoFile, written: Expression, bound?: TypeArguments, hops = 0): GoType | undefined {
  const syntax = withoutPointer(written);
  if (isTypeLiteral(syntax)) return { kind: "literal", file, syntax, bound };
  if (syntax.kind === "name" && bound?.has(syntax.name)) return bound.get(syntax.name);
  const symbol = hops < MAX_HOPS ? symbolOf(file, syntax) : undefined;
  if (!symbol) return undefined;
  const { id, path, name, declaration } = symbol;
  if (declaration && declaration.kind !== "type") return undefined;
  const args = syntax.kind === "index" ? syntax.indices.map((arg) => resolveType(file, arg, bound, hops + 4)) : [];
  if (!declaration?.isAlias) return { kind: "named", id, path, name, declaration, args };
  return resolveType(declaration.file, declaration.type, bind(declaration.typeParameters, args), hops + 1);
}

export function declaredType(declaration: TypeDeclaration): NamedType {
  const { id, path, name } = symbolFor(declaration);
  return { kind: "named", id, path, name, declaration, args: [] };
}

/** The type that a method belongs to. */
export function receiverTypeOf({ file, receiver }: GoFunction): NamedType | undefined {
  const declaration = receiver ? (file.lookUp(receiver) ?? file.package.lookUp(receiver)) : undefined;
  return declaration?.kind === "type" ? declaredType(declaration) : undefined;
}

export function bind(parameters: readonly string[], args: readonly (GoType | undefined)[]): TypeArguments | undefined {
  return parameters.length > 0 ? new Map(parameters.map((name, index) => [name, args[index]])) : undefined;
}

/** Follows `type A B` to a literal type, or to a name from outside the repository. */
export function underlying(type: GoType | undefined): GoType | undefined {
  if (type?.kind !== "named" || !type.declaration) return type;
  return type.args.length > 0 ? findUnderlying(type) : detailsOf(type.declaration, type).underlying();
}

interface Details {
  readonly underlying: () => GoType | undefined;
  readonly members: Memo<string, Member | undefined>;
}

/** A declaration belongs to one scan, so this holds nothing beyond it. */
const details = new WeakMap<TypeDeclaration, Details>();

/** For a declared type without arguments. */
function detailsOf(declaration: TypeDeclaration, type: NamedType): Details {
  return details.get(declaration) ?? addDetails(declaration, type);
}

function addDetails(declaration: TypeDeclaration, type: NamedType): Details {
  const members = new Memo((name: string) => findMember(type, name));
  return remember(details, declaration, () => ({ underlying: once(() => findUnderlying(type)), members }));
}

function findUnderlying(type: GoType): GoType | undefined {
  let current: GoType | undefined = type;
  for (let hops = 0; hops < MAX_HOPS; hops++) {
    if (current?.kind !== "named" || !current.declaration) return current;
    const { file, type: syntax, typeParameters } = current.declaration;
    current = resolveType(file, syntax, bind(typeParameters, current.args));
  }
  return undefined;
}

/** What a slice, array, channel or map holds. */
export function elementOf(type: GoType | undefined): GoType | undefined {
  const base = underlying(type);
  return base?.kind === "literal" && "element" in base.syntax
    ? resolveType(base.file, base.syntax.element, base.bound)
    : undefined;
}

/** The fields of a struct or the methods of an interface, without promoted ones. */
export function fieldsOf(type: GoType | undefined): readonly Field[] {
  const base = underlying(type);
  return base?.kind === "literal" && "fields" in base.syntax ? base.syntax.fields : [];
}

/** What `value.name` selects on a value of this type, promoted members included. Undefined if it has none. */
export function memberOf(type: GoType, name: string): Member | undefined {
  if (type.kind !== "named" || !type.declaration || type.args.length > 0) return findMember(type, name);
  return detailsOf(type.declaration, type).members.get(name);
}

function findMember(type: GoType, name: string): Member | undefined {
  const outside: NamedType[] = [];
  let throughOutside: readonly string[] | undefined;
  const seen = new Set<TypeDeclaration>();
  const queue = [{ type, through: [] as string[] }];
  for (const { type: owner, through } of queue) {
    const declaration = owner.kind === "named" ? owner.declaration : undefined;
    if (declaration && seen.has(declaration)) continue;
    if (declaration) seen.add(declaration);

    const base = underlying(owner);
    const fields = fieldsOf(base);
    const field = fields.find((candidate) => candidate.name === name);
    if (field && base?.kind === "literal") {
      return { kind: "field", field, file: base.file, type: resolveType(base.file, field.type, base.bound), through };
    }
    const func = declaration?.file.package.lookUp(`${declaration.name}.${name}`);
    if (func?.kind === "func" && owner.kind === "named") return { kind: "method", func, owner, through };
    if (base?.kind === "named") {
      outside.push(base);
      throughOutside ??= through;
    }
    if (base?.kind !== "literal") continue;
    for (const { embedded, type: syntax } of fields) {
      const inner = embedded ? resolveType(base.file, syntax, base.bound) : undefined;
      if (inner) queue.push({ type: inner, through: [...through, lastName(syntax) ?? "_"] });
    }
  }
  return throughOutside && { kind: "external", owners: outside, through: throughOutside };
}

/** A field's key in JSON. Empty if its own fields are inlined, undefined if it is left out. */
export function jsonNameOf({ name, tag, embedded }: Field): string | undefined {
  const written = /(?:^|\s)json:"([^",]*)/.exec(tag ?? "")?.[1];
  if (written === "-") return undefined;
  return written || (embedded ? "" : name);
}
