import type { Assignment, Case, Expression, If, Loop, Name, Statement, Switch } from "./ast.js";
import { parseSpecs, parseTypeSpec, parseValueSpec } from "./parse-declaration.js";
import { parseExpression, parseExpressions } from "./parse-expression.js";
import { parseType } from "./parse-type.js";
import type { Parser } from "./parser.js";
import { GoSyntaxError } from "./tokens.js";

const ASSIGNS = new Set("= := += -= *= /= %= &= |= ^= <<= >>= &^=".split(" "));
const ENDS_BLOCK = new Set(["}", "case", "default"]);

/** The statements between braces, in the current scope. */
export function parseStatements(parser: Parser): Statement[] {
  const { isInHeader } = parser;
  parser.isInHeader = false;
  parser.expect("{");
  const statements = parseToEndOfBlock(parser, []);
  parser.expect("}");
  parser.isInHeader = isInHeader;
  return statements;
}

function parseBlock(parser: Parser): Statement[] {
  parser.openScope();
  const statements = parseStatements(parser);
  parser.closeScope();
  return statements;
}

function parseToEndOfBlock(parser: Parser, statements: Statement[]): Statement[] {
  while (!ENDS_BLOCK.has(parser.token.kind)) {
    addStatement(parser, statements, undefined);
    if (!parser.accept(";")) break;
  }
  return statements;
}

/** A group of declarations adds several statements; one that does nothing adds none. */
function addStatement(parser: Parser, statements: Statement[], label: string | undefined): void {
  const outer = parser.descend();
  const { kind, text, line } = parser.token;
  if (kind === "var" || kind === "const") {
    for (const assignment of parseSpecs(parser, parseLocals)) statements.push(assignment);
  } else if (kind === "type") {
    parseSpecs(parser, parseTypeSpec);
  } else if (kind === "name" && parser.peek(1).kind === ":") {
    parser.take();
    parser.take();
    const position = statements.length;
    addStatement(parser, statements, text);
    statements.splice(position, 0, { kind: "label", line, endLine: parser.endLine, label: text });
  } else if (kind !== ";" && kind !== "}") {
    statements.push(parseStatement(parser, label));
  }
  parser.ascend(outer);
}

function parseStatement(parser: Parser, label: string | undefined): Statement {
  const { kind, line } = parser.token;
  switch (kind) {
    case "if":
      return parseIf(parser);
    case "for":
      return parseLoop(parser, label);
    case "switch":
    case "select":
      return parseSwitch(parser, label);
    case "{": {
      const body = parseBlock(parser);
      return { kind: "block", line, endLine: parser.endLine, body };
    }
    case "return": {
      parser.take();
      const values = parser.isAt(";") || parser.isAt("}") ? [] : parseExpressions(parser);
      return { kind: "return", line, endLine: parser.endLine, values };
    }
    case "go":
    case "defer": {
      parser.take();
      const value = parseExpression(parser);
      return { kind, line, endLine: parser.endLine, value };
    }
    case "break":
    case "continue":
    case "goto":
    case "fallthrough":
      parser.take();
      return { kind, line, endLine: line, label: parser.isAt("name") ? parser.take().text : undefined };
    default:
      return parseSimple(parser);
  }
}

function parseLocals(parser: Parser): Assignment {
  const { line } = parser.token;
  const { names, type, values } = parseValueSpec(parser);
  const targets = names.map((name) => declare(parser, parser.nameFor(name), type));
  return assign(parser, line, ":=", targets, values);
}

/** An assignment, a send or an expression. */
function parseSimple(parser: Parser): Statement {
  const { line } = parser.token;
  return finishSimple(parser, line, parseExpressions(parser));
}

function finishSimple(parser: Parser, line: number, left: Expression[]): Statement {
  const { kind } = parser.token;
  if (ASSIGNS.has(kind)) {
    parser.take();
    const values = parseExpressions(parser);
    return assign(parser, line, kind, kind === ":=" ? declareEach(parser, left) : left, values);
  }
  const [first, extra] = left;
  if (!first || extra) throw new GoSyntaxError();
  if (parser.accept("++") || parser.accept("--")) {
    return assign(parser, line, kind === "++" ? "+=" : "-=", left, [{ kind: "number", line, value: 1 }]);
  }
  const value = parser.accept("<-") ? parseExpression(parser) : first;
  return { kind: "expression", line, endLine: parser.endLine, value };
}

/** Call this after parsing the right side, which does not yet see the names that `:=` declares. */
function declareEach(parser: Parser, targets: readonly Expression[]): Name[] {
  return targets.map((target) => declare(parser, target, undefined));
}

function declare(parser: Parser, target: Expression, type: Expression | undefined): Name {
  if (target.kind !== "name") throw new GoSyntaxError();
  const { line, name } = target;
  return { kind: "name", line, name, local: parser.declare(name, line, type) };
}

function assign(
  parser: Parser,
  line: number,
  operator: string,
  targets: Expression[],
  values: Expression[],
): Assignment {
  const isPaired = values.length === targets.length;
  const isPlain = operator === "=" || operator === ":=";
  targets.forEach((target, position) => {
    const value = values[isPaired ? position : 0];
    if (target.kind !== "name" || !value) return;
    parser.give(target.name, {
      value: isPlain
        ? value
        : { kind: "binary", line: target.line, operator: operator.slice(0, -1), left: target, right: value },
      index: isPaired ? 0 : position,
    });
  });
  return { kind: "assign", line, endLine: parser.endLine, operator, targets, values };
}

