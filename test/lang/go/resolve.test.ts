import { describe, expect, test } from "vitest";
import {
  constantOf,
  declaredType,
  fieldsOf,
  functionOf,
  jsonNameOf,
  memberOf,
  referencesTo,
  refersTo,
  symbolOf,
  typeOf,
} from "../../../src/lang/go/index.js";
import { programOf } from "./program.js";

/** The values that `func probe` in p/p.go returns, each with its file. */
async function probe(source: string, others = {}) {
  const file = programOf({ "p/p.go": `package p\n${source}`, ...others }).file("p/p.go");
  const { values } = file.lookUp("probe").syntax.body.at(-1);
  return (ask) => values.map((value) => ask(file, value));
}

describe("names", () => {
  test("follow aliases, dot imports and version suffixes", async () => {
    const each = await probe(`
import (
  run "os/exec" // "a comment"
  . "example.org/dotted"
  "k8s.io/api/core/v1"
  "github.com/go-git/go-git/v5"
  "gopkg.in/yaml.v3"
)
func probe() { return run.Command, Bare, v1.Pod, git.Clone, yaml.Marshal, append, probe }`);
    expect(each((file, value) => symbolOf(file, value).id)).toEqual([
      "os/exec.Command",
      "example.org/dotted.Bare",
      "k8s.io/api/core/v1.Pod",
      "github.com/go-git/go-git/v5.Clone",
      "gopkg.in/yaml.v3.Marshal",
      "append",
      "example.com/m/p.probe",
    ]);
  });

  test("a local hides an import, but only in its scope", async () => {
    const hidden = await probe(`import "os/exec"\nfunc probe(exec exec.Cmd) { return exec.Command }`);
    const visible = await probe(`import "os/exec"\nfunc probe() { if exec := 1; exec > 0 {}; return exec.Command }`);
    const isCommand = (file, value) => refersTo(file, value, "os/exec.Command");
    expect([...hidden(isCommand), ...visible(isCommand)]).toEqual([false, true]);
  });

  test("reach other modules of the repository, by path or by replace", async () => {
    const each = await probe(
      `import ("example.com/m/api"; "example.org/fork/odd-folder")\nfunc probe() { return api.A, named.B }`,
      {
        "go.mod": "module example.com/m\nreplace (\n\texample.org/fork v1.0.0 => ./third/fork // local\n)\n",
        "apis/go.mod": "module example.com/m/api\n",
        "apis/a.go": `package api\nconst A = "a"`,
        "third/fork/odd-folder/b.go": `package named\nconst B = "b"`,
      },
    );
    expect(each(constantOf)).toEqual(["a", "b"]);
  });
});

test("a file belongs to the nearest go.mod", async () => {
  const { file } = programOf({
    "tools/go.mod": `module example.com/tools\nrequire a.io/x v1.2.3\nrequire (\n a.io/y v0.1.0 // indirect\n)\nreplace a.io/x => b.io/x v2.0.0\n`,
    "tools/cmd/main.go": "package main",
  });
  const { importPath, module } = file("tools/cmd/main.go").package;
  expect(importPath).toBe("example.com/tools/cmd");
  expect(module.requires.get("a.io/y")).toEqual({ version: "v0.1.0", line: 4 });
  expect(module.replaces.get("a.io/x")).toEqual({ path: "b.io/x", version: "v2.0.0" });
});

test("constants fold, and what may change does not", async () => {
  const each = await probe(`
type Key string
const (
  prefix, other = "a.io/", 2
  key Key = Key(prefix + "b\\x2d" + \`\\n\`)
  loop = loop + "x"
)
func probe(given string) { once := key; twice := "x"; twice += "y"; return once, other, twice, given, loop }`);
  expect(each(constantOf)).toEqual(["a.io/b-\\n", 2, undefined, undefined, undefined]);
});

test("a plain string constant is the same whether or not its group needs parsing", async () => {
  const each = await probe(`
type Key string
const (
\t// second = "in a comment"
\tfirst Key = "1" // one
\tsecond    = "2"
\tjoined    = "3" +
\t\t"4"
)
const (
/*
\tthird = "in a comment"
*/
\tthird = "5"
)
func probe() { return first, second, joined, third }`);
  expect(each(constantOf)).toEqual(["1", "2", "34", "5"]);
});

test("types follow fields, results, elements, aliases and type arguments", async () => {
  const each = await probe(`
type Item struct{}
type Same = Item
type Box[T any] struct{ Items []T }
func open() (*Box[Same], error)
func probe() { box, err := open(); for _, it := range box.Items {}; return box, err, box.Items[0], new(Item), new(1) }`);
  expect(each((file, value) => typeOf(file, value)?.name)).toEqual(["Box", "error", "Item", "Item", undefined]);
});

test("members are promoted from embedded types, inside the repository or not", async () => {
  const { file } = programOf({
    "a.go": `package m
import "example.org/lib"
type Base struct{ lib.Client; *Outer }
func (b *Base) Run() {}
type Outer struct {
  Base \`json:",inline"\`
  List []string \`yaml:"no" json:"list,omitempty"\`
  Hidden int \`json:"-"\`
}`,
  });
  const outer = declaredType(file("a.go").lookUp("Outer"));
  expect(memberOf(outer, "Run")).toMatchObject({ kind: "method", through: ["Base"] });
  expect(memberOf(outer, "Get")).toMatchObject({ kind: "external", owners: [{ id: "example.org/lib.Client" }] });
  expect(fieldsOf(outer).map(jsonNameOf)).toEqual(["", "list", undefined]);
});

test("references are calls and values of that very function", async () => {
  const { file } = programOf({
    "a.go": "package m\ntype A struct{}\nfunc (A) Run() {}\ntype B struct{}\nfunc (B) Run() {}",
    "b.go": "package m\nfunc calls(a *A) { a.Run() }\nfunc passes() { use(A{}.Run) }\nfunc other(b B) { b.Run() }",
  });
  const run = file("a.go").lookUp("A.Run");
  const references = referencesTo(run);
  expect(references.map(({ from }) => from.name)).toEqual(["calls", "passes"]);
  expect(functionOf(references[0].from.file, references[0].expression)).toBe(run);
});
