import fc from "fast-check";
import { dump } from "js-yaml";
import { describe, expect, it } from "vitest";
import { nodeAt, keyLine, parseYaml, scalarsIn, sourceLines, textAt, toPlain } from "../../src/lang/yaml/index.js";
import { UNKNOWN } from "../../src/model/index.js";

const parse = (text) => parseYaml(text, "a.yaml");
const root = (text) => parse(text).documents[0];
const values = (text) => parse(text).documents.map(toPlain);
const seeded = { seed: 1, numRuns: 200 };

describe("documents", () => {
  it("gives keys and values their lines", () => {
    const node = parse("# c\n---\nx: 1\n---\na:\n  b:\n    - one\n    - two\n  empty:\n").documents[1];
    expect(nodeAt(node, "a", "b", 1)).toMatchObject({ path: "a.yaml", line: 8, value: "two" });
    expect(nodeAt(node, "a", "empty")).toMatchObject({ line: 9, value: null });
    expect(keyLine(node, ["a", "b"])).toBe(6);
    expect(keyLine(node, ["a", "b", 0, "missing"])).toBe(7);
  });

  it("keeps the documents around a bad one", () => {
    const { documents, problems } = parse("a: 1\n---\nb: c: d\n---\ne: 2\n");
    expect(documents.map(toPlain)).toEqual([{ a: 1 }, { e: 2 }]);
    expect(problems).toMatchObject([{ path: "a.yaml", line: 3, pastLimit: false }]);
  });

  it.each([
    ["nothing", "# only a comment\n---\n", []],
    ["a directive", "%YAML 1.2\n---\na: off\n...\n", [{ a: "off" }]],
    ["JSON with tabs", '{\n\t"a": [\n\t\t1,\n\t\t{"b":null}\n\t]\n}', [{ a: [1, { b: null }] }]],
    ["a bracket level with its key", "a:\n  b: [\n    1,\n  ]\n", [{ a: { b: [1] } }]],
    ["an outdented quote", 'a:\n  b: "x\ny"\n', [{ a: { b: "x y" } }]],
    ["a string tag", "a: !!str 1\n", [{ a: "1" }]],
    [
      "merge keys",
      "- &a {x: 1, y: 1}\n- {x: 2, <<: [*a, {y: 3, z: 3}]}\n",
      [
        [
          { x: 1, y: 1 },
          { x: 2, y: 1, z: 3 },
        ],
      ],
    ],
  ])("reads %s", (_, text, expected) => {
    expect(parse(text).problems).toEqual([]);
    expect(values(text)).toEqual(expected);
  });

  it("lets the last duplicate win, and lists it", () => {
    expect(values("a: 1\na: 2\n")).toEqual([{ a: 2 }]);
    expect(parse("a: 1\na: 2\n").duplicateKeys).toEqual([{ path: "a.yaml", line: 2, key: "a" }]);
  });

  it("treats __proto__ as any key", () => {
    expect(Object.keys(toPlain(root("__proto__: {a: 1}")))).toEqual(["__proto__"]);
  });

  it("says that a bracket is not closed", () => {
    expect(parse("rules: {a: [\n").problems[0].cause).toBe("a bracket or quote is not closed");
  });
});

describe("limits", () => {
  it("keeps what stands beside an alias bomb", () => {
    const levels = Array.from({ length: 13 }, (_, n) => `l${n + 1}: &l${n + 1} [${Array(9).fill(`*l${n}`)}]\n`);
    const { documents, problems } = parse(`l0: &l0 {a: b}\n${levels.join("")}kind: Service\n`);
    expect(textAt(documents[0], "kind")).toBe("Service");
    expect([...scalarsIn(documents[0])].length).toBeLessThan(200_000);
    expect(problems).toMatchObject([{ pastLimit: true }]);
  });

  it("bounds the depth that a chain of aliases builds", () => {
    const chain = Array.from({ length: 150 }, (_, n) => `- &l${n + 1} [*l${n}]\n`);
    expect(parse(`- &l0 x\n${chain.join("")}`).problems).toMatchObject([{ pastLimit: true }]);
  });

  it("refuses more documents or values than memory allows", () => {
    expect(parse("\n---".repeat(50_001)).problems).toMatchObject([{ pastLimit: true }]);
    expect(parse(`[${"1,".repeat(1_000_001)}]`).problems).toMatchObject([{ pastLimit: true }]);
  });

  it("refuses a cycle and deep nesting", () => {
    expect(parse("&a [*a]").problems).toMatchObject([{ pastLimit: false }]);
    expect(parse("[".repeat(5000)).problems).toMatchObject([{ pastLimit: true }]);
  });
});

