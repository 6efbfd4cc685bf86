// A recursive-descent parser, after the grammar of Go's specification. It is our own only for its speed: with
// tree-sitter, parsing takes seven times as long, and Lezer is no faster. Tests compare it with tree-sitter.
import type { Expression, Func, TypeSpec, ValueSpec } from "./ast.js";
import { parseExpressions } from "./parse-expression.js";
import { parseStatements } from "./parse-statement.js";
import {
  declareAll,
  parseNames,
  parseParameters,
  parseSignature,
  parseType,
  parseTypeParameters,
} from "./parse-type.js";
import { Parser } from "./parser.js";
import { tokensOf, type Token } from "./tokens.js";
import { lastName, withoutPointer } from "./walk.js";

/** Parses one top-level declaration other than an import. Throws `GoSyntaxError` or `PastLimit`. */
export function parseDeclaration(source: string, firstLine: number): Func | (TypeSpec | ValueSpec)[] {
  const parser = new Parser(tokensOf(source, firstLine));
  const { kind } = parser.token;
  const declared =
    kind === "func" ? parseFunc(parser) : kind === "type" ? parseSpecs(parser, parseTypeSpec) : parseValues(parser);
  while (!parser.isAt("end")) parser.expect(";");
  return declared;
}

function parseFunc(parser: Parser): Func {
  const { line } = parser.take();
  const written = parser.isAt("(") ? parseParameters(parser) : [];
  parser.expect("name");
  const ownTypeParameters = parseTypeParameters(parser);
  const { parameters, variadic, results } = parseSignature(parser);
  const [receiver] = declareAll(parser, written, true);
  const body = parser.isAt("{") ? parseStatements(parser) : [];

  const receiverType = receiver?.type && withoutPointer(receiver.type);
  const ofReceiver = receiverType?.kind === "index" ? receiverType.indices.map((each) => lastName(each) ?? "_") : [];
  const typeParameters = [...ofReceiver, ...ownTypeParameters];
  return { kind: "func", line, receiver, typeParameters, parameters, variadic, results, body };
}

/** Takes `type`, `var` or `const`, and then one spec or a group of them. */
export function parseSpecs<T>(parser: Parser, parseSpec: (parser: Parser) => T): T[] {
  parser.take();
  return parser.accept("(") ? parser.list(";", ")", parseSpec) : [parseSpec(parser)];
}

/** What may follow the first name in `type List[T any]`, and not in `type Table [N]int` or `[N + 1]int`. */
const STARTS_CONSTRAINT = new Set(["name", ",", "~", "[", "chan", "func", "interface", "map", "struct"]);

export function parseTypeSpec(parser: Parser): TypeSpec {
  const { text: name, line } = parser.expect("name");
  const isGeneric = parser.peek(1).kind === "name" && STARTS_CONSTRAINT.has(parser.peek(2).kind);
  const typeParameters = isGeneric ? parseTypeParameters(parser) : [];
  const isAlias = parser.accept("=");
  return { kind: "type", name, line, typeParameters, isAlias, type: parseType(parser) };
}

interface WrittenValues {
  readonly names: readonly Token[];
  readonly type: Expression | undefined;
  readonly values: Expression[];
}

export function parseValueSpec(parser: Parser): WrittenValues {
  const names = parseNames(parser);
  const hasType = !["=", ";", ")", "}"].includes(parser.token.kind);
  const type = hasType ? parseType(parser) : undefined;
  return { names, type, values: parser.accept("=") ? parseExpressions(parser) : [] };
}

function parseValues(parser: Parser): ValueSpec[] {
  const kind = parser.isAt("const") ? "const" : "var";
  let definition: WrittenValues | undefined;
  return parseSpecs(parser, parseValueSpec).flatMap((spec, position) => {
    if (!definition || kind === "var" || spec.values.length > 0) definition = spec;
    const { type, values } = definition;
    const iota = kind === "const" ? position : undefined;
    return spec.names.map(({ text, line }, index) => ({ kind, name: text, line, type, value: values[index], iota }));
  });
}