/** Takes the keyword of a statement that has a header, and opens its scope. Gives its line. */
function openHeader(parser: Parser): number {
  parser.openScope();
  parser.isInHeader = true;
  return parser.take().line;
}

function closeHeader(parser: Parser): void {
  parser.closeScope();
  parser.isInHeader = false;
}

function conditionOf(statement: Statement | undefined): Expression {
  if (statement?.kind !== "expression") throw new GoSyntaxError();
  return statement.value;
}

function parseIf(parser: Parser): If {
  const line = openHeader(parser);
  const first = parser.isAt(";") ? undefined : parseSimple(parser);
  const hasInit = parser.accept(";");
  const condition = hasInit ? parseExpression(parser) : conditionOf(first);
  const then = parseBlock(parser);
  let otherwise: Statement[] = [];
  if (parser.accept("else")) {
    if (parser.isAt("if")) addStatement(parser, otherwise, undefined);
    else otherwise = parseBlock(parser);
  }
  closeHeader(parser);
  return { kind: "if", line, endLine: parser.endLine, init: hasInit ? first : undefined, condition, then, otherwise };
}

function parseLoop(parser: Parser, label: string | undefined): Loop {
  const line = openHeader(parser);
  const { init, condition, post, range, targets = [] } = parseLoopHeader(parser);
  const body = parseBlock(parser);
  closeHeader(parser);
  return { kind: "for", line, endLine: parser.endLine, label, init, condition, post, range, targets, body };
}

function parseLoopHeader(parser: Parser): Partial<Loop> {
  const { line } = parser.token;
  if (parser.isAt("{")) return {};
  if (parser.accept("range")) return { range: parseExpression(parser) };
  const left = parser.isAt(";") ? undefined : parseExpressions(parser);
  if (left && parser.peek(1).kind === "range" && ASSIGNS.has(parser.token.kind)) return parseRange(parser, left);

  const init = left && finishSimple(parser, line, left);
  if (!parser.accept(";")) return { condition: conditionOf(init) };
  const condition = parser.isAt(";") ? undefined : parseExpression(parser);
  parser.expect(";");
  return { init, condition, post: parser.isAt("{") ? undefined : parseSimple(parser) };
}

function parseRange(parser: Parser, left: Expression[]): Partial<Loop> {
  const declares = parser.take().kind === ":=";
  parser.take();
  const range = parseExpression(parser);
  const targets = declares ? declareEach(parser, left) : left;
  targets.forEach((target, index) => {
    if (target.kind === "name") parser.give(target.name, { value: range, index, range: true });
  });
  return { range, targets };
}

/** What stands between `switch` or `select` and its cases. */
interface SwitchHeader extends Pick<Switch, "on" | "init" | "subject"> {
  /** The `v` of `switch v := x.(type)`. */
  readonly alias?: string;
}

function parseSwitch(parser: Parser, label: string | undefined): Switch {
  const isSelect = parser.isAt("select");
  const line = openHeader(parser);
  const header: SwitchHeader = isSelect ? { on: "channel" } : parseSwitchHeader(parser, undefined);
  parser.isInHeader = false;
  parser.expect("{");
  const cases: Case[] = [];
  while (!parser.accept("}")) cases.push(parseCase(parser, header));
  closeHeader(parser);
  const { on, init, subject } = header;
  return { kind: "switch", line, endLine: parser.endLine, on, label, init, subject, cases };
}

function parseSwitchHeader(parser: Parser, init: Statement | undefined): SwitchHeader {
  if (!init) parser.accept(";");
  if (parser.isAt("{")) return { on: "value", init };
  const { line } = parser.token;
  const left = parseExpressions(parser);
  const [first] = left;
  if (acceptTypeGuard(parser)) return { on: "type", init, subject: first };

  let statement: Statement;
  if (parser.accept(":=")) {
    const values = parseExpressions(parser);
    if (first?.kind === "name" && acceptTypeGuard(parser))
      return { on: "type", init, subject: values[0], alias: first.name };
    statement = assign(parser, line, ":=", declareEach(parser, left), values);
  } else statement = finishSimple(parser, line, left);
  if (!init && parser.accept(";")) return parseSwitchHeader(parser, statement);
  return { on: "value", init, subject: conditionOf(statement) };
}

/** `.(type)` */
function acceptTypeGuard(parser: Parser): boolean {
  if (!parser.accept(".")) return false;
  for (const kind of ["(", "type", ")"]) parser.expect(kind);
  return true;
}

function parseCase(parser: Parser, { on, subject, alias: aliasName }: SwitchHeader): Case {
  const { line } = parser.token;
  parser.openScope();
  const values: Expression[] = [];
  const body: Statement[] = [];
  if (!parser.accept("default")) {
    parser.expect("case");
    if (on === "channel") body.push(parseSimple(parser));
    else {
      do values.push(on === "type" ? parseType(parser) : parseExpression(parser));
      while (parser.accept(","));
    }
  }
  parser.expect(":");
  const alias = aliasName ? parser.declare(aliasName, line, values.length === 1 ? values[0] : undefined) : undefined;
  if (alias && subject) parser.give(alias.name, { value: subject, index: 0 });
  parseToEndOfBlock(parser, body);
  parser.closeScope();
  return { line, values, alias, body };
}
