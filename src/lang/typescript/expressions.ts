import { ts } from "ts-morph";
import { annotate } from "./annotations.js";
import { assign } from "./bindings.js";
import { awaited, closureOf, evaluateCall } from "./calls.js";
import { classOf, superMember } from "./classes.js";
import { equals, isAbsent, mapOutcomes, not } from "./logic.js";
import { hasMember, itemsOf, member, memberAt, setMember, spreadInto, structOf } from "./members.js";
import { narrow } from "./path.js";
import type { Context } from "./scope.js";
import { isAssignment, isIncrement, isTransparent } from "./syntax.js";
import { concat } from "./text.js";
import {
  FALSE,
  GLOBAL,
  type Item,
  type List,
  literal,
  opaqueMember,
  operation,
  TRUE,
  UNDEFINED,
  unknown,
  type Value,
} from "./value.js";

const { SyntaxKind } = ts;

export function evaluate(node: ts.Expression, context: Context): Value {
  const { run } = context;
  run.spend();
  if (ts.isIdentifier(node)) return lookUp(node.text, context);
  if (ts.isStringLiteralLike(node)) return literal(node.text, node);
  if (ts.isNumericLiteral(node)) return literal(Number(node.text));
  if (ts.isRegularExpressionLiteral(node)) return { type: "result", callee: lookUp("RegExp", context), args: [], node };
  if (ts.isPropertyAccessExpression(node)) {
    if (node.expression.kind === SyntaxKind.SuperKeyword) return superMember(node.name.text, context);
    return member(evaluate(node.expression, context), node.name.text, run);
  }
  if (ts.isElementAccessExpression(node)) {
    return memberAt(evaluate(node.expression, context), evaluate(node.argumentExpression, context), run);
  }
  if (ts.isCallLikeExpression(node) && !ts.isBinaryExpression(node)) return evaluateCall(node, context);
  if (ts.isAssertionExpression(node)) return annotate(evaluate(node.expression, context), node.type, context);
  if (isTransparent(node)) return evaluate(node.expression, context);
  if (ts.isAwaitExpression(node)) return awaited(evaluate(node.expression, context), node, run);
  if (isAssignment(node)) return evaluateAssignment(node, context);
  if (ts.isBinaryExpression(node)) return evaluateBinary(node, node.operatorToken.getText(), context);
  if (ts.isConditionalExpression(node)) {
    const then = () => evaluate(node.whenTrue, context);
    const otherwise = () => evaluate(node.whenFalse, context);
    return run.fork(evaluate(node.condition, context), node.condition, then, otherwise);
  }
  if (ts.isTemplateExpression(node)) {
    const { strings, values } = evaluateTemplate(node, context);
    return concat(strings.flatMap((string, index) => [string, values[index] ?? literal("")]));
  }
  if (ts.isObjectLiteralExpression(node)) return evaluateObject(node, context);
  if (ts.isArrayLiteralExpression(node)) {
    const list: List = { type: "list", items: evaluateItems(node.elements, context), born: run.path };
    run.observer.lists?.(list);
    return list;
  }
  if (ts.isArrowFunction(node) || ts.isFunctionExpression(node)) return closureOf(node, context);
  if (ts.isClassExpression(node)) return classOf(node, context);
  return evaluateUnary(node, context) ?? evaluateKeyword(node, context);
}

export function lookUp(name: string, { scope, run }: Context): Value {
  return scope.read(name, run) ?? (name === "undefined" ? UNDEFINED : opaqueMember(run.program.external(GLOBAL), name));
}

export function evaluateTemplate(node: ts.TemplateLiteral, context: Context): { strings: Value[]; values: Value[] } {
  if (!ts.isTemplateExpression(node)) return { strings: [literal(node.text, node)], values: [] };
  const strings = [node.head, ...node.templateSpans.map((span) => span.literal)];
  return {
    strings: strings.map((string) => literal(string.text, string)),
    values: node.templateSpans.map((span) => evaluate(span.expression, context)),
  };
}

/** The elements of an array literal, or the arguments of a call. */
export function evaluateItems(nodes: readonly ts.Expression[], context: Context): Item[] {
  return nodes.flatMap((node) =>
    ts.isSpreadElement(node)
      ? itemsOf(evaluate(node.expression, context), context.run)
      : [{ value: evaluate(node, context), when: TRUE }],
  );
}

