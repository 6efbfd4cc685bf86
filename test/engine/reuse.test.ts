import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { analyse } from "../../src/engine/analyse.js";
import { findConfig, loadConfig, review } from "../../src/engine/index.js";
import { loadCases } from "../support/cases.js";
import { treeOf } from "../support/trees.js";

vi.mock("../../src/engine/analyse.js", { spy: true });

const BYSTANDERS = {
  "tools/lint.go": "package tools\n\nfunc Lint() {}\n",
  "controllers/extra_test.go": "package controllers\n",
  "hack/build.sh": "#!/bin/sh\ngo build ./...\n",
  "deploy/notes.yaml": "notes: []\n",
};

const isTypeScript = (path: string) => /\.[cm]?[jt]sx?$/.test(path);
const repositories = loadCases()
  .filter(({ head }) => !Object.keys(head).some((path) => isTypeScript(path) || path.startsWith(".github/")))
  .map(({ head }) => ({ ...BYSTANDERS, ...head }));

/** Reviews a series of commits, each against the one before, as the App does with the files that it keeps. */
async function reviewEach(commits) {
  const reports = [];
  let base = treeOf(commits[0]);
  for (const files of commits.slice(1)) {
    const head = treeOf(files, base);
    reports.push(await review({ head, base, config: await loadConfig(findConfig(head)) }));
    base = head;
  }
  return reports;
}

/** Files that have been read whole agree with no other version, and the config keeps earlier analyses out. */
async function reviewAnew(baseFiles, headFiles) {
  const base = treeOf(baseFiles);
  const head = treeOf(headFiles, base);
  for (const file of [...base.files.values(), ...head.files.values()]) void file.bytes;
  return review({ head, base, config: { ...(await loadConfig(findConfig(head))), comments: "error" } });
}

test("a change to what was only searched is analysed once, and the next such change not at all", async () => {
  const [files] = repositories;
  const commit = (text: string) => ({ ...files, "tools/lint.go": `${BYSTANDERS["tools/lint.go"]}// ${text}\n` });
  vi.mocked(analyse).mockClear();
  await reviewEach([commit("a"), commit("b"), commit("c")]);
  expect(analyse).toHaveBeenCalledTimes(1);
});

test("reuse gives the report of a full run, across edits, additions, deletions and renames", async () => {
  const repository = fc.constantFrom(...repositories);
  const edit = fc.record({
    action: fc.constantFrom("comment", "replace", "replace", "empty", "add", "delete", "rename"),
    target: fc.nat(),
    donor: repository,
    source: fc.nat(),
  });
  const apply = (files, { action, target, donor, source }) => {
    const paths = Object.keys(files);
    const path = paths[target % paths.length];
    const extension = path.slice(path.lastIndexOf("."));
    const alike = Object.keys(donor).filter((each) => each.endsWith(extension));
    const borrowed = donor[alike[source % alike.length]] ?? "";
    const { [path]: text, ...others } = files;
    return {
      comment: { ...files, [path]: `${text}\n${extension === ".go" ? "//" : "#"} edited\n` },
      replace: { ...files, [path]: borrowed },
      empty: { ...files, [path]: "" },
      add: { ...files, [`${path}.added${extension}`]: borrowed },
      delete: others,
      rename: { ...others, [`moved/${path}`]: text },
    }[action];
  };

  const property = fc.asyncProperty(
    repository,
    fc.array(edit, { minLength: 3, maxLength: 3 }),
    async (files, edits) => {
      const commits = [files];
      for (const each of edits) commits.push(apply(commits.at(-1), each));
      for (const [index, report] of (await reviewEach(commits)).entries()) {
        expect(report).toEqual(await reviewAnew(commits[index], commits[index + 1]));
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
