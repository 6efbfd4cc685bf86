import { expect, test } from "vitest";
import { RecordingScan } from "../../src/engine/scan.js";
import { Makefile } from "../../src/lang/make/index.js";
import { Budget, DEFAULT_CONFIG } from "../../src/model/index.js";
import { treeOf } from "../support/trees.js";

test.each([
  ["its own text", "a:\n\tgen role=x"],
  ["a variable of a variable", "OPTIONS = $(ROLE)\nROLE = role=x\na:\n\tgen $(OPTIONS)"],
  ["a computed name", "KIND = rbac\nrbac_OPTIONS = role=x\na:\n\tgen $($(KIND)_OPTIONS)"],
  ["a variable of its target", "a: OPTIONS = role=x\na:\n\tgen $(OPTIONS)"],
  ["a macro", "define run\ngen role=$(1)\nendef\na:\n\t$(call run,x)"],
])("of all rules, only the one that holds a marker through %s is expanded", (_, rule) => {
  const scan = new RecordingScan(treeOf({ Makefile: `${rule}\nb:\n\techo b\n` }), DEFAULT_CONFIG, () => false);
  const options = { budget: new Budget({ steps: 10_000 }), included: new Set<string>(), isGivenByCaller: () => false };
  const recipes = [...new Makefile(scan, scan.tree.files.get("Makefile"), options).recipesByRule("role=")];
  expect(recipes.flat(2).map(({ text }) => text.trim())).toEqual(["gen role=x"]);
});
