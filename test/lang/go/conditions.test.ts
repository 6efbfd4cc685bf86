import { expect, test } from "vitest";
import { conditionsOn, spell, walk } from "../../../src/lang/go/index.js";
import { programOf } from "./program.js";

/** The conditions on the call of `here`. One that was only passed on the way is in brackets. */
async function conditionsIn(body: string) {
  const { file } = programOf({ "f.go": `package m\nfunc f() {\n${body}\n}\n` });
  const [{ syntax }] = file("f.go").functions;
  let target;
  walk(syntax.body, (node) => {
    if (node.kind === "expression" && spell(node.value) === "here()") target = node;
  });
  return conditionsOn(syntax, target).map(({ test, holds, encloses }) => {
    const text = `${holds ? "" : "not "}${test ? spell(test) : "?"}`;
    return encloses ? text : `[${text}]`;
  });
}

test.each([
  ["if a { work() }; here()", []],
  ["if a { for { if b { here() } } }", ["a", "b"]],
  ["if a { work() } else if b { here() }", ["not a", "b"]],
  ["if a { return }; if b { if c { return }; here() }", ["[not a]", "b", "[not c]"]],
  ["if here(); a { work() }", []],
  ["switch { case a: work(); case b: here(); case c: work() }", ["not a", "b"]],
  ["switch { default: here(); case a: work() }", ["not a"]],
  ["switch x { case a: here() }", ["?"]],
])("%s", async (body, expected) => {
  expect(await conditionsIn(body)).toEqual(expected);
});
