import { ts } from "ts-morph";
import { annotate } from "./annotations.js";
import { evaluate, evaluateName } from "./expressions.js";
import { isAbsent } from "./logic.js";
import { itemsOf, member, memberAt, setMember, spreadInto, structOf } from "./members.js";
import { narrow } from "./path.js";
import type { Context, Scope } from "./scope.js";
import { descendants, unwrap } from "./syntax.js";
import { exactItems, isOpaque, literal, stringOf, UNDEFINED, unknown, type Value } from "./value.js";

/** Declares a variable, with the given value or else its initialiser's. */
export function declareVariable(node: ts.VariableDeclaration, context: Context, given?: Value): void {
  const initial = given ?? (node.initializer ? evaluate(node.initializer, context) : UNDEFINED);
  const value = annotate(initial, node.type, context);
  if (ts.isCatchClause(node.parent) || node.parent.flags & ts.NodeFlags.BlockScoped)
    return bind(node.name, value, context);

  let scope: Scope = context.scope;
  while (!scope.isFunction && scope.parent) scope = scope.parent;
  if (scope !== context.scope && ts.isIdentifier(node.name) && scope.has(node.name.text))
    assign(node.name, value, context);
  else bind(node.name, value, { ...context, scope });
}

export function declareParameter(node: ts.ParameterDeclaration, argument: Value, context: Context): Value {
  const value = withDefault(annotate(argument, node.type, context), node.initializer, context);
  bind(node.name, value, context);
  return value;
}

/** The names that a declaration's pattern binds. */
export function boundNames(name: ts.BindingName): string[] {
  if (ts.isIdentifier(name)) return [name.text];
  return name.elements.flatMap((element) => (ts.isBindingElement(element) ? boundNames(element.name) : []));
}

function bind(name: ts.BindingName, value: Value, context: Context): void {
  if (ts.isIdentifier(name)) {
    if (isOpaque(value)) value.label ??= name.text;
    return context.scope.declare(name.text, value, name.parent, context.run);
  }
  const taken: (string | undefined)[] = [];
  name.elements.forEach((element, index) => {
    if (!ts.isBindingElement(element)) return;
    if (element.dotDotDotToken) return bind(element.name, restOf(value, index, taken, element, context), context);
    const property = element.propertyName ?? (ts.isIdentifier(element.name) ? element.name : undefined);
    const key = ts.isObjectBindingPattern(name) && property ? evaluateName(property, context) : literal(index);
    taken.push(stringOf(key));
    bind(element.name, withDefault(memberAt(value, key, context.run), element.initializer, context), context);
  });
}

function restOf(
  value: Value,
  index: number,
  taken: readonly (string | undefined)[],
  node: ts.BindingElement,
  { run }: Context,
): Value {
  if (isOpaque(value)) return value;
  if (ts.isArrayBindingPattern(node.parent)) {
    const items = itemsOf(value, run);
    const isExact = exactItems({ type: "list", items: items.slice(0, index), born: run.path });
    return isExact ? { type: "list", items: items.slice(index), born: run.path } : unknown();
  }
  const rest = structOf(run);
  spreadInto(rest, value, node, run);
  for (const name of taken) if (name !== undefined) rest.slots.delete(name);
  return rest;
}

function withDefault(value: Value, fallback: ts.Expression | undefined, context: Context): Value {
  if (!fallback) return value;
  const { run } = context;
  const otherwise = () => evaluate(fallback, context);
  const given = () => narrow(value, run.path);
  return run.fork(isAbsent(value), fallback, otherwise, given);
}

/** `target = value`. */
export function assign(expression: ts.Expression, value: Value, context: Context): Value {
  const { scope, run } = context;
  const target = unwrap(expression);
  if (ts.isIdentifier(target)) {
    scope.write(target.text, value, run);
  } else if (ts.isPropertyAccessExpression(target)) {
    setMember(evaluate(target.expression, context), literal(target.name.text), value, target, run);
  } else if (ts.isElementAccessExpression(target)) {
    setMember(evaluate(target.expression, context), evaluate(target.argumentExpression, context), value, target, run);
  } else {
    for (const node of descendants(target)) {
      if (!ts.isIdentifier(node)) continue;
      const isPlain = ts.isShorthandPropertyAssignment(node.parent) && node.parent.parent === target;
      scope.write(node.text, isPlain ? member(value, node.text, run) : unknown(), run);
    }
  }
  return value;
}
