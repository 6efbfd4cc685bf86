import { isCelError, run } from "@bufbuild/cel";
import { strings } from "@bufbuild/cel/ext";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compile } from "../../src/house/cel/compile.js";
import { evaluate } from "../../src/house/cel/evaluate.js";
import { Failure } from "../../src/house/cel/functions.js";
import { mistakeIn } from "../../src/house/index.js";
import { fieldsOf, MORE_FIELDS, Unknown } from "../../src/house/value.js";
import { Budget, PastLimit } from "../../src/model/index.js";

const unknown = new Unknown("it is not known");

function resultOf(text: string, object = {}) {
  const { expr } = compile(`dyn(${text})`, { object: { name: "map" } });
  const result = evaluate(expr, { object: fieldsOf(object) }, new Budget({ steps: 1_000_000 }));
  if (result instanceof Failure) return result.absentField ? `no ${result.absentField}` : "error";
  return result instanceof Unknown ? "unknown" : result;
}

describe("what is unknown stays so, and what is known still counts", () => {
  const object = {
    value: unknown,
    list: [1n, unknown, 3n],
    open: fieldsOf({ a: 1n, [MORE_FIELDS]: unknown }),
    holder: fieldsOf({ a: unknown }),
  };
  test.each([
    ['object.value != ""', "unknown"],
    ["has(object.value)", "unknown"],
    ["has(object.value.inner)", "unknown"],
    ["has(object.open.b)", "unknown"],
    ["has(object.open.a)", true],
    ["has(object.holder.b)", false],
    ['"b" in object.open', "unknown"],
    ["size(object.open)", "unknown"],
    ['object.open.all(key, key == "a")', "unknown"],
    ['object.holder == {"a": 1}', "unknown"],
    ["object.value && false", false],
    ["object.value || true", true],
    ["object.value ? true : true", "unknown"],
    ["object.absent || object.value || object.absent", "unknown"],
    ["object.absent.inner == 1", "no object.absent"],
    ['object.holder["a/b"] == 1', 'no object.holder["a/b"]'],
    ["object.list.all(n, n > 0)", "unknown"],
    ["object.list.all(n, n < 3)", false],
    ["object.list.exists(n, n == 3)", true],
    ["object.list.exists(n, n == 2)", "unknown"],
    ["object.list.exists_one(n, n == 1)", "unknown"],
    ["[object.value].all(n, false)", "unknown"],
    ["object.list.filter(n, n > 1).all(n, n < 3)", false],
    ["object.list.filter(n, n > 5).size() == 0", "unknown"],
    ["3 in object.list.map(n, n)", true],
    ["2 in object.list", "unknown"],
    ["object.list[0]", 1n],
    ["object.list[2]", "unknown"],
    ['["a", object.value].join()', "unknown"],
  ])("%s is %s", (text, expected) => expect(resultOf(text, object)).toBe(expected));
});

describe("on generated expressions", () => {
  const { test: condition } = fc.letrec((tie) => {
    const form = (template: string) => {
      const holes = [...template.matchAll(/<(\w+)>/g)].map(([, name]) => tie(name));
      return fc.tuple(...holes).map((parts) => {
        const rest = [...parts];
        return `(${template.replace(/<\w+>/g, () => String(rest.shift()))})`;
      });
    };
    const oneOf = (leaves: string[], forms: string[]) =>
      fc.oneof({ maxDepth: 3, depthIdentifier: "expression" }, fc.constantFrom(...leaves), ...forms.map(form));
    return {
      number: oneOf(
        ["0", "2", "object.n", "object.absent"],
        ["<number> % <number>", "size(<list>)", "<list>[<number>]"],
      ),
      list: oneOf(
        ["object.list", "[]", "[object.n, 1]"],
        ["<list> + <list>", "<list>.filter(x, x > <number>)", "<list>.map(x, x + <number>)"],
      ),
      test: oneOf(
        ["true", "has(object.absent)", "has(object.n)", "type(object.n) == int", '"a,b".split(",")[1] == "b"'],
        [
          ...["<test> && <test>", "<test> || <test>", "!(<test>)", "<test> ? <test> : <test>", "<list> == <list>"],
          ...["<number> < <number>", "<number> in <list>", '{"k": <number>}.k == 2', "<list>.all(x, x < <number>)"],
          ...["<list>.exists(x, x == <number>)", "<list>.exists_one(x, x > <number>)"],
        ],
      ),
    };
  });
  const small = fc.bigInt({ min: 0n, max: 3n });
  const few = fc.array(small, { maxLength: 3 });
  const options = { seed: 17, numRuns: 500 };

  test("known values give what the library's own evaluator gives", () => {
    const property = fc.property(condition, small, few, (text, n, list) => {
      const theirs = run(String(text), { object: { n, list } }, { funcs: strings });
      const ours = resultOf(String(text), { n, list });
      expect(typeof ours === "boolean" ? ours : "error").toBe(isCelError(theirs) ? "error" : theirs);
    });
    fc.assert(property, options);
  });

  test("an answer that is given despite unknowns is never the opposite of the true one", () => {
    const property = fc.property(condition, small, few, few, fc.boolean(), (text, n, seen, hidden, knowsN) => {
      const partial = resultOf(String(text), { n: knowsN ? n : unknown, list: [unknown, ...seen] });
      const whole = resultOf(String(text), { n, list: [...hidden, ...seen] });
      if (typeof partial === "boolean") expect(whole).not.toBe(!partial);
    });
    fc.assert(property, options);
  });
});

