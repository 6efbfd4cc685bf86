// What an expression is, without regard to control flow. Each answer is undefined where it can't be told.
import { Budget, PastLimit } from "../../model/index.js";
import type { Expression, Local } from "./ast.js";
import type { GoFile } from "./file.js";
import type { GoFunction } from "./function.js";
import { symbolOf } from "./names.js";
import { declaredType, elementOf, memberOf, resolveType, underlying, type GoType, type NamedType } from "./types.js";
import { isTypeLiteral, walk, type Syntax } from "./walk.js";

/** Ends cycles, and definitions that double at each step. */
const MAX_STEPS = 2000;
const MAX_STRING_LENGTH = 1024 * 1024;

export type Constant = string | number | boolean;

/** The value of a literal, a constant, a `+` of these, or a variable that is given one and (if local) only that. */
export function constantOf(file: GoFile, expression: Expression): Constant | undefined {
  return bounded((budget) => fold(file, expression, budget));
}

function bounded<T>(resolve: (budget: Budget) => T | undefined): T | undefined {
  try {
    return resolve(new Budget({ steps: MAX_STEPS }));
  } catch (error) {
    if (error instanceof PastLimit) return undefined;
    throw error;
  }
}

function fold(file: GoFile, expression: Expression, budget: Budget): Constant | undefined {
  budget.spend();
  if (expression.kind === "string" || expression.kind === "number") return expression.value;
  if (expression.kind === "binary" && expression.operator === "+") {
    const left = fold(file, expression.left, budget);
    const right = fold(file, expression.right, budget);
    if (typeof left === "number" && typeof right === "number") return left + right;
    const fits = typeof left === "string" && typeof right === "string" && left.length < MAX_STRING_LENGTH;
    return fits ? left + right : undefined;
  }
  if (expression.kind === "call") {
    const [operand] = expression.args;
    const target = symbolOf(file, expression.callee);
    const converts = target?.id === "string" || target?.declaration?.kind === "type";
    return operand && converts ? fold(file, operand, budget) : undefined;
  }
  if (expression.kind === "name" && !expression.local && /^(true|false)$/.test(expression.name)) {
    return expression.name === "true";
  }
  const definition = definitionOf(file, expression);
  return definition && fold(definition.file, definition.value, budget);
}

/** The one expression that a name stands for: a top-level initialiser, or all that a local is ever given. */
export function definitionOf(file: GoFile, name: Expression): { file: GoFile; value: Expression } | undefined {
  if (name.kind === "name" && name.local) {
    const { sources, isParameter, line } = name.local;
    const [only] = sources;
    const isSole = only && sources.length === 1 && !isParameter && !only.range && only.index === 0;
    // `var x T`, given a value further down, also holds its zero value.
    return isSole && (!name.local.type || only.value.line === line) ? { file, value: only.value } : undefined;
  }
  const declaration = name.kind === "index" ? undefined : symbolOf(file, name)?.declaration;
  return declaration && "value" in declaration && declaration.value
    ? { file: declaration.file, value: declaration.value }
    : undefined;
}

/** The static type of a value. What a function from outside the repository returns is unknown. */
export function typeOf(file: GoFile, expression: Expression): GoType | undefined {
  return bounded((budget) => infer(file, expression, 0, budget));
}

function infer(file: GoFile, expression: Expression, result: number, budget: Budget): GoType | undefined {
  budget.spend();
  switch (expression.kind) {
    case "composite":
    case "assertion":
      return expression.type && result === 0 ? resolveType(file, expression.type) : undefined;
    case "unary":
    case "slice":
      return infer(file, expression.operand, 0, budget);
    case "index":
      return result === 0 ? elementOf(infer(file, expression.operand, 0, budget)) : undefined;
    case "func":
      return { kind: "literal", file, syntax: expression };
    case "call": {
      const { callee, args } = expression;
      const symbol = symbolOf(file, callee);
      if (args[0] && (symbol?.id === "new" || symbol?.id === "make")) return resolveType(file, args[0]);
      if (args[0] && symbol?.id === "append") return infer(file, args[0], 0, budget);
      if (symbol?.declaration?.kind === "type" || isTypeLiteral(callee)) return resolveType(file, callee);
      const called = underlying(infer(file, callee.kind === "index" && symbol ? callee.operand : callee, 0, budget));
      if (called?.kind !== "literal" || !("results" in called.syntax)) return undefined;
      const written = called.syntax.results[result]?.type;
      return written && resolveType(called.file, written, called.bound);
    }
    case "name":
      return expression.local ? inferLocal(file, expression.local, budget) : inferGlobal(file, expression, budget);
    case "selector": {
      if (symbolOf(file, expression)) return inferGlobal(file, expression, budget);
      const owner = infer(file, expression.operand, 0, budget);
      const member = owner && memberOf(owner, expression.name);
      return member?.kind === "method" ? signatureOf(member.func) : member?.kind === "field" ? member.type : undefined;
    }
    default:
      return undefined;
  }
}

