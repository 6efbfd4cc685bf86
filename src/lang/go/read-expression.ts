import type { Composite, Expression, Field, Func, Local, Signature } from "./ast.js";
import { readStatements } from "./read-statement.js";
import type { Reader } from "./reader.js";
import { child, children, operands, type RawNode } from "./tree-sitter.js";
import { lastName, withoutPointer } from "./walk.js";

export function readExpression(reader: Reader, node: RawNode | undefined): Expression {
  if (!node) return { kind: "other", line: 0 };
  const line = reader.line(node);
  const part = (field: string): Expression => readExpression(reader, child(node, field));
  switch (node.type) {
    case "identifier":
    case "type_identifier":
    case "package_identifier":
    case "nil":
    case "true":
    case "false":
    case "iota": {
      const name = reader.text(node);
      return { kind: "name", line, name, local: reader.lookUp(name) };
    }
    case "interpreted_string_literal":
    case "raw_string_literal":
      return { kind: "string", line, value: unquote(reader.text(node)) };
    case "int_literal":
    case "float_literal":
      return { kind: "number", line, value: Number(reader.text(node).replaceAll("_", "")) };
    case "selector_expression":
    case "qualified_type": {
      const name = node.children.at(-1) ?? node;
      const operand = readExpression(reader, node.children[0]);
      return { kind: "selector", line: reader.line(name), operand, name: reader.text(name) };
    }
    case "call_expression": {
      const list = child(node, "arguments") ?? node;
      const types = child(node, "type_arguments");
      const callee = part("function");
      return {
        kind: "call",
        line: reader.line(list),
        endLine: reader.endLine(node),
        callee: types ? { kind: "index", line, operand: callee, indices: readList(reader, types) } : callee,
        args: readList(reader, list),
        spread: list.children.at(-1)?.type === "variadic_argument",
      };
    }
    // The grammar also reads a generic function called with one argument as a conversion.
    case "type_conversion_expression":
      return {
        kind: "call",
        line,
        endLine: reader.endLine(node),
        callee: part("type"),
        args: [part("operand")],
        spread: false,
      };
    case "composite_literal":
      return readComposite(reader, child(node, "body") ?? node, line, part("type"));
    case "literal_value":
      return readComposite(reader, node, line);
    case "func_literal":
      return readFunc(reader, node);
    case "unary_expression":
    case "pointer_type":
      return {
        kind: "unary",
        line,
        operator: node.children[0]?.type ?? "",
        operand: readExpression(reader, node.children[1]),
      };
    case "binary_expression":
      return { kind: "binary", line, operator: node.children[1]?.type ?? "", left: part("left"), right: part("right") };
    case "index_expression":
    case "type_instantiation_expression": {
      const [operand = part("operand"), ...indices] = readList(reader, node);
      return { kind: "index", line, operand, indices };
    }
    case "generic_type":
      return { kind: "index", line, operand: part("type"), indices: readList(reader, child(node, "type_arguments")) };
    case "slice_expression":
      return {
        kind: "slice",
        line,
        operand: part("operand"),
        low: child(node, "start") && part("start"),
        high: child(node, "end") && part("end"),
      };
    case "type_assertion_expression":
      return { kind: "assertion", line, operand: part("operand"), type: part("type") };
    case "parenthesized_expression":
    case "parenthesized_type":
    case "literal_element":
    case "variadic_argument":
    case "type_elem":
      return readExpression(reader, node.children[0]);
    case "slice_type":
    case "array_type":
    case "implicit_length_array_type":
    case "channel_type":
      return { kind: "listType", line, element: readExpression(reader, node.children.at(-1)) };
    case "map_type":
      return { kind: "mapType", line, element: part("value") };
    case "struct_type":
      return { kind: "structType", line, fields: operands(node.children[0]).flatMap((f) => readFields(reader, f)) };
    case "interface_type":
      return { kind: "interfaceType", line, fields: operands(node).map((member) => readMember(reader, member)) };
    case "function_type":
    case "method_elem":
      return { kind: "funcType", line, ...reader.scoped(() => readSignature(reader, node)) };
    default:
      return { kind: "other", line };
  }
}

