import { expect, test } from "vitest";
import { leadingTo, hasOutsideCall } from "../../../src/lang/go/index.js";
import { programOf } from "./program.js";

const LIBRARY = `package lib
import "os"
type T struct{}
func Quit() { os.Exit(1) }
func Quiet() {}
func (T) Stop(a, b int) { Quit() }
func (T) Log(parts ...string) { Quit() }
func (T) Logf(level int, format string, parts ...string) { Quit() }
func (T) Close(ctx context.Context) { Quit() }
func (T) Each(visit func(a, b int)) { Quit() }
// This is the last func
func (T) Last() { Quit() }
`;

function leadsToExit(body: string, helpers = "") {
  const { file } = programOf({
    "go.mod": "module example.com/m\n",
    "lib/lib.go": LIBRARY,
    "f.go": `package m\nimport "example.com/m/lib"\nfunc f() {\n${body}\n}\n${helpers}\n`,
  });
  const exits = leadingTo((func) => hasOutsideCall(func, ({ id }) => id === "os.Exit"));
  return exits(file("f.go").functions[0]);
}

test.each([
  ["a function of another package", "lib.Quit()"],
  ["a function as a value", "run(g)", "func g() { lib.Quit() }"],
  ["a generic function", "g[int, lib.T]()", "func g[A, B any]() { lib.Quit() }"],
  ["a method value", "run(r.g)", "func (r R) g() { lib.Quit() }"],
  ["a method of any type", "x.y().Stop(min(1, 2), []int{1, 2}[0])"],
  ["arguments on lines of their own", "x.\nStop(\n1,\n2,\n)"],
  ["a variadic method", 'x.Log("a", "b", "c")'],
  ["a variable that hides an import", "lib := make()\nlib.Stop(1, 2)"],
  ["a method that takes a function", "x.Each(g)"],
  ["a method below a comment that ends like a header's start", "x.Last()"],
  ["a method that is given a context", "x.Close(s.ctx)"],
  ["a method of its own package, whatever it is given", "x.End(y)", "func (R) End(ctx context.Context) { lib.Quit() }"],
  ["a cycle", "g()", "func g() { f(); h() }\nfunc h() { g(); lib.Quit() }"],
])("leads there through %s", (_, body, helpers?) => {
  expect(leadsToExit(body, helpers)).toBe(true);
});

test.each([
  ["another function", "lib.Quiet()"],
  ["a method with other parameters", "x.Stop()"],
  ["a variadic method that needs more arguments", "x.Logf(1)"],
  ["another package's method that needs a context", "x.Close(path)"],
  ["a comment or a string", '// lib.Quit()\nprint("lib.Quit()", `lib.Quit()`)'],
  ["a cycle", "g()", "func g() { f() }"],
])("does not through %s", (_, body, helpers?) => {
  expect(leadsToExit(body, helpers)).toBe(false);
});

test.each([
  ["only to its own method", "r.Stop(1, 2)", false],
  ["to any, if a variable hides the receiver", "for _, r := range all { r.Stop(1, 2) }", true],
  ["to any, if it is a field of that name", "r.r.Stop(1, 2)", true],
  ["to any, if a parameter hides it", "each(func(r lib.T) { r.Stop(1, 2) })", true],
])("a call on the receiver leads %s", (_, body, expected) => {
  const helpers = `func (r R) g() {\n${body}\n}\nfunc (r R) Stop(a, b int) {}`;
  expect(leadsToExit("x.g()", helpers)).toBe(expected);
});

test("a function literal is no call", () => {
  const { file } = programOf({ "f.go": "package m\nfunc f() {\n\trun(func(ctx Context) {}, 1)\n}" });
  const calls = [];
  hasOutsideCall(file("f.go").functions[0], (call) => void calls.push(call));
  expect(calls).toMatchObject([{ name: "run", argumentCount: 2 }]);
});
