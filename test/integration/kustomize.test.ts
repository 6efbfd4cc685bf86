import { readFileSync, readdirSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { isKustomization, outlineOf } from "../../src/lang/kustomize/index.js";
import { loadCases } from "../support/cases.js";
import { folderWith } from "../support/folders.js";
import { compareWithKustomize } from "../support/kustomize-oracle.js";
import { overlays } from "../support/overlays.js";
import { treeOf } from "../support/trees.js";
import { parseTxtar } from "../support/txtar.js";

const FIXTURES = new URL("../lang/kustomize/fixtures/", import.meta.url);

function compareAll(files) {
  const root = folderWith(files);
  const tree = treeOf(files);
  return [...tree.files.values()]
    .filter((file) => isKustomization(file.path) && !outlineOf(file).isComponent)
    .map((file) => ({ path: file.path, ...compareWithKustomize(root, tree, file) }));
}

/** Either both give the same objects, or kustomize refuses and we say that the install is in doubt. */
function expectAgreement({ path, differences, gap, refusal }) {
  if (refusal) expect(gap, `${path}: ${refusal}`).toBeDefined();
  else expect({ path, gap, differences }).toEqual({ path, gap: undefined, differences: [] });
}

test.each(readdirSync(FIXTURES))("builds %s as kustomize does", (name) => {
  const results = compareAll(parseTxtar(readFileSync(new URL(name, FIXTURES), "utf8")).files);
  expect(results.filter(({ ran }) => !ran)).toEqual([]);
  // Fixtures keep what kustomize refuses in folders that say so.
  expect(results.filter(({ path, refusal }) => path.startsWith("refused") !== Boolean(refusal))).toEqual([]);
  results.forEach(expectAgreement);
});

test("builds the rules' cases as kustomize does", () => {
  const cases = loadCases().filter(
    ({ rule, head }) => rule.startsWith("certs/") && Object.keys(head).some(isKustomization),
  );
  const compared = cases.flatMap(({ head }) => compareAll(head)).filter(({ ran }) => ran);
  expect(compared.length).toBeGreaterThan(20);
  compared.forEach(expectAgreement);
});

test("builds generated overlays as kustomize does", () => {
  const property = fc.property(overlays, (files) => {
    const tree = treeOf(files);
    expectAgreement(compareWithKustomize(folderWith(files), tree, tree.files.get("top/kustomization.yaml")));
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});
