import type { Assignment, Case, Expression, Loop, Statement, Switch } from "./ast.js";
import { readExpression, readList } from "./read-expression.js";
import type { Reader } from "./reader.js";
import { child, children, operands, type RawNode } from "./tree-sitter.js";

/** The statements of a block or a case, in the current scope. */
export function readStatements(reader: Reader, node: RawNode | undefined): Statement[] {
  const list = node?.children.find(({ type }) => type === "statement_list");
  return operands(list).flatMap((statement) => readStatement(reader, statement));
}

function readBlock(reader: Reader, node: RawNode | undefined): Statement[] {
  return reader.scoped(() => readStatements(reader, node));
}

/** A group of declarations gives several statements; one that does nothing gives none. */
function readStatement(reader: Reader, node: RawNode | undefined, label?: string): Statement[] {
  if (!node) return [];
  const span = spanOf(reader, node);
  const [first] = operands(node);
  switch (node.type) {
    case "expression_statement":
      return [{ kind: "expression", ...span, value: readExpression(reader, first) }];
    case "send_statement":
      return [{ kind: "expression", ...span, value: readExpression(reader, child(node, "value")) }];
    case "defer_statement":
    case "go_statement":
      return [{ kind: node.type === "go_statement" ? "go" : "defer", ...span, value: readExpression(reader, first) }];
    case "return_statement":
      return [{ kind: "return", ...span, values: readList(reader, first) }];
    case "inc_statement":
    case "dec_statement": {
      const one: Expression = { kind: "number", line: span.line, value: 1 };
      const operator = node.type === "inc_statement" ? "+=" : "-=";
      return [assign(reader, node, operator, [readExpression(reader, first)], [one])];
    }
    case "short_var_declaration":
    case "assignment_statement":
    case "receive_statement": {
      const right = child(node, "right");
      const values = right?.type === "expression_list" ? readList(reader, right) : [readExpression(reader, right)];
      return [assign(reader, node, node.children[1]?.type ?? "=", readTargets(reader, node), values)];
    }
    case "var_declaration":
    case "var_spec_list":
    case "const_declaration":
      return operands(node).flatMap((spec) => readStatement(reader, spec));
    case "var_spec":
    case "const_spec": {
      const type = readOptional(reader, child(node, "type"));
      const values = readList(reader, child(node, "value"));
      const targets = children(node, "name").map((name) => declare(reader, name, type));
      return [assign(reader, node, ":=", targets, values)];
    }
    case "block":
      return [{ kind: "block", ...span, body: readBlock(reader, node) }];
    case "if_statement":
      return reader.scoped(() => [
        {
          kind: "if",
          ...span,
          init: readStatement(reader, child(node, "initializer"))[0],
          condition: readExpression(reader, child(node, "condition")),
          then: readBlock(reader, child(node, "consequence")),
          otherwise: readAlternative(reader, child(node, "alternative")),
        },
      ]);
    case "for_statement":
      return [reader.scoped(() => readLoop(reader, node, label))];
    case "expression_switch_statement":
    case "type_switch_statement":
    case "select_statement":
      return [reader.scoped(() => readSwitch(reader, node, label))];
    case "labeled_statement": {
      const name = reader.text(first);
      return [{ kind: "label", ...span, label: name }, ...readStatement(reader, node.children[1], name)];
    }
    default: {
      const kind = JUMPS.find((jump) => node.type === `${jump}_statement`);
      return kind ? [{ kind, ...span, label: first && reader.text(first) }] : [];
    }
  }
}

const JUMPS = ["break", "continue", "goto", "fallthrough"] as const;

function spanOf(reader: Reader, node: RawNode): { line: number; endLine: number } {
  return { line: reader.line(node), endLine: reader.endLine(node) };
}

function readOptional(reader: Reader, node: RawNode | undefined): Expression | undefined {
  return node && readExpression(reader, node);
}

function readAlternative(reader: Reader, node: RawNode | undefined): Statement[] {
  return node?.type === "block" ? readBlock(reader, node) : readStatement(reader, node);
}

function declare(reader: Reader, node: RawNode, type?: Expression): Expression {
  const name = reader.text(node);
  const line = reader.line(node);
  return { kind: "name", line, name, local: reader.declare(name, line, type) };
}

/** Call this after reading the right side, which does not yet see the names that `:=` declares. */
function readTargets(reader: Reader, node: RawNode): Expression[] {
  const left = child(node, "left");
  return node.children[1]?.type === ":=" ? operands(left).map((name) => declare(reader, name)) : readList(reader, left);
}

function assign(
  reader: Reader,
  node: RawNode,
  operator: string,
  targets: Expression[],
  values: Expression[],
): Assignment {
  targets.forEach((target, position) => {
    const isPaired = values.length === targets.length;
    const value = values[isPaired ? position : 0];
    if (target.kind !== "name" || !value) return;
    const isPlain = operator === "=" || operator === ":=";
    reader.give(target.name, {
      value: isPlain
        ? value
        : { kind: "binary", line: target.line, operator: operator.slice(0, -1), left: target, right: value },
      index: isPaired ? 0 : position,
    });
  });
  return { kind: "assign", ...spanOf(reader, node), operator, targets, values };
}

function readLoop(reader: Reader, node: RawNode, label?: string): Loop {
  const clause = node.children.find(({ field }) => field !== "body");
  const header = clause ? readLoopHeader(reader, clause) : {};
  const body = readBlock(reader, child(node, "body"));
  return { kind: "for", ...spanOf(reader, node), label, targets: [], ...header, body };
}

function readLoopHeader(reader: Reader, clause: RawNode): Partial<Loop> {
  if (clause.type === "for_clause") {
    return {
      init: readStatement(reader, child(clause, "initializer"))[0],
      condition: readOptional(reader, child(clause, "condition")),
      post: readStatement(reader, child(clause, "update"))[0],
    };
  }
  if (clause.type !== "range_clause") return { condition: readExpression(reader, clause) };
  const range = readExpression(reader, child(clause, "right"));
  const targets = readTargets(reader, clause);
  targets.forEach((target, index) => {
    if (target.kind === "name") reader.give(target.name, { value: range, index, range: true });
  });
  return { range, targets };
}

function readSwitch(reader: Reader, node: RawNode, label?: string): Switch {
  const on = node.type === "select_statement" ? "channel" : node.type === "type_switch_statement" ? "type" : "value";
  const [init] = readStatement(reader, child(node, "initializer"));
  const subject = readOptional(reader, child(node, "value"));
  const aliasName = reader.text(child(node, "alias"));

  const readCase = (clause: RawNode): Case => {
    const line = reader.line(clause);
    const types = children(clause, "type").map((type) => readExpression(reader, type));
    const values = on === "type" ? types : readList(reader, child(clause, "value"));
    const alias = aliasName ? reader.declare(aliasName, line, types.length === 1 ? types[0] : undefined) : undefined;
    if (alias && subject) reader.give(aliasName, { value: subject, index: 0 });
    const body = [...readStatement(reader, child(clause, "communication")), ...readStatements(reader, clause)];
    return { line, values, alias, body };
  };
  const clauses = node.children.filter(({ type }) => type.endsWith("_case"));
  const cases = clauses.map((clause) => reader.scoped(() => readCase(clause)));
  return { kind: "switch", ...spanOf(reader, node), on, label, init, subject, cases };
}
