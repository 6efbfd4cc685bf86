import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { analyse } from "../../src/engine/analyse.js";
import { findConfig, loadConfig, review } from "../../src/engine/index.js";
import { TaskResults } from "../../src/engine/task-results.js";
import { loadCases } from "../support/cases.js";
import { largeOperator } from "../support/large-operator.js";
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

/** As the CLI does, which knows both trees from the start. */
async function reviewOnly(baseFiles, headFiles) {
  const base = treeOf(baseFiles);
  const head = treeOf(headFiles, base);
  return review({ head, base, config: await loadConfig(findConfig(head)), isOnlyChange: true });
}

/** Files that have been read whole agree with no other version, and the config keeps earlier analyses out. */
async function reviewAnew(baseFiles, headFiles) {
  const base = treeOf(baseFiles);
  const head = treeOf(headFiles, base);
  for (const file of [...base.files.values(), ...head.files.values()]) void file.bytes;
  const spy = vi.spyOn(TaskResults.prototype, "resultOf").mockImplementation((scan, key, task) => task());
  try {
    return await review({ head, base, config: { ...(await loadConfig(findConfig(head))), comments: "error" } });
  } finally {
    spy.mockRestore();
  }
}

/** Each task of some work, with its result and whether it was run. */
async function tasksOf(work) {
  const tasks = [];
  const resultOf = Object.getOwnPropertyDescriptor(TaskResults.prototype, "resultOf").value;
  const spy = vi.spyOn(TaskResults.prototype, "resultOf").mockImplementation(function (scan, key, task) {
    const run = vi.fn(task);
    const result = resultOf.call(this, scan, key, run);
    tasks.push({ key, result, wasRun: run.mock.calls.length > 0 });
    return result;
  });
  await work().finally(() => spy.mockRestore());
  return tasks;
}

test("a change to what was only searched is analysed once, and the next such change not at all", async () => {
  const [files] = repositories;
  const commit = (text: string) => ({ ...files, "tools/lint.go": `${BYSTANDERS["tools/lint.go"]}// ${text}\n` });
  vi.mocked(analyse).mockClear();
  await reviewEach([commit("a"), commit("b"), commit("c")]);
  expect(analyse).toHaveBeenCalledTimes(1);
});

test("the CLI analyses only the head of such a change", async () => {
  const [files] = repositories;
  vi.mocked(analyse).mockClear();
  await reviewOnly(files, { ...files, "tools/lint.go": `${BYSTANDERS["tools/lint.go"]}// a\n` });
  expect(analyse).toHaveBeenCalledTimes(1);
});

test("a new page of documentation is not analysed, unless a chart would pack it", async () => {
  const files = {
    ...largeOperator(1),
    "chart/Chart.yaml": "name: a\n",
    "chart/templates/a.yaml": "kind: Deployment\n",
  };
  vi.mocked(analyse).mockClear();
  await reviewEach([files, { ...files, "docs/a.md": "" }]);
  expect(analyse).toHaveBeenCalledTimes(1);
  vi.mocked(analyse).mockClear();
  await reviewEach([files, { ...files, "chart/a.md": "" }]);
  expect(analyse).toHaveBeenCalledTimes(2);
});

describe("a push runs again", () => {
  const files = largeOperator(3);
  const edited = (path: string, from: string, to: string) => ({ ...files, [path]: files[path].replace(from, to) });
  const each = (task: string) => [0, 1, 2].map((index) => `${task} ${index}`);

  test.each([
    [
      "the one controller whose Reconcile it edits",
      edited("controllers/thing1unit.go", "thing := ", "_ = ctx\n\tthing := "),
      ["calls 1", "finalizer 1", "pause 1"],
    ],
    [
      "only that one, if a new import and a new function also move its setup",
      edited(
        "controllers/thing1unit.go",
        '"context"',
        '"context"\n\t"os"\n)\n\nfunc quit() { os.Exit(1) }\n\nimport (',
      ),
      ["calls 1", "finalizer 1", "pause 1"],
    ],
    [
      "all that enter the helper that it edits, which pause does not behind a guard",
      edited("controllers/children.go", "c.Create(", "c.Update("),
      [...each("calls"), ...each("finalizer")],
    ],
    [
      "what a manager runs, if it edits start-up",
      edited("main.go", "\tmgr.Start", "\t_ = scheme\n\tmgr.Start"),
      [...each("calls"), "handler"],
    ],
    ["the install whose role it edits", edited("config/role.yaml", ", delete", ""), ["kustomize"]],
    ["nothing for a new package", { ...files, "tools/a.go": "package tools\n\nfunc A() {}\n" }, []],
  ])("%s", async (_, head, expected) => {
    const config = await loadConfig(undefined);
    const base = treeOf(files);
    await review({ head: base, base, config });
    const tasks = await tasksOf(() => review({ head: treeOf(head, base), base, config }));
    const nameOf = ({ key }) => [/\w+/.exec(key)[0], ...(/Thing(\d)/.exec(key)?.slice(1) ?? [])].join(" ");
    expect(tasks.length).toBeGreaterThan(10);
    expect([...new Set(tasks.filter(({ wasRun }) => wasRun).map(nameOf))].sort()).toEqual(expected);

    // The CLI runs every task for the head, and then just these for the base.
    const ofCli = await tasksOf(() => reviewOnly(files, head));
    const ofBase = ofCli.slice(ofCli.length / 2);
    expect([...new Set(ofBase.filter(({ wasRun }) => wasRun).map(nameOf))].sort()).toEqual(expected);
  });
});

