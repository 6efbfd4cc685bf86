import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { addImports, walk } from "../../../src/lang/go/index.js";
import { programOf } from "./program.js";

const SOURCE = `package m
import (
	"fmt"
)
const tricky = \`
func InString() {
\`
/* func InComment() { */
var literal =
func (n int) int { return '}' }
type (
	Box[T any] struct{ item T }
	Alias = Box[int]
)
func (b *Box[T]) Each(f func(T) bool, rest ...string) (n int, err error) {
outer:
	for i := 0; i < len(rest); i++ {
		switch v := any(b.item).(type) {
		case int, string:
			continue outer
		default:
			fmt.Println(v, "// no comment {", new(n + 1))
		}
	}
	select {
	case m, ok := <-inbox:
		n, _ = m, ok
	}
	if n++; n > 1 {
		return
	} else if err != nil {
		defer func() { n += 2 }()
	}
	return n, nil
}
func Last() {}`;

async function declarations(source: string) {
  const { file, scan } = programOf({ "a.go": source });
  const { functions, outline } = file("a.go");
  const specs = outline.chunks.flatMap(({ names }) => names.map((name) => file("a.go").lookUp(name)?.kind));
  const nodes = functions.map((func) => {
    const seen = [];
    walk(func.syntax?.body ?? [], (node) => void seen.push([node.kind, node.name, node.operator, node.local?.name]));
    return seen;
  });
  return { names: functions.map(({ name }) => name), specs, nodes, skipped: scan.skipped, pastLimit: scan.pastLimit };
}

test("strings, comments and function literals declare nothing", async () => {
  expect(await declarations(SOURCE)).toMatchObject({ names: ["Each", "Last"], skipped: [] });
});

test("a function that lacks a bracket is skipped, and hides no later one", async () => {
  const { names, nodes, skipped, pastLimit } = await declarations(
    "package m\nfunc A() {\n\tif x {\n}\nfunc B() { b() }",
  );
  expect([names, nodes[1].length, pastLimit]).toEqual([["A", "B"], 3, []]);
  expect(skipped).toEqual([{ path: "a.go", reason: "has a declaration at line 2 that does not parse" }]);
});

test.each([
  ["deep", `${"(".repeat(5000)}1${")".repeat(5000)}`, /nested deeper/],
  ["large", `[]int{${"1, ".repeat(400_000)}}`, /larger than/],
])("a declaration that is too %s is past a limit", async (_, value, reason) => {
  const { pastLimit, nodes } = await declarations(`package m\nfunc A() { _ = ${value} }\nfunc B() { b() }`);
  expect(pastLimit[0].reason).toMatch(reason);
  expect(nodes[1]).toHaveLength(3);
});

describe("properties", () => {
  const options = { seed: 1, numRuns: 150 };

  test("comments and blank lines change nothing", async () => {
    const expected = await declarations(SOURCE);
    const filler = fc.constantFrom("", "\n", '// func X() { ` "\n', "/* } '\n*/\n");
    const lines = SOURCE.split("\n");
    const property = fc.asyncProperty(fc.array(filler, { minLength: lines.length }), async (fillers) => {
      const inString = (index: number) => /^(func InString|`)/.test(lines[index]);
      const padded = lines.map((line, index) => (inString(index) ? "" : fillers[index]) + line);
      const { names, nodes, skipped } = await declarations(padded.join("\n"));
      expect({ names, nodes, skipped }).toEqual({ names: expected.names, nodes: expected.nodes, skipped: [] });
    });
    await fc.assert(property, options);
  });

  test("damage never throws, and spares the function after it", async () => {
    const end = SOURCE.indexOf("\nfunc Last");
    const splice = fc.tuple(
      fc.integer({ min: SOURCE.indexOf("outer:"), max: end }),
      fc.nat(30),
      fc.stringMatching(/^[{}()"'a:=., \n]{0,6}$/),
    );
    const property = fc.asyncProperty(splice, async ([at, cut, junk]) => {
      const { names } = await declarations(SOURCE.slice(0, at) + junk + SOURCE.slice(Math.min(at + cut, end)));
      expect(names).toContain("Last");
    });
    await fc.assert(property, options);
  });
});

describe("addImports", () => {
  const source = `package m\n\nimport (\n\t"os"\n\n\tb "b.io/b"\n\t"b.io/util/z"\n)\n\nfunc F(log int) {}`;

  test.each([
    ["context", "context", { line: 4, lines: ['\t"context"', '\t"os"'] }],
    ["b.io/util/a", "a", { line: 6, lines: ['\tb "b.io/b"', '\t"b.io/util/a"'] }],
    ["b.io/util/log", "utillog", { line: 6, lines: ['\tb "b.io/b"', '\tutillog "b.io/util/log"'] }],
    ["b.io/util/v1", "utilv1", { line: 6, lines: ['\tb "b.io/b"', '\tutilv1 "b.io/util/v1"'] }],
    ["b.io/b", "b", undefined],
  ])("%s is known as %s", async (path, name, edit) => {
    const file = programOf({ "a.go": source }).file("a.go");
    expect(addImports(file, file.lookUp("F").syntax, [path])).toMatchObject({
      names: [name],
      edits: edit ? [edit] : [],
    });
  });
});