function inferLocal(file: GoFile, { type, sources: [first] }: Local, budget: Budget): GoType | undefined {
  if (type) return resolveType(file, type);
  if (!first?.range) return first && infer(file, first.value, first.index, budget);
  return first.index === 1 ? elementOf(infer(file, first.value, 0, budget)) : undefined;
}

function inferGlobal(file: GoFile, name: Expression, budget: Budget): GoType | undefined {
  const declaration = symbolOf(file, name)?.declaration;
  if (!declaration || declaration.kind === "type") return undefined;
  if (declaration.kind === "func") return signatureOf(declaration);
  if (declaration.type) return resolveType(declaration.file, declaration.type);
  return declaration.value && infer(declaration.file, declaration.value, 0, budget);
}

function signatureOf({ file, syntax }: GoFunction): GoType | undefined {
  return syntax && { kind: "literal", file, syntax };
}

/** The function or method of the repository that `f`, `pkg.F` or `x.Method` names, called or not. */
export function functionOf(file: GoFile, expression: Expression): GoFunction | undefined {
  const symbol = symbolOf(file, expression);
  if (symbol) return symbol.declaration?.kind === "func" ? symbol.declaration : undefined;
  if (expression.kind !== "selector") return undefined;
  const owner = typeOf(file, expression.operand);
  const member = owner && memberOf(owner, expression.name);
  return member?.kind === "method" ? member.func : undefined;
}

function functionsThatMayUse(home: GoFile, name: string, markers: readonly string[]): GoFunction[] {
  return home.package.filesThatMayUse(name, markers).flatMap((file) => file.functionsMentioning(markers));
}

export interface Reference {
  readonly from: GoFunction;
  readonly expression: Expression;
  /** From the outermost statement of `from` down to the parent of `expression`, which for a call is the call. */
  readonly ancestors: readonly Syntax[];
}

/** Where other functions call a function or take it as a value. Calls through an interface are not found. */
export function referencesTo(target: GoFunction): Reference[] {
  const references: Reference[] = [];
  for (const from of functionsThatMayUse(target.file, target.name, [target.name])) {
    if (from === target) continue;
    walk(from.syntax?.body ?? [], (node, ancestors) => {
      const isNamesake = (node.kind === "name" || node.kind === "selector") && node.name === target.name;
      if (isNamesake && functionOf(from.file, node) === target) {
        references.push({ from, expression: node, ancestors: [...ancestors] });
      }
    });
  }
  return references;
}

/** What the repository's functions put into a field, in a literal of its type or by assignment. */
export function sourcesOfField({ declaration }: NamedType, name: string): { func: GoFunction; value: Expression }[] {
  const sources: { func: GoFunction; value: Expression }[] = [];
  if (!declaration) return sources;
  const { id } = declaredType(declaration);
  const isOwner = (other: GoType | undefined) => other?.kind === "named" && other.id === id;
  for (const func of functionsThatMayUse(declaration.file, name, [`${name}:`, `.${name} =`])) {
    walk(func.syntax?.body ?? [], (node) => {
      if (node.kind === "composite" && node.type) {
        const element = node.elements.find(({ key }) => key?.kind === "name" && key.name === name);
        if (element && isOwner(resolveType(func.file, node.type))) sources.push({ func, value: element.value });
      } else if (node.kind === "assign") {
        const [target] = node.targets;
        const [value] = node.values;
        const isField = target?.kind === "selector" && target.name === name;
        if (isField && value && isOwner(typeOf(func.file, target.operand))) sources.push({ func, value });
      }
    });
  }
  return sources;
}
