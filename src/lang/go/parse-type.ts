import type { Expression, Field, Local, Signature } from "./ast.js";
import { parseExpression } from "./parse-expression.js";
import type { Parser } from "./parser.js";
import { unquote, type Token } from "./tokens.js";
import { lastName } from "./walk.js";

const STARTS_TYPE = new Set(["name", "*", "[", "(", "<-", "chan", "func", "interface", "map", "struct"]);

export function parseType(parser: Parser): Expression {
  const outer = parser.descend();
  const type = parseTypeHere(parser);
  parser.ascend(outer);
  return type;
}

function parseTypeHere(parser: Parser): Expression {
  const { line } = parser.token;
  if (parser.accept("*")) return { kind: "unary", line, operator: "*", operand: parseType(parser) };
  if (parser.accept("(")) {
    const type = parseType(parser);
    parser.expect(")");
    return type;
  }
  if (parser.accept("[")) {
    if (!parser.accept("...")) parser.list(",", "]", parseExpression);
    else parser.expect("]");
    return { kind: "listType", line, element: parseType(parser) };
  }
  if (parser.isAt("chan") || parser.accept("<-")) {
    parser.expect("chan");
    parser.accept("<-");
    return { kind: "listType", line, element: parseType(parser) };
  }
  if (parser.accept("map")) {
    parser.expect("[");
    parseType(parser);
    parser.expect("]");
    return { kind: "mapType", line, element: parseType(parser) };
  }
  if (parser.accept("func")) return parseFuncType(parser, line);
  if (parser.accept("struct")) {
    parser.expect("{");
    return { kind: "structType", line, fields: parser.list(";", "}", parseFields).flat() };
  }
  if (parser.accept("interface")) {
    parser.expect("{");
    return { kind: "interfaceType", line, fields: parser.list(";", "}", parseInterfaceMember) };
  }
  return parseTypeName(parser);
}

/** `T`, `pkg.T` or either with type arguments. */
function parseTypeName(parser: Parser): Expression {
  const first = parser.nameFor(parser.expect("name"));
  const second = parser.accept(".") ? parser.expect("name") : undefined;
  const name: Expression = second ? { kind: "selector", line: second.line, operand: first, name: second.text } : first;
  if (!parser.accept("[")) return name;
  return { kind: "index", line: first.line, operand: name, indices: parser.list(",", "]", parseType) };
}

/** `~int | string`. Only its first term is kept. */
function parseConstraint(parser: Parser): Expression {
  const { line } = parser.token;
  const isApproximate = parser.accept("~");
  const first = parseType(parser);
  while (parser.accept("|")) {
    parser.accept("~");
    parseType(parser);
  }
  return isApproximate ? { kind: "other", line } : first;
}

/** The names in `[K comparable, V any]`, if that comes next. */
export function parseTypeParameters(parser: Parser): string[] {
  if (!parser.accept("[")) return [];
  return parser.list(",", "]", () => {
    const { text } = parser.expect("name");
    if (!parser.isAt(",")) parseConstraint(parser);
    return text;
  });
}

export function parseNames(parser: Parser): Token[] {
  const names = [parser.expect("name")];
  while (parser.accept(",")) names.push(parser.expect("name"));
  return names;
}

function parseFields(parser: Parser): Field[] {
  const { line } = parser.token;
  const names = isAtNameWithType(parser) || parser.peek(1).kind === "," ? parseNames(parser) : undefined;
  const written = parseType(parser);
  const tag = parser.isAt("string") ? unquote(parser.take().text) : undefined;
  if (names) return names.map(({ text }) => ({ name: text, line, type: written, embedded: false, tag }));
  const type = written.kind === "unary" ? written.operand : written;
  return [{ name: lastName(type) ?? "_", line, type, embedded: true, tag }];
}

function parseInterfaceMember(parser: Parser): Field {
  const { kind, text, line } = parser.token;
  if (kind === "name" && parser.peek(1).kind === "(") {
    parser.take();
    return { name: text, line, type: parseFuncType(parser, line), embedded: false, tag: undefined };
  }
  const type = parseConstraint(parser);
  return { name: lastName(type) ?? "_", line, type, embedded: true, tag: undefined };
}

/** Whether a name and then its type come next, as in `items [2]T`, and not a type alone, as in `List[T]`. */
function isAtNameWithType(parser: Parser): boolean {
  if (!parser.isAt("name")) return false;
  let distance = 1;
  if (parser.peek(distance).kind === "[") {
    for (let open = 1; open > 0 && parser.peek(++distance).kind !== "end";) {
      const { kind } = parser.peek(distance);
      open += kind === "[" ? 1 : kind === "]" ? -1 : 0;
    }
    distance++;
  }
  const { kind } = parser.peek(distance);
  return kind === "..." || STARTS_TYPE.has(kind);
}

function parseFuncType(parser: Parser, line: number): Expression {
  parser.openScope();
  const { parameters, variadic, results } = parseSignature(parser);
  parser.closeScope();
  return { kind: "funcType", line, parameters, variadic, results };
}

/** A parameter or a result as it is written, before its name is in scope. */
export interface Parameter {
  readonly name: string | undefined;
  readonly line: number;
  readonly type: Expression;
  readonly isVariadic: boolean;
}

/** Declares its names in the current scope, and only at its end: in `(client client.Client)` none hides a package. */
export function parseSignature(parser: Parser): Signature {
  const parameters = parseParameters(parser);
  const results = parseResults(parser);
  return {
    parameters: declareAll(parser, parameters, true),
    variadic: parameters.at(-1)?.isVariadic ?? false,
    results: declareAll(parser, results, false),
  };
}

export function declareAll(parser: Parser, written: readonly Parameter[], isParameter: boolean): Local[] {
  return written.map(({ name = "_", line, type }) => parser.declare(name, line, type, isParameter));
}

function parseResults(parser: Parser): Parameter[] {
  const { kind, line } = parser.token;
  if (kind === "(") return parseParameters(parser);
  return STARTS_TYPE.has(kind) ? [{ name: undefined, line, type: parseType(parser), isVariadic: false }] : [];
}

export function parseParameters(parser: Parser): Parameter[] {
  parser.expect("(");
  const written = parser.list(",", ")", parseParameter);
  if (written.every(({ name }) => name === undefined)) return written;
  // In `(a, b int)`, what looked like a type is a name, which shares the next type.
  const parameters: Parameter[] = [];
  for (const each of written.toReversed()) {
    const next = parameters.at(-1);
    parameters.push(next && !each.name ? { ...next, name: lastName(each.type), line: each.line } : each);
  }
  return parameters.reverse();
}

function parseParameter(parser: Parser): Parameter {
  const { line } = parser.token;
  const name = isAtNameWithType(parser) ? parser.take().text : undefined;
  const isVariadic = parser.accept("...");
  const type = parseType(parser);
  return { name, line, type: isVariadic ? { kind: "listType", line, element: type } : type, isVariadic };
}
