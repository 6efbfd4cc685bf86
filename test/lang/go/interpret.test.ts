import { describe, expect, test } from "vitest";
import { callFunction, ObjectValue, onIn, Run, Switches } from "../../../src/lang/go/interpret/index.js";
import { programOf } from "./program.js";

const ON = 0b10;
const OFF = 0b01;

/** Follows `f`. Each call of `lib.See` is noted as what its argument may be, `?` for unknown. `lib.Gate` is a switch. */
async function follow(body: string, helpers = "", options = {}) {
  const { file } = programOf({
    "f.go": `package m\nimport "example.net/lib"\nfunc f() {\n${body}\n}\n${helpers}`,
  });
  const seen: string[] = [];
  const observer = {
    call({ name, args: [first = []] }) {
      if (name === "Gate") return [onIn(ON)];
      if (name !== "See") return undefined;
      const atoms = first.map(({ atom }) => (atom instanceof ObjectValue ? "?" : String(atom)));
      const where = { [ON]: " when on", [OFF]: " when off" }[run.path.scenarios & (ON | OFF)] ?? "";
      seen.push(atoms.sort().join("|") + where);
      run.record({ type: "external", name, writes: false });
    },
  };
  const switches = new Switches([{ on: ON, off: OFF }], "a gate");
  const run = new Run(observer, file("f.go"), { switches, ...options });
  callFunction(run, file("f.go").functions[0]);
  const cuts = run.steps.flatMap(({ effect }) => (effect.type === "unresolved" ? [effect.cause.reason] : []));
  return { seen, cuts };
}

test.each([
  [
    "constants",
    'lib.See(prefix + "b")\nlib.See(second)',
    'const prefix = "a"\nconst (\nfirst = iota\nsecond\n)',
    ["ab", "1"],
  ],
  ["a join", 'x := "a"\nif lib.Ask() { x = "b" }\nlib.See(x)', "", ["a|b"]],
  ["a dead branch", 'if 1 > 2 { lib.See("dead") }\nlib.See("live")', "", ["live"]],
  [
    "a field",
    't := &T{Name: "a"}\nt.set("b")\nlib.See(t.Name)',
    "type T struct{ Name string }\nfunc (t *T) set(n string) { t.Name = n }",
    ["b"],
  ],
  ["a pointer", 'x := "a"\nset(&x)\nlib.See(x)', 'func set(p *string) { *p = "b" }', ["b"]],
  ["a pointer that escapes", 'x := "a"\nlib.Fill(&x)\nlib.See(x)', "", ["?"]],
  ["a conversion to a type parameter", 'lib.See(as("a"))', "func as[T ~string](s string) T { return T(s) }", ["a"]],
  [
    "a method of a named slice",
    'names := Names{"a"}\nnames.add("b")\nnames.show()',
    `type Names []string
func (n *Names) add(name string) { *n = append(*n, name) }
func (n Names) show() { for _, name := range n { lib.See(name) } }`,
    ["a", "b"],
  ],
  [
    "a method of a named string",
    "ready.show()",
    'type Phase string\nconst ready Phase = "Ready"\nfunc (p Phase) show() { lib.See(p) }',
    ["Ready"],
  ],
  [
    "a named slice behind an interface",
    'var i I = Names{"a"}\ni.Do()',
    'type I interface{ Do() }\ntype Names []string\nfunc (Names) Do() { lib.See("Names") }',
    ["Names"],
  ],
  ["a closure", 'x := "a"\nfunc() { x = "b" }()\nlib.See(x)', "", ["b"]],
  ["a list", 'for _, x := range append([]string{"a"}, "b") { lib.See(x) }', "", ["a", "b"]],
  ["deferred calls", 'defer lib.See("c")\ndefer lib.See("b")\nlib.See("a")', "", ["a", "b", "c"]],
  [
    "an interface",
    "var i I = lib.Get()\ni.Do()",
    'type I interface{ Do() }\ntype T struct{}\nfunc (T) Do() { lib.See("T") }',
    ["T"],
  ],
  [
    "a switch of the caller's",
    'if open() { lib.See("a"); return }\nlib.See("b")',
    "func open() bool { return lib.Gate() }",
    ["a when on", "b when off"],
  ],
])("follows %s", async (_, body, helpers, seen) => {
  expect(await follow(body, helpers)).toEqual({ seen, cuts: [] });
});

