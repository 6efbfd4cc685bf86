import { perFile, type Problem, type SourceFile } from "../../model/index.js";
import type { Func, TypeSpec, ValueSpec } from "./ast.js";
import type { Chunk } from "./outline.js";
import { readExpression, readFunc, readList, readNames, readTypeParameters } from "./read-expression.js";
import { Reader } from "./reader.js";
import { child, operands, parseDeclaration, type RawNode } from "./tree-sitter.js";

export interface ChunkSyntax {
  readonly func?: Func;
  readonly specs?: ReadonlyMap<string, TypeSpec | ValueSpec>;
  /** Completes the sentence "This declaration …". */
  readonly problem?: Problem;
}

const parsedChunks = perFile(() => new Map<Chunk, ChunkSyntax>());

/** Parses a declaration when it is first asked for. */
export function syntaxOf(file: SourceFile, chunk: Chunk): ChunkSyntax {
  const parsed = parsedChunks(file);
  const syntax = parsed.get(chunk) ?? parse(file, chunk);
  parsed.set(chunk, syntax);
  return syntax;
}

/** A larger group is parsed once, rather than searched for each name. */
const MAX_SEARCHED_LENGTH = 64 * 1024;
const STRING_SPEC = /^(?:const |\t)(\w+)(?: +(\w+))? *= *"([^"\\\n]*)" *(?:\/\/.*)?$/gm;
/** Outside a line comment, either could make a line that looks like a spec part of something else. */
const SPANS_LINES = /^(?![ \t]*\/\/).*?(?:`|\/\*)/m;

/** A constant that is a plain string on a line of its own. API packages group dozens, of which one is asked for. */
export function plainConstant(file: SourceFile, chunk: Chunk, name: string): ValueSpec | undefined {
  if (chunk.keyword !== "const" || chunk.end - chunk.start > MAX_SEARCHED_LENGTH) return undefined;
  const text = file.text.slice(chunk.start, chunk.end);
  if (SPANS_LINES.test(text)) return undefined;
  for (const { 1: declared, 2: typeName, 3: value = "", index } of text.matchAll(STRING_SPEC)) {
    if (declared !== name) continue;
    const line = file.lineAt(chunk.start + index);
    const type = typeName === undefined ? undefined : ({ kind: "name", line, name: typeName } as const);
    return { kind: "const", name, line, type, value: { kind: "string", line, value } };
  }
  return undefined;
}

const LINE_COMMENT_OR_QUOTED = /\/\/.*|("(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|`[^`]*`?|\/\*[^]*?(?:\*\/|$))/g;
const MAX_DECLARATION_LENGTH = 1024 * 1024;

function parse(file: SourceFile, chunk: Chunk): ChunkSyntax {
  if (chunk.end - chunk.start > MAX_DECLARATION_LENGTH) {
    return { problem: { reason: "is larger than the limit of 1 MB", pastLimit: true } };
  }
  // API types are mostly comments, and dropping those here is far cheaper than parsing them.
  const source = file.text.slice(chunk.start, chunk.end).replace(LINE_COMMENT_OR_QUOTED, "$1");
  const node = parseDeclaration(source);
  if ("reason" in node) return { problem: node };
  const reader = new Reader(source, file.lineAt(chunk.start));
  if (chunk.keyword === "func") return { func: readFunc(reader, node) };
  return { specs: new Map(readSpecs(reader, node).map((spec) => [spec.name, spec])) };
}

function readSpecs(reader: Reader, node: RawNode): (TypeSpec | ValueSpec)[] {
  if (node.type === "const_declaration") return readConstants(reader, operands(node));
  if (node.type === "var_spec") return readValues(reader, "var", node, node);
  const typeNode = child(node, "type");
  if (!typeNode) return operands(node).flatMap((spec) => readSpecs(reader, spec));
  return [
    {
      kind: "type",
      name: reader.text(child(node, "name")),
      line: reader.line(node),
      typeParameters: readTypeParameters(reader, node),
      isAlias: node.type === "type_alias",
      type: readExpression(reader, typeNode),
    },
  ];
}

function readConstants(reader: Reader, specs: readonly RawNode[]): ValueSpec[] {
  let lastWithValue: RawNode | undefined;
  return specs.flatMap((spec, iota) => {
    if (child(spec, "value")) lastWithValue = spec;
    return readValues(reader, "const", spec, lastWithValue ?? spec).map((constant) => ({ ...constant, iota }));
  });
}

/** @param definition The spec that gives the type and the values. */
function readValues(reader: Reader, kind: ValueSpec["kind"], spec: RawNode, definition: RawNode): ValueSpec[] {
  const line = reader.line(spec);
  const typeNode = child(definition, "type");
  const type = typeNode && readExpression(reader, typeNode);
  const values = readList(reader, child(definition, "value"));
  return readNames(reader, spec).map((name, index) => ({ kind, name, line, type, value: values[index] }));
}
