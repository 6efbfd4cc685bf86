import fc from "fast-check";
import { RE2JS } from "re2js";
import { describe, expect, test } from "vitest";
import { changedPaths } from "../../src/bot/approval/base-branch.js";
import { ownershipOf, ownersPathsFor, OwnersTooCostly } from "../../src/bot/approval/decision/index.js";
import { Patterns } from "../../src/bot/approval/decision/patterns.js";
import { SourceFile } from "../../src/model/index.js";

const ROOT = { OWNERS: "approvers: [root]\nreviewers: [reviewer]\nemeritus_approvers: [retired]\n" };
const ALONE = "options: { no_parent_owners: true }\n";

function ownership(paths: string[], files: Record<string, string>) {
  const sources = Object.entries({ ...ROOT, ...files }).map(([path, text]) => SourceFile.of(path, text));
  return ownershipOf(paths, sources);
}

function approversOf(path: string, files: Record<string, string>) {
  return [...ownership([path], files).fileGroups[0].approvers];
}

describe("the approvers of a/b/c.go", () => {
  test.each([
    ["are the root's where there is no other", {}, ["root"]],
    ["add up, the nearest first", { "a/OWNERS": "approvers: [a]", "a/b/OWNERS": "approvers: [b]" }, ["b", "a", "root"]],
    [
      "don't come from a folder with a like name",
      { "a/bb/OWNERS": "approvers: [x]", "a/b/c/OWNERS": "approvers: [y]" },
      ["root"],
    ],
    ["stop at no_parent_owners", { "a/OWNERS": `${ALONE}approvers: [a]` }, ["a"]],
    ["stop at it in YAML 1.1's spelling", { "a/OWNERS": "options: { no_parent_owners: yes }\napprovers: [a]" }, ["a"]],
    ["stop at it for a match further down", { "a/OWNERS": ALONE, "a/b/OWNERS": "approvers: [b]" }, ["b"]],
    ["climb past it while nobody has matched", { "a/OWNERS": `${ALONE}reviewers: [a]` }, ["root"]],
    [
      "climb past it for an empty alias",
      { "a/OWNERS": `${ALONE}approvers: [team]`, OWNERS_ALIASES: "aliases:\n  team:\n" },
      ["root"],
    ],
    ["are in lower case, without @", { "a/OWNERS": 'approvers: ["@Ann", 007]' }, ["ann", "007", "root"]],
    [
      "expand an alias once",
      { OWNERS: "approvers: [Team]", OWNERS_ALIASES: "aliases: { TEAM: [Ann, sub], sub: [bob] }" },
      ["ann", "sub"],
    ],
    [
      "expand an alias that is a map",
      { OWNERS: "approvers: [team]", OWNERS_ALIASES: "aliases: { team: { Ann } }" },
      ["ann"],
    ],
    [
      "may be called like a part of JavaScript",
      { OWNERS: "approvers: [constructor, __proto__]" },
      ["constructor", "__proto__"],
    ],
    [
      "come from every filter that matches below its folder",
      {
        "a/OWNERS":
          "filters: { '.*': {approvers: [all]}, '^b/': {approvers: [b]}, '^a/': {approvers: [no]}, '(?i)\\.GO$': {approvers: [go]} }",
      },
      ["all", "b", "go", "root"],
    ],
    [
      "climb past no_parent_owners if no filter matches",
      { "a/OWNERS": `${ALONE}filters: { '\\.md$': {approvers: [md]} }` },
      ["root"],
    ],
    [
      "ignore filters beside a top-level list",
      { "a/OWNERS": "labels: [x]\nfilters: { '.*': {approvers: [no]} }" },
      ["root"],
    ],
    ["take an empty file for none", { "a/OWNERS": "# nobody\n" }, ["root"]],
  ])("%s", (_, files, expected) => {
    expect(approversOf("a/b/c.go", files)).toEqual(expected);
  });
});

test.each([
  ["approvers: [a", "so it is ignored"],
  ["approvers: a", "needs a list of names on line 1"],
  ["- a", "is not a YAML map"],
  ["filters: { '(': {approvers: [a]} }", "is not a regular expression that Go accepts"],
  ["filters: { '(?=c)': {approvers: [a]} }", "is not a regular expression that Go accepts"],
  ["filters: { '(.?){900}': {approvers: [a]} }", "is too complex"],
  [`filters: { '${"c|".repeat(300)}c': {approvers: [a]} }`, "is longer than 500 characters"],
])("a broken part grants nothing, and is named: %#, $1", (text, reason) => {
  const { fileGroups, skipped } = ownership(["a/c.go"], { "a/OWNERS": text });
  expect([...fileGroups[0].approvers]).toEqual(["root"]);
  expect(skipped).toEqual([{ path: "a/OWNERS", reason: expect.stringContaining(reason) }]);
});