describe("CRD schemas", () => {
  const crd = (schema) => `kind: CustomResourceDefinition\nspec:\n  openAPIV3Schema:\n${schema}\n  after: 1\n`;

  it("parses one when it is read, with its lines", () => {
    const node = root(crd("    a:\n# c\n\n      b: c"));
    expect(nodeAt(node, "spec", "openAPIV3Schema", "a", "b")).toMatchObject({ line: 7, value: "c" });
    expect(nodeAt(node, "spec", "after").line).toBe(8);
  });

  it("keeps the lines of a second one, and of what follows it", () => {
    const node = root(`${crd("    a: 1\n    b: 2")}other:\n  openAPIV3Schema:\n    c: 3\n    d: 4\nlast: 5\n`);
    const routes = [["other"], ["other", "openAPIV3Schema", "d"], ["last"]];
    expect(routes.map((route) => nodeAt(node, ...route).line)).toEqual([8, 10, 11]);
  });

  it("does not parse one before", () => {
    const { documents, problems } = parse(crd("    a: b: c"));
    expect(problems).toEqual([]);
    expect(nodeAt(documents[0], "spec", "openAPIV3Schema").kind).toBe("unknown");
  });

  it("leaves look-alikes in strings, and anchors, intact", () => {
    expect(textAt(root("kind: CustomResourceDefinition\na: |\n  openAPIV3Schema:\n    b\n"), "a")).toContain("b");
    expect(textAt(root(`${crd("    a: &x y")}z: *x\n`), "z")).toBe("y");
  });
});

describe("rendered text", () => {
  const U = UNKNOWN;

  it("takes lines from the source map", () => {
    const [node] = parseYaml("a: 1\n---\nb: 2\n", (line) => ({ path: "t.tpl", line: line * 10 })).documents.slice(1);
    expect(nodeAt(node, "b")).toMatchObject({ path: "t.tpl", line: 30 });
  });

  it.each([
    [`a: x-${U}\n`, { a: `x-${U}` }],
    [`a:\n  b: 1\n  ${U}\n  c: 2\n`, { a: { b: 1, [U]: U, c: 2 } }],
    [`a:\n- b: 1\n  ${U}\n${U}\nc: 2\n`, { a: [{ b: 1, [U]: U }, U], c: 2 }],
    [`a:\n  ${U}\n  - b\n`, { a: [U, "b"] }],
    [`a:\n  ${U}\nb: 1\n`, { a: U, b: 1 }],
  ])("reads unknowns in %j", (text, expected) => {
    expect(values(text)).toEqual([expected]);
  });
});

describe("sourceLines", () => {
  it.each([
    ["a: |\n  one\n\n  two three\n", [2, 4, 4]],
    ["a: >-\n  one\n  two\n\n  three\n", [2, 3, 5]],
    ["a: one\n  two\n  three\n", [1, 2, 3]],
    ["a: 'it''s one\n  two''\n  three'\n", [1, 2, 3]],
    ['a: "one\\n\\u0041\\" \\\n  two\\ttwo\n  three"\n', [1, 2, 3]],
    ['a: "one\\ntwo\\nthree"\n', [1, 1, 1]],
  ])("maps %j", (text, expected) => {
    const scalar = nodeAt(root(text), "a");
    expect(["one", "two", "three"].map((word) => sourceLines(scalar)(scalar.text.indexOf(word)))).toEqual(expected);
  });
});

describe("properties", () => {
  it("reads back what js-yaml writes, with or without comments and blank lines", () => {
    const property = fc.property(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 })), (value) => {
      const plain = JSON.parse(JSON.stringify(value));
      const text = dump(plain, { lineWidth: -1 });
      expect(values(text)).toEqual([plain]);
      expect(values(text.replaceAll("\n", "\n\n# note\n"))).toEqual([plain]);
    });
    fc.assert(property, seeded);
  });

  it("never throws", () => {
    const piece = fc.constantFrom(..."a: |- |\n|  |[|]|{|}|&x |*x|<<: |\"|'|---\n|? |!t |,".split("|"), "|", UNKNOWN);
    const property = fc.property(fc.array(piece, { maxLength: 30, size: "max" }), (pieces) => {
      expect(() => values(pieces.join(""))).not.toThrow();
    });
    fc.assert(property, { ...seeded, numRuns: 2000 });
  });
});
