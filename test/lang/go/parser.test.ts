// Holds our Go parser to tree-sitter's reading of the same text.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Language, Parser } from "web-tree-sitter";
import { spell, walk } from "../../../src/lang/go/index.js";
import { loadCases } from "../../support/cases.js";
import { programOf } from "./program.js";

await Parser.init();
const reference = new Parser().setLanguage(await Language.load("node_modules/tree-sitter-go/tree-sitter-go.wasm"));
const GRAMMAR = readFileSync(new URL("grammar.go.txt", import.meta.url), "utf8");

const STATEMENTS = {
  if_statement: "if",
  for_statement: "for",
  expression_switch_statement: "switch",
  type_switch_statement: "switch",
  select_statement: "switch",
  return_statement: "return",
  defer_statement: "defer",
  go_statement: "go",
};

/** The nodes whose extent, order and nesting decide what the code means. */
function theirOutline(node, outline = []) {
  const field = (name: string) => node.childForFieldName(name);
  const count = (list) => list.namedChildren.filter(({ type }) => type !== "comment").length;
  const line = node.startPosition.row + 1;
  if (node.type in STATEMENTS) outline.push(`${STATEMENTS[node.type]} ${line}-${node.endPosition.row + 1}`);
  if (node.type === "call_expression") outline.push(`call ${node.endPosition.row + 1} ${count(field("arguments"))}`);
  if (node.type === "type_conversion_expression") outline.push(`call ${node.endPosition.row + 1} 1`);
  if (node.type === "binary_expression") outline.push(`${field("operator").text} ${line}`);
  if (node.type === "literal_value") outline.push(`literal ${count(node)}`);
  if (node.type === "func_literal") outline.push(`func ${line}`);
  // Our walk leaves out the bounds of a slice, and the types that a function declares.
  const children = node.type === "slice_expression" ? [field("operand")] : node.namedChildren;
  for (const child of children) if (child.type !== "type_declaration") theirOutline(child, outline);
  return outline;
}

function ourOutline({ body }) {
  const outline = [];
  walk(body, (node) => {
    if (Object.values(STATEMENTS).includes(node.kind)) outline.push(`${node.kind} ${node.line}-${node.endLine}`);
    if (node.kind === "call") outline.push(`call ${node.endLine} ${node.args.length}`);
    if (node.kind === "binary") outline.push(`${node.operator} ${node.line}`);
    if (node.kind === "composite") outline.push(`literal ${node.elements.length}`);
    if (node.kind === "func") outline.push(`func ${node.line}`);
  });
  return outline;
}

/** Gives the number of functions that it compared. */
function compare(text: string): number {
  const tree = reference.parse(`${text}\n`);
  const { hasError, namedChildren } = tree.rootNode;
  const functions = namedChildren.filter(({ type }) => /^(function|method)_declaration$/.test(type));
  const theirs = hasError ? undefined : functions.map((func) => theirOutline(func));
  tree.delete();
  if (!theirs) return 0;
  const ours = programOf({ "a.go": text }).file("a.go").functions;
  expect(ours.map(({ syntax }) => syntax && ourOutline(syntax))).toEqual(theirs);
  return theirs.length;
}

test("it reads each form of the grammar as tree-sitter does", () => {
  expect(compare(GRAMMAR)).toBe(7);
});

test("it reads the Go of every rule's cases as tree-sitter does", () => {
  const files = loadCases().flatMap(({ head }) => Object.entries(head));
  const texts = new Set(
    files.flatMap(([path, text]) => (path.endsWith(".go") && typeof text === "string" ? text : [])),
  );
  expect([...texts].reduce((sum, text) => sum + compare(text), 0)).toBeGreaterThan(1000);
});

const declared = (name: string) => programOf({ "a.go": GRAMMAR }).file("a.go").lookUp(name);

test("a bracket after a name starts an array, type arguments or type parameters", () => {
  expect(declared("Table")).toMatchObject({ typeParameters: [], type: { kind: "listType" } });
  expect(declared("Pair").typeParameters).toEqual(["K", "V"]);
  expect(declared("Pair").type.fields.map(({ name, embedded, type }) => [name, embedded, type.kind])).toEqual([
    ["List", true, "index"],
    ["Mutex", true, "selector"],
    ["cells", false, "listType"],
    ["a", false, "mapType"],
    ["b", false, "mapType"],
  ]);
});

test("a constant without a value repeats the one above it", () => {
  expect([spell(declared("MB").value), declared("MB").iota]).toEqual(["1 << 10 * iota", 2]);
});

test("parameters share the next type, and hide no package in the signature", () => {
  const { parameters, results, variadic } = declared("Wrap").syntax;
  expect(parameters.map(({ name, type }) => [name, type.kind])).toEqual([
    ["client", "selector"],
    ["other", "selector"],
    ["rest", "listType"],
  ]);
  expect([variadic, results[0].type.operand.local]).toEqual([true, undefined]);
});

test("a name means the innermost variable that is declared before it", () => {
  const uses = [];
  walk(declared("Scopes").syntax.body, (node) => {
    if (node.kind === "call") uses.push(node.args[0].local?.line - declared("Scopes").line);
  });
  expect(uses).toEqual([0, 1, 1, 4, 0, NaN]);
});

test("it reads what came after tree-sitter's grammar: `new(value)` and generic methods", () => {
  const { file, scan } = programOf({ "a.go": "package m\nfunc (b Box) Map[T any](n T) { _ = new(n + 1) }" });
  expect([file("a.go").functions[0].syntax.typeParameters, scan.skipped]).toEqual([["T"], []]);
});

test.each([
  "a, b",
  "x := ",
  "if x := 1 {}",
  "f(a b)",
  '"open',
  "/* open",
  "a.b := 1",
  "x = ()",
  "x = a # b",
  "else {}",
])("`%s` does not parse", (statement) => {
  const { file, scan } = programOf({ "a.go": `package m\nfunc A() {\n\t${statement}\n}` });
  expect([file("a.go").functions[0].syntax, scan.skipped.length]).toEqual([undefined, 1]);
});

test.each([
  ["operators", `1${" + 1".repeat(5000)}`],
  ["calls", `a${".b()".repeat(5000)}`],
  ["chains within brackets", `${"(".repeat(100)}a${`${".b".repeat(100)})`.repeat(100)}`],
  ["literals", `T${"{".repeat(5000)}${"}".repeat(5000)}`],
  ["types", `new(${"[]".repeat(5000)}T)`],
  ["branches", `func() { ${"if a {} else ".repeat(5000)}{} }`],
])("too many nested %s are past the limit", (_, value) => {
  const { file, scan } = programOf({ "a.go": `package m\nfunc A() { _ = ${value} }` });
  expect(file("a.go").functions[0].syntax).toBeUndefined();
  expect(scan.pastLimit[0].reason).toMatch(/nested deeper/);
});