describe("a costly expression ends at the limit", () => {
  const object = { list: Array.from({ length: 2000 }, (_, n) => BigInt(n)), text: "a".repeat(200_000) };
  test.each([
    "object.list.all(a, object.list.all(b, object.list.all(c, true)))",
    "object.list.all(a, object.list == object.list)",
    "object.list.all(a, a in object.list)",
    'object.list.all(a, !object.text.contains("b"))',
    'object.text.replace("a", object.text) == ""',
    'object.text.split("").join(object.text) == ""',
    'object.text.matches("(a?){900}b")',
    `[[1]]${".map(x, x + x)".repeat(40)} == []`,
    `[[1]]${".map(x, [x, x])".repeat(40)} == []`,
    `["a"]${".map(x, x + x)".repeat(40)} == []`,
  ])("%s", (text) => expect(() => resultOf(text, object)).toThrow(PastLimit));

  test("a pattern that makes other engines backtrack is cheap", () => {
    expect(resultOf(`"${"a".repeat(60)}!".matches("^(a+)+$")`)).toBe(false);
  });
});

test.each([
  ['call.verb = "get"', 'is not valid CEL from "= \\"get\\"" on'],
  ['call.?verb == "get"', "Optional fields are not supported"],
  ['object.kind == "Pod"', "names the unknown variable object. Here there are only: controller, call"],
  ['call.resorce == "pods"', "reads the unknown field call.resorce. The fields of call are verb, group"],
  ['controller.calls.all(c, c.vreb == "get")', "reads the unknown field c.vreb"],
  ['call.kind.name == "Pod"', "call.kind is of type string"],
  ['controller.kind == "Loom"', "gives map and string to =="],
  ['false && call.verb.beginsWith("g")', "calls the unknown function beginsWith()"],
  ["call.verb.startsWith(1)", "gives string and int to startsWith()"],
  ['has(controller["name"])', "must give has() a field"],
  ["controller.calls.all(true)", "must give all() a variable and an expression"],
  ['call.verb.matches("(?=a)")', "has a pattern that is not valid RE2"],
  ["call.verb", "must give true or false, not a value of type string"],
  ["controller.calls.filter(c, true)", "not a value of type list"],
  ["[1].all(a, [1].all(b, [1].all(c, [1].all(d, true))))", "nests more than the limit of 3 loops"],
  [`call.verb == "${"a".repeat(2000)}"`, "is longer than the limit of 2000 characters"],
  [`${"[".repeat(990)}${"]".repeat(990)} == []`, "nests deeper than the limit of 100 levels"],
  ["constructor", "names the unknown variable constructor"],
])("mistake %# is found without running", (text, mistake) => expect(mistakeIn(text, "call")).toContain(mistake));

test.each([
  'strings.quote(call.verb) != "" && "%s".format([call.verb]).lowerAscii().size() > 0',
  "controller.calls.filter(c, true).map(c, c.line).filter(n, n > 0.5).all(n, type(n) == int)",
  'controller.calls[0].verb in ["get"] && {"a": 1}.a == 1u && duration("1s") < duration("1m")',
])("%s is no mistake", (text) => expect(mistakeIn(text, "call")).toBeUndefined());
