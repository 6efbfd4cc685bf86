import type { Expression, Statement } from "./ast.js";

export type Syntax = Expression | Statement;

/**
 * Visits every statement and expression under `roots` in the order of the source, function literals
 * included. `ancestors` runs from the outermost to the parent, and is reused: copy it to keep it.
 * Return false to pass over a node's children.
 */
export function walk(
  roots: readonly Syntax[],
  visit: (node: Syntax, ancestors: readonly Syntax[]) => boolean | void,
): void {
  const ancestors: Syntax[] = [];
  const enter = (node: Syntax | undefined): void => {
    if (!node || visit(node, ancestors) === false) return;
    ancestors.push(node);
    forEachChild(node, enter);
    ancestors.pop();
  };
  roots.forEach(enter);
}

/** Whether any node that `walk` visits passes a test. */
export function someNode(
  roots: readonly Syntax[],
  test: (node: Syntax, ancestors: readonly Syntax[]) => boolean,
): boolean {
  let isFound = false;
  walk(roots, (node, ancestors) => !(isFound ||= test(node, ancestors)));
  return isFound;
}

function forEachChild(node: Syntax, enter: (child: Syntax | undefined) => void): void {
  switch (node.kind) {
    case "selector":
    case "unary":
    case "slice":
    case "assertion":
      return enter(node.operand);
    case "call":
      enter(node.callee);
      return node.args.forEach(enter);
    case "composite":
      enter(node.type);
      return node.elements.forEach(({ key, value }) => [key, value].forEach(enter));
    case "binary":
      return [node.left, node.right].forEach(enter);
    case "index":
      enter(node.operand);
      return node.indices.forEach(enter);
    case "func":
    case "block":
      return node.body.forEach(enter);
    case "assign":
      node.targets.forEach(enter);
      return node.values.forEach(enter);
    case "if":
      return [node.init, node.condition, ...node.then, ...node.otherwise].forEach(enter);
    case "for":
      return [node.init, node.condition, node.post, node.range, ...node.body].forEach(enter);
    case "switch":
      return [node.init, node.subject, ...node.cases.flatMap(({ values, body }) => [...values, ...body])].forEach(
        enter,
      );
    case "expression":
    case "defer":
    case "go":
      return enter(node.value);
    case "return":
      return node.values.forEach(enter);
    default:
      return;
  }
}

/** `[]T`, `map[K]V`, `struct{…}`, `interface{…}` or `func(…)`, as opposed to the name of a type. */
export function isTypeLiteral({ kind }: Expression): boolean {
  return (
    kind === "listType" ||
    kind === "mapType" ||
    kind === "structType" ||
    kind === "interfaceType" ||
    kind === "funcType"
  );
}

/** The expression without the `&` or `*` in front of it. */
export function withoutPointer(expression: Expression): Expression {
  const isPointer = expression.kind === "unary" && (expression.operator === "&" || expression.operator === "*");
  return isPointer ? withoutPointer(expression.operand) : expression;
}

/** Whether `a.b.c` selects from a local variable, and so names nothing that a package declares. */
export function startsWithLocal(expression: Expression): boolean {
  let start = expression;
  while (start.kind === "selector") start = start.operand;
  return start.kind === "name" && start.local !== undefined;
}

/** The last name of `f`, `pkg.F`, `x.y.Method`, `*T` or `F[T]`. */
export function lastName(expression: Expression): string | undefined {
  const bare = withoutPointer(expression);
  if (bare.kind === "index") return lastName(bare.operand);
  return bare.kind === "name" || bare.kind === "selector" ? bare.name : undefined;
}

/** An expression as short text, for messages and to tell whether two are written alike. */
export function spell(expression: Expression): string {
  switch (expression.kind) {
    case "string":
    case "number":
      return JSON.stringify(expression.value);
    case "name":
      return expression.name;
    case "selector":
      return `${spell(expression.operand)}.${expression.name}`;
    case "unary":
      return expression.operator + spell(expression.operand);
    case "binary":
      return `${spell(expression.left)} ${expression.operator} ${spell(expression.right)}`;
    case "call":
      return `${spell(expression.callee)}(${expression.args.map(spell).join(", ")})`;
    case "index":
      return `${spell(expression.operand)}[${expression.indices.map(spell).join(", ")}]`;
    default:
      return "…";
  }
}

export function isNil(expression: Expression | undefined): boolean {
  return expression?.kind === "name" && expression.name === "nil";
}