export function evaluateName(name: ts.PropertyName, context: Context): Value {
  return ts.isComputedPropertyName(name) ? evaluate(name.expression, context) : literal(name.text);
}

function evaluateKeyword(node: ts.Expression, { scope, run }: Context): Value {
  switch (node.kind) {
    case SyntaxKind.TrueKeyword:
      return TRUE;
    case SyntaxKind.FalseKeyword:
      return FALSE;
    case SyntaxKind.NullKeyword:
      return literal(null);
    case SyntaxKind.ThisKeyword:
      return scope.read("this", run) ?? unknown();
    default:
      return unknown();
  }
}

function evaluateUnary(node: ts.Expression, context: Context): Value | undefined {
  if (isIncrement(node)) return assign(node.operand, unknown(), context);
  if (ts.isDeleteExpression(node)) return assign(node.expression, UNDEFINED, context);
  if (ts.isPrefixUnaryExpression(node)) {
    const operand = evaluate(node.operand, context);
    if (node.operator === SyntaxKind.ExclamationToken) return not(operand);
    const isNegative = node.operator === SyntaxKind.MinusToken && operand.type === "literal";
    return isNegative ? literal(-Number(operand.value)) : operation(node.getText().charAt(0), operand);
  }
  if (ts.isTypeOfExpression(node)) {
    return mapOutcomes(evaluate(node.expression, context), (operand) =>
      operand.type === "literal" ? literal(typeof operand.value) : operation("typeof", operand),
    );
  }
  if (!ts.isVoidExpression(node) && !ts.isYieldExpression(node)) return undefined;
  if (node.expression) evaluate(node.expression, context);
  return ts.isVoidExpression(node) ? UNDEFINED : unknown();
}

function evaluateAssignment(node: ts.BinaryExpression, context: Context): Value {
  const operator = node.operatorToken.getText().slice(0, -1);
  return assign(node.left, operator ? evaluateBinary(node, operator, context) : evaluate(node.right, context), context);
}

function evaluateBinary(node: ts.BinaryExpression, operator: string, context: Context): Value {
  const { run } = context;
  const left = evaluate(node.left, context);
  const right = () => evaluate(node.right, context);
  switch (operator) {
    case "&&":
      return run.fork(left, node.left, right, () => (left.type === "literal" ? left : FALSE));
    case "||":
      return run.fork(left, node.left, () => left, right);
    case "??":
      return run.fork(isAbsent(left), node.left, right, () => narrow(left, run.path));
    case "==":
    case "===":
      return equals(left, right(), operator);
    case "!=":
    case "!==":
      return not(equals(left, right(), operator === "!=" ? "==" : "==="));
    case "in":
      return hasMember(right(), left, run);
    case "instanceof": {
      const type = right();
      return mapOutcomes(left, (outcome) => operation(operator, outcome, type));
    }
    case "+":
      return add(left, right());
    case ",":
      return right();
    default:
      return operation(operator, left, right());
  }
}

function add(left: Value, right: Value): Value {
  const isNumber = (value: Value) => value.type === "literal" && typeof value.value === "number";
  const isString = (value: Value) => value.type === "text" || (value.type === "literal" && !isNumber(value));
  const isSum = (isNumber(left) || isNumber(right)) && !isString(left) && !isString(right);
  return isSum ? operation("+", left, right) : concat([left, right]);
}

function evaluateObject(node: ts.ObjectLiteralExpression, context: Context): Value {
  const { run } = context;
  const struct = structOf(run);
  for (const property of node.properties) {
    if (ts.isSpreadAssignment(property)) {
      spreadInto(struct, evaluate(property.expression, context), property, run);
      continue;
    }
    const name = evaluateName(property.name, context);
    let value: Value;
    if (ts.isPropertyAssignment(property)) value = evaluate(property.initializer, context);
    else if (ts.isShorthandPropertyAssignment(property)) value = evaluate(property.name, context);
    else value = ts.isMethodDeclaration(property) ? closureOf(property, context, struct) : unknown();
    // A call in an earlier property may have lengthened the path, which makes no property conditional.
    setMember(struct, name, value, property, run, TRUE);
  }
  return struct;
}