export function readList(reader: Reader, node: RawNode | undefined): Expression[] {
  return operands(node).map((element) => readExpression(reader, element));
}

function readComposite(reader: Reader, body: RawNode, line: number, type?: Expression): Composite {
  const elements = operands(body).map((element) =>
    element.type === "keyed_element"
      ? { key: readExpression(reader, element.children[0]), value: readExpression(reader, element.children.at(-1)) }
      : { value: readExpression(reader, element) },
  );
  return { kind: "composite", line, type, elements };
}

/** A function literal, or the declaration of a function or a method. */
export function readFunc(reader: Reader, node: RawNode): Func {
  return reader.scoped(() => {
    const [receiver] = readParameters(reader, child(node, "receiver"), true);
    const receiverType = receiver?.type && withoutPointer(receiver.type);
    return {
      kind: "func",
      line: reader.line(node),
      receiver,
      typeParameters:
        receiverType?.kind === "index"
          ? receiverType.indices.map((index) => lastName(index) ?? "_")
          : readTypeParameters(reader, node),
      ...readSignature(reader, node),
      body: readStatements(reader, child(node, "body")),
    };
  });
}

export function readTypeParameters(reader: Reader, node: RawNode): string[] {
  return operands(child(node, "type_parameters")).flatMap((group) => readNames(reader, group));
}

export function readNames(reader: Reader, node: RawNode): string[] {
  return children(node, "name").map((name) => reader.text(name));
}

function readSignature(reader: Reader, node: RawNode): Signature {
  const list = child(node, "parameters");
  const result = child(node, "result");
  return {
    parameters: readParameters(reader, list, true),
    variadic: list?.children.at(-1)?.type === "variadic_parameter_declaration",
    results:
      !result || result.type === "parameter_list"
        ? readParameters(reader, result, false)
        : [reader.declare("_", reader.line(result), readExpression(reader, result))],
  };
}

function readParameters(reader: Reader, list: RawNode | undefined, isParameter: boolean): Local[] {
  // Types first: in `client client.Client` the name does not hide the package.
  const groups = operands(list).map((group) => ({ group, type: readExpression(reader, child(group, "type")) }));
  return groups.flatMap(({ group, type }) => {
    const line = reader.line(group);
    const names = readNames(reader, group);
    const held: Expression = group.type === "parameter_declaration" ? type : { kind: "listType", line, element: type };
    return (names.length > 0 ? names : ["_"]).map((name) => reader.declare(name, line, held, isParameter));
  });
}

function readFields(reader: Reader, node: RawNode): Field[] {
  const line = reader.line(node);
  const names = readNames(reader, node);
  const tagNode = child(node, "tag");
  const type = readExpression(reader, child(node, "type"));
  const tag = tagNode && unquote(reader.text(tagNode));
  if (names.length === 0) return [{ name: lastName(type) ?? "_", line, type, embedded: true, tag }];
  return names.map((name) => ({ name, line, type, embedded: false, tag }));
}

function readMember(reader: Reader, node: RawNode): Field {
  const type = readExpression(reader, node);
  const embedded = node.type !== "method_elem";
  const name = embedded ? (lastName(type) ?? "_") : reader.text(child(node, "name"));
  return { name, line: reader.line(node), type, embedded };
}

const ESCAPES = new Map(Object.entries({ a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" }));

function unquote(literal: string): string {
  const content = literal.slice(1, -1);
  if (literal.startsWith("`") || !content.includes("\\")) return content;
  return content.replace(/\\([0-7]{3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|.)/g, (_, escape: string) => {
    if (escape.length === 1) return ESCAPES.get(escape) ?? escape;
    const code = /^\d/.test(escape) ? parseInt(escape, 8) : parseInt(escape.slice(1), 16);
    return String.fromCodePoint(Math.min(code, 0x10ffff));
  });
}
