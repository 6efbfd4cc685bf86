import type { Composite, Expression } from "./ast.js";
import { parseStatements } from "./parse-statement.js";
import { parseSignature, parseType } from "./parse-type.js";
import type { Parser } from "./parser.js";
import { GoSyntaxError, unquote } from "./tokens.js";

const PRECEDENCE = new Map(
  ["||", "&&", "== != < <= > >=", "+ - | ^", "* / % << >> & &^"].flatMap((operators, index) =>
    operators.split(" ").map((operator) => [operator, index + 1] as const),
  ),
);
const UNARY = new Set(["+", "-", "!", "^", "*", "&", "<-"]);

export function parseExpression(parser: Parser): Expression {
  return parseBinary(parser, 0);
}

export function parseExpressions(parser: Parser): Expression[] {
  const expressions = [parseExpression(parser)];
  while (parser.accept(",")) expressions.push(parseExpression(parser));
  return expressions;
}

/** With the operators that bind more tightly than `floor`. */
function parseBinary(parser: Parser, floor: number): Expression {
  const outer = parser.descend();
  const { line } = parser.token;
  let left = parseUnary(parser);
  for (;;) {
    const precedence = PRECEDENCE.get(parser.token.kind) ?? 0;
    if (precedence <= floor) break;
    parser.wrap();
    const operator = parser.take().kind;
    left = { kind: "binary", line, operator, left, right: parseBinary(parser, precedence) };
  }
  parser.ascend(outer);
  return left;
}

function parseUnary(parser: Parser): Expression {
  const { kind, line } = parser.token;
  if (!UNARY.has(kind) || (kind === "<-" && parser.peek(1).kind === "chan")) return parsePrimary(parser);
  parser.take();
  return { kind: "unary", line, operator: kind, operand: parseBinary(parser, Infinity) };
}

/** An operand, with the selectors, calls, indices and literals that follow it. */
function parsePrimary(parser: Parser): Expression {
  const { line } = parser.token;
  let operand = parseOperand(parser);
  for (;;) {
    const { kind } = parser.token;
    // `x.(type)` is for its `switch` to take.
    if (kind === "." && parser.peek(2).kind !== "type") operand = parseSelector(parser, operand, line);
    else if (kind === "(") operand = parseCall(parser, operand);
    else if (kind === "[") operand = parseIndex(parser, operand, line);
    else if (kind === "{" && startsLiteral(parser, operand)) operand = parseComposite(parser, operand, line);
    else return operand;
    parser.wrap();
  }
}

function parseOperand(parser: Parser): Expression {
  const { kind, text, line } = parser.token;
  switch (kind) {
    case "name":
      return parser.nameFor(parser.take());
    case "string":
      return { kind: "string", line, value: unquote(parser.take().text) };
    case "number":
    case "rune":
      parser.take();
      if (kind === "rune" || text.endsWith("i")) return { kind: "other", line };
      return { kind: "number", line, value: Number(text.replaceAll("_", "")) };
    case "(": {
      parser.take();
      const [inner, extra] = parser.list(",", ")", parseExpression);
      if (!inner || extra) throw new GoSyntaxError();
      return inner;
    }
    case "func":
      return parseFuncLiteral(parser);
    default:
      return parseType(parser);
  }
}

/** Without a body it is a function's type. */
function parseFuncLiteral(parser: Parser): Expression {
  const { line } = parser.take();
  parser.openScope();
  const { parameters, variadic, results } = parseSignature(parser);
  const body = parser.isAt("{") ? parseStatements(parser) : undefined;
  parser.closeScope();
  if (!body) return { kind: "funcType", line, parameters, variadic, results };
  return { kind: "func", line, receiver: undefined, typeParameters: [], parameters, variadic, results, body };
}

/** `operand.name` or `operand.(Type)` */
function parseSelector(parser: Parser, operand: Expression, line: number): Expression {
  parser.take();
  if (parser.isAt("(")) return { kind: "assertion", line, operand, type: parseType(parser) };
  const name = parser.expect("name");
  return { kind: "selector", line: name.line, operand, name: name.text };
}

function parseCall(parser: Parser, callee: Expression): Expression {
  const { line } = parser.take();
  const args = parser.list(",", ")", parseArgument);
  const spread = parser.peek(parser.peek(-2).kind === "," ? -3 : -2).kind === "...";
  return { kind: "call", line, endLine: parser.endLine, callee, args, spread };
}

function parseArgument(parser: Parser): Expression {
  const argument = parseExpression(parser);
  parser.accept("...");
  return argument;
}

/** `operand[index]`, `operand[T, U]` or `operand[low:high:max]` */
function parseIndex(parser: Parser, operand: Expression, line: number): Expression {
  const { isInHeader } = parser;
  parser.isInHeader = false;
  parser.take();
  const first = parser.isAt(":") ? undefined : parseExpression(parser);
  let result: Expression;
  if (first && !parser.isAt(":")) {
    parser.accept(",");
    result = { kind: "index", line, operand, indices: [first, ...parser.list(",", "]", parseExpression)] };
  } else {
    parser.take();
    const [high] = parser.list(":", "]", parseExpression);
    result = { kind: "slice", line, operand, low: first, high };
  }
  parser.isInHeader = isInHeader;
  return result;
}

function startsLiteral({ isInHeader }: Parser, { kind }: Expression): boolean {
  if (kind === "listType" || kind === "mapType" || kind === "structType") return true;
  return !isInHeader && (kind === "name" || kind === "selector" || kind === "index");
}

function parseComposite(parser: Parser, type: Expression | undefined, line: number): Composite {
  const outer = parser.descend();
  parser.take();
  const elements = parser.list(",", "}", parseElement);
  parser.ascend(outer);
  return { kind: "composite", line, type, elements };
}

function parseElement(parser: Parser): Composite["elements"][number] {
  const first = parseElementValue(parser);
  return parser.accept(":") ? { key: first, value: parseElementValue(parser) } : { key: undefined, value: first };
}

function parseElementValue(parser: Parser): Expression {
  return parser.isAt("{") ? parseComposite(parser, undefined, parser.token.line) : parseExpression(parser);
}