test("files are grouped by who can approve them, under the nearest OWNERS file", () => {
  const { fileGroups, owners } = ownership(["x.go", "a/1.go", "y/z.go", "a/2.go"], { "a/OWNERS": "approvers: [a]" });
  expect(fileGroups.map(({ ownersFile, paths }) => [ownersFile, paths])).toEqual([
    ["OWNERS", ["x.go", "y/z.go"]],
    ["a/OWNERS", ["a/1.go", "a/2.go"]],
  ]);
  expect(owners).toEqual(new Set(["root", "a", "reviewer"]));
});

test("only the OWNERS files above the changed files are wanted", () => {
  expect(ownersPathsFor(["a/b/c.go"])).toEqual(new Set(["OWNERS_ALIASES", "a/b/OWNERS", "a/OWNERS", "OWNERS"]));
});

test("ruling a path out by a filter's plain text never changes whether it matches", () => {
  const parts = [
    "a",
    "b",
    "a",
    "b",
    "/",
    "\\.",
    ".",
    "^",
    "$",
    "|",
    "(",
    ")",
    "(a|b)",
    "[|a]",
    "?",
    "*",
    "+",
    "{0}",
    "(?i)",
    "\\Q\\E",
  ];
  const text = (units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 5 });
  const property = fc.property(text(parts), text([..."abA./"]), (pattern, path) => {
    const patterns = new Patterns();
    fc.pre(patterns.problemWith(pattern) === undefined);
    return patterns.matches(pattern, path) === RE2JS.compile(pattern).test(path);
  });
  fc.assert(property, { seed: 8, numRuns: 5000 });
});

describe("hostile OWNERS files", () => {
  const paths = Array.from({ length: 3000 }, (_, index) => `staging/src/example.com/api/core/v1/types_${index}.go`);
  const filters = (patterns: string[]) => ({
    OWNERS: JSON.stringify({ filters: Object.fromEntries(patterns.map((p) => [p, { approvers: ["a"] }])) }),
  });

  test("a pattern that would backtrack for ever just doesn't match", () => {
    expect(approversOf(`${"a".repeat(200)}!`, filters(["^(a+)+$"]))).toEqual([]);
  });

  test("too many costly patterns end the evaluation", () => {
    const patterns = Array.from({ length: 200 }, (_, index) => `[a-z]*s[a-z]{${600 + index}}`);
    expect(() => ownership(paths, filters(patterns))).toThrow(OwnersTooCostly);
  });

  test("an alias bomb is named and grants nothing", () => {
    const levels = Array.from({ length: 12 }, (_, n) => `l${n + 1}: &l${n + 1} [${`*l${n},`.repeat(9)}]`);
    const { skipped } = ownership(["a/b.go"], { "a/OWNERS": ["l0: &l0 [a]", ...levels, "approvers: *l12"].join("\n") });
    expect(skipped).toMatchObject([{ path: "a/OWNERS" }]);
  });

  test("a large change under ordinary filters is well within the limit", () => {
    const ordinary = [
      ".*",
      "go\\.(mod|sum|work)$",
      "metrics\\.go$",
      "_test\\.go$",
      "\\.proto$",
      "^docs/",
      "types_.*\\.go$",
    ];
    const named = Array.from({ length: 40 }, (_, index) => `^hack/make/(verify|test)-${index}\\.mk$`);
    expect(ownership(paths, filters([...ordinary, ...named])).fileGroups).toHaveLength(1);
  });
});

test("past the end of GitHub's list of files, whatever may have changed needs approval", () => {
  const side = (files: Record<string, string>) => ({
    files: Object.entries(files).map(([path, sha]) => ({ path, sha })),
    links: [],
    otherPaths: ["logo.png"],
    submodules: [],
  });
  const base = side({ same: "1", edited: "2", gone: "3" });
  const head = side({ same: "1", edited: "4", added: "5" });
  const files = Array.from({ length: 3000 }, (_, index) => ({ path: `listed/${index}` }));
  expect(changedPaths({ files, listsAll: false, base, head }).slice(3000)).toEqual([
    "edited",
    "gone",
    "added",
    "logo.png",
  ]);
  expect(changedPaths({ files: files.slice(1), listsAll: true, base, head })).toHaveLength(2999);
});
