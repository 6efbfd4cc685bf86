// The real `helm template` is the oracle for src/lang/helm.
import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readFolder } from "../../src/source/index.js";
import { folderWith } from "../support/folders.js";
import { compareWithHelm, scanOf } from "../support/helm-oracle.js";
import { parseTxtar } from "../support/txtar.js";

const EVERY_SWITCH = [/./];

function compare(path) {
  const root = folderWith(parseTxtar(readFileSync(path, "utf8")).files);
  const scan = scanOf(readFolder(root));
  const folder = scan.tree.files.has("Chart.yaml") ? "" : "chart";
  return compareWithHelm(root, scan, folder, EVERY_SWITCH);
}

describe("our fixtures render as Helm renders them, with nothing unknown", () => {
  test.each(readdirSync("test/integration/fixtures/helm"))("%s", (name) => {
    for (const result of compare(`test/integration/fixtures/helm/${name}`)) {
      expect(result).toMatchObject({ helmError: undefined, failures: [], differences: [], hasUnknown: false });
    }
  });
});

describe("in the rules' cases, no known value differs from Helm's", () => {
  const cases = readdirSync("rules/certs", { recursive: true }).filter((path) =>
    /\/helm-(?!change-).*\.txtar$/.test(path),
  );
  // These are about where Helm gives up (a missing dependency, helper or value) or where we do.
  const NOT_COMPARABLE =
    /remote-subchart|packed-subchart|linked-library|missing-helper|unknown-mount|unknowns-elsewhere|required-value|fails-until|are-refused|endless|greedy/;

  test.each(cases.filter((path) => !NOT_COMPARABLE.test(path)))("%s", (path) => {
    for (const result of compare(`rules/certs/${path}`)) {
      expect(result).toMatchObject({ helmError: undefined, failures: [], differences: [] });
    }
  });
});