describe("a test against nil", () => {
  const types = "type T struct{ Hook func(); Data *int }";
  const nilTestOf = (operand: string) => `if ${operand} != nil { lib.See("set") } else { lib.See("nil") }`;

  test.each([
    ["a variable of a library's type", "var x lib.Patch", "x", ""],
    ["a function field that the literal leaves out", "t := &T{}", "t.Hook", ""],
    ["such a field, which only another literal gives", "t := &T{}", "t.Hook", "func g() T { return T{Hook: f} }"],
  ])("knows that %s is nil", async (_, start, operand, helpers) => {
    expect((await follow(`${start}\n${nilTestOf(operand)}`, `${types}\n${helpers}`)).seen).toEqual(["nil"]);
  });

  test.each([
    ["a variable that one path assigns", "var x lib.Patch\nif lib.Ask() { x = lib.New() }", "x", ""],
    ["a variable whose address is taken", "var x lib.Error\nlib.As(&x)", "x", ""],
    ["a variable that a method may fill", 'var x lib.List\nx.Add("a")', "x", ""],
    ["a copy of a variable that was filled", "var x lib.Error\nlib.As(&x)\ny := x", "y", ""],
    ["a field of data", "t := &T{}\nlib.Decode(t)", "t.Data", ""],
    ["a function field that other code assigns", "t := &T{}", "t.Hook", "func g(t *T) { t.Hook = f }"],
    ["one that it assigns beside another", "t := &T{}", "t.Hook", "func g(t *T) { t.Hook, t.Data = lib.Both() }"],
    ["one whose address it takes", "t := &T{}", "t.Hook", "func g(t *T) { lib.Fill(&t.Hook) }"],
    ["a function field of an object from elsewhere", "var t *T = lib.Get()", "t.Hook", ""],
  ])("leaves open %s", async (_, start, operand, helpers) => {
    expect((await follow(`${start}\n${nilTestOf(operand)}`, `${types}\n${helpers}`)).seen).toEqual(["set", "nil"]);
  });
});

describe("a costly function", () => {
  const costly = `func g(x any) {\n${"lib.Ask()\n".repeat(60)}lib.See(x)\n}`;
  const calls = (args: unknown[]) => args.map((arg) => `g(${arg})`).join("\n");

  test("is followed for each new constant", async () => {
    expect((await follow(calls([1, 1, 1, 2, 3]), costly)).seen).toEqual(["1", "1", "1", "2", "3"]);
  });

  test("is not followed for each new length of a long list in its argument", async () => {
    const holding = (length: number) => `T{Items: []int{${"1,".repeat(length)}}}`;
    const lengths = [...Array(40).keys()];
    const { seen, cuts } = await follow(calls(lengths.map(holding)), `type T struct{ Items []int }\n${costly}`);
    expect(seen).toHaveLength(5);
    expect(new Set(cuts)).toEqual(new Set(["it calls g again, which is not followed"]));
  });

  test("is followed for a long list that holds a new type", async () => {
    const holding = (type: string) => `T{Items: []any{${`lib.${type}{},`.repeat(5)}}}`;
    const args = ["A", "A", "A", "A", "A", "B"].map(holding);
    expect((await follow(calls(args), `type T struct{ Items []any }\n${costly}`)).seen).toHaveLength(5);
  });

  test("leaves a trace where it is left out", async () => {
    const repeated = await follow(calls([1, 1, 1, 1, 1]), costly);
    expect(repeated.cuts).toEqual(["it calls g again, which is not followed"]);
    const varied = await follow(calls([...Array(36).keys()]), costly);
    expect(varied.cuts).toEqual(["it calls g in too many ways to follow"]);
  });

  test("is followed once for each constant by a run that only lists", async () => {
    expect(await follow(calls([1, 1, 2, 1, 2]), costly, { onlyLists: true })).toEqual({ seen: ["1", "2"], cuts: [] });
  });
});

test("lists that branches extend in different ways stay short", async () => {
  const extend = (n: number) => `if lib.Ask() { x = append(x, y...) } else { y = append(append(y, "${n}"), x...) }`;
  const body = `x, y := []string{"a"}, []string{"b"}\n${[...Array(30).keys()].map(extend).join("\n")}\nlib.See("end")`;
  expect((await follow(body)).seen).toEqual(["end"]);
});
