// Dependencies are never installed, so no type checker can say what a parameter is. Its annotation can.
import { ts } from "ts-morph";
import { instanceMember } from "./classes.js";
import { evaluate, lookUp } from "./expressions.js";
import { MAX_OUTCOMES } from "./logic.js";
import { member } from "./members.js";
import type { Run } from "./run.js";
import type { Context } from "./scope.js";
import { declaredName } from "./syntax.js";
import {
  type Class,
  isOpaque,
  type Opaque,
  opaqueMember,
  outcomesOf,
  type TypeDeclaration,
  type Value,
} from "./value.js";

const MAX_ALIAS_DEPTH = 8;
/** Generic types that keep the members of their first argument. */
const TRANSPARENT_GENERICS = /^(Pick|Omit|Partial|Required|Readonly|NonNullable|Promise|Awaited)$/;

/** Records what an opaque value is declared to be. A known value needs no annotation. */
export function annotate(value: Value, type: ts.TypeNode | undefined, context: Context): Value {
  if (!type || (value.type === "choice" && value.outcomes > MAX_OUTCOMES)) return value;
  for (const outcome of outcomesOf(value).filter(isOpaque)) {
    if (!outcome.declared?.length) outcome.declared = namedBy(type, context, 0);
  }
  return value;
}

/** A member of an opaque value: what its declared class gives, or else an opaque with the member's declared type. */
export function declaredMember(owner: Opaque, name: string, run: Run): Value {
  const declaredClass = owner.declared?.find((type) => type.type === "class");
  if (declaredClass) return memberOfAnyInstance(declaredClass, owner, name, run);
  const value = opaqueMember(owner, name);
  for (const { node, scope } of owner.declared?.filter((type) => type.type === "type-declaration") ?? []) {
    const field = ts.isTypeAliasDeclaration(node)
      ? undefined
      : node.members.find((each) => declaredName(each) === name);
    if (field && ts.isPropertySignature(field)) annotate(value, field.type, { scope, run });
  }
  return value;
}

/**
 * A member of an unknown instance. Assume that all instances hold the same clients and functions, but not the same
 * data.
 */
function memberOfAnyInstance(declared: Class, owner: Opaque, name: string, run: Run): Value {
  const typical = run.program.typicalInstance(declared)?.slots.get(name)?.value;
  const isSharedByInstances = typical && ["closure", "struct", "result"].includes(typical.type);
  return isSharedByInstances ? typical : instanceMember(declared, owner, name, run);
}

/** The imports, classes and declarations that a type is made of. */
function namedBy(type: ts.TypeNode, context: Context, depth: number): Value[] {
  context.run.spend();
  if (ts.isUnionTypeNode(type) || ts.isIntersectionTypeNode(type)) {
    return type.types.flatMap((part) => namedBy(part, context, depth));
  }
  if (ts.isParenthesizedTypeNode(type)) return namedBy(type.type, context, depth);
  if (ts.isTypeLiteralNode(type)) return [{ type: "type-declaration", node: type, scope: context.scope }];
  if (!ts.isTypeReferenceNode(type)) return [];
  const [argument] = type.typeArguments ?? [];
  if (argument && TRANSPARENT_GENERICS.test(type.typeName.getText())) return namedBy(argument, context, depth);
  return expand(evaluateEntity(type.typeName, context), context.run, depth);
}

function expand(named: Value, run: Run, depth: number): Value[] {
  if (named.type !== "type-declaration") return named.type === "class" || isOpaque(named) ? [named] : [];
  return depth > MAX_ALIAS_DEPTH ? [] : expandDeclaration(named, run, depth + 1);
}

function expandDeclaration(declaration: TypeDeclaration, run: Run, depth: number): Value[] {
  const { node, scope } = declaration;
  if (ts.isTypeAliasDeclaration(node)) return namedBy(node.type, { scope, run }, depth);
  const bases = ts.isInterfaceDeclaration(node) ? (node.heritageClauses?.flatMap((clause) => clause.types) ?? []) : [];
  return [declaration, ...bases.flatMap((base) => expand(evaluate(base, { scope, run }), run, depth))];
}

function evaluateEntity(name: ts.EntityName, context: Context): Value {
  if (ts.isIdentifier(name)) return lookUp(name.text, context);
  return member(evaluateEntity(name.left, context), name.right.text, context.run);
}