test("what a task keeps is plain data, which holds no scan alive", async () => {
  const tasks = await tasksOf(async () => {
    for (const files of repositories.filter((_, index) => index % 8 === 0)) await reviewEach([BYSTANDERS, files]);
  });
  expect(new Set(tasks.map(({ key }) => /\w+/.exec(key)[0]))).toEqual(
    new Set(["calls", "finalizer", "handler", "helm", "kustomize", "pause", "webhooks"]),
  );
  const seen = new Set(tasks.map(({ result }) => result));
  const classes = new Set();
  for (const value of seen) {
    classes.add(value.constructor);
    const parts = value instanceof Map || value instanceof Set ? [...value] : Object.values(value);
    for (const part of parts) if (Object(part) === part) seen.add(part);
  }
  expect(classes).toEqual(new Set([Object, Array, Map, Set]));
});

describe("reuse gives the report of a full run", () => {
  const repository = fc.constantFrom(...repositories);
  const editOf = (...actions: string[]) =>
    fc.record({ action: fc.constantFrom(...actions), target: fc.nat(), donor: repository, source: fc.nat() });

  function apply(files, { action, target, donor, source }) {
    const paths = Object.keys(files).filter((path) => !(path in BYSTANDERS) || !/line|word/i.test(action));
    const path = paths[target % paths.length];
    const extension = path.slice(path.lastIndexOf("."));
    const alike = Object.keys(donor).filter((each) => each.endsWith(extension));
    const borrowed = donor[alike[source % alike.length]] ?? "";
    const { [path]: content, ...others } = files;
    const text = String(content);
    const lines = text.split("\n");
    const line = source % lines.length;
    const words = text.split(/(\w+)/);
    const word = (source % words.length) | 1;
    return {
      comment: { ...files, [path]: `${text}\n${extension === ".go" ? "//" : "#"} edited\n` },
      replace: { ...files, [path]: borrowed },
      empty: { ...files, [path]: "" },
      add: { ...files, [`${path}.added${extension}`]: borrowed },
      delete: others,
      rename: { ...others, [`moved/${path}`]: text },
      addLine: { ...files, [path]: lines.toSpliced(line, 0, "").join("\n") },
      dropLine: { ...files, [path]: lines.toSpliced(line, 1).join("\n") },
      changeWord: { ...files, [path]: words.toSpliced(word, 1, words[(target % words.length) | 1]).join("") },
    }[action];
  }

  /** The last commit goes back to the first, whose results have been kept for longest. */
  async function check(start, edit, numRuns: number) {
    const property = fc.asyncProperty(start, fc.array(edit, { minLength: 3, maxLength: 3 }), async (files, edits) => {
      const commits = [files];
      for (const each of edits) commits.push(apply(commits.at(-1), each));
      commits.push(files);
      for (const [index, report] of (await reviewEach(commits)).entries()) {
        const full = await reviewAnew(commits[index], commits[index + 1]);
        expect(report).toEqual(full);
        expect(await reviewOnly(commits[index], commits[index + 1])).toEqual(full);
      }
    });
    await fc.assert(property, { seed: 1, numRuns, endOnFailure: true });
  }

  const ofFiles = editOf("comment", "replace", "replace", "empty", "add", "delete", "rename");
  const ofLines = editOf("addLine", "dropLine", "changeWord", "changeWord");

  test("across edits, additions, deletions and renames of files", () => check(repository, ofFiles, 60));

  test("across edits of lines and words", () => check(repository, ofLines, 120));

  test("where webhooks are set up", () => {
    const setsUp = (files) => Object.values(files).some((text) => String(text).includes("WebhookManagedBy"));
    return check(fc.constantFrom(...repositories.filter(setsUp)), fc.oneof(ofFiles, ofLines, ofLines), 25);
  });

  test("where several controllers share a manager and a helper", () =>
    check(fc.constant(largeOperator(3)), fc.oneof(ofFiles, ofLines, ofLines), 40));
});
