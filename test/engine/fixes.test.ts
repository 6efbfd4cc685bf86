import { describe, expect, test } from "vitest";
import { analyse } from "../../src/engine/analyse.js";
import { applyEdits } from "../../src/engine/index.js";
import { rulebookOf } from "../../src/engine/rulebook.js";
import { proveFixes } from "../../src/engine/prove-fixes.js";
import { DEFAULT_CONFIG } from "../../src/model/index.js";
import { listed, script, unlisted } from "../support/scripts.js";
import { treeOf } from "../support/trees.js";

const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");

describe("an edit keeps the way that the file was saved", () => {
  const edits = [{ path: "a", line: 2, endLine: 2, lines: ["é", "2"] }];

  test.each([
    ["LF", "1\nx\n3\n", "1\né\n2\n3\n"],
    ["CRLF", "1\r\nx\r\n3\r\n", "1\r\né\r\n2\r\n3\r\n"],
    ["mixed line ends", "1\r\nx\n3\r\n", "1\r\né\n2\n3\r\n"],
    ["no final newline", "1\r\nx", "1\r\né\r\n2"],
    ["a BOM", "\uFEFF1\nx\n", "\uFEFF1\né\n2\n"],
    ["UTF-16LE", utf16("1\nx\n"), utf16("1\né\n2\n")],
    ["UTF-16BE", utf16("1\nx\n").swap16(), utf16("1\né\n2\n").swap16()],
    ["Latin-1 on other lines", Buffer.from("\xe9\nx\n", "latin1"), Buffer.from("\xe9\n\xc3\xa9\n2\n", "latin1")],
  ])("%s", (_, before, after) => {
    expect(applyEdits(treeOf({ a: before }), edits)[0].load()).toEqual(Buffer.from(after));
  });

  test("several edits all count lines from the original", () => {
    const several = [
      { path: "a", line: 1, endLine: 2, lines: [] },
      { path: "a", line: 4, endLine: 4, lines: ["four"] },
    ];
    expect(applyEdits(treeOf({ a: "1\n2\n3\n4\n" }), several)[0].text).toBe("3\nfour\n");
  });
});

test("only fixes that work are offered, even when they are tried beside ones that don't", async () => {
  const replacements = {
    works: [listed("works")],
    idle: [`${unlisted("idle")} --wait`],
    harmful: [listed("harmful"), unlisted("another")],
    blinding: [`${unlisted("blinding")} $MORE`],
    "also-works": [listed("also-works")],
  };
  const names = Object.keys(replacements);
  const rulebook = await rulebookOf(DEFAULT_CONFIG, false);
  const before = await analyse(treeOf({ "a.sh": script(...names.map(unlisted)) }), rulebook);
  const candidates = before.candidates.map(({ finding, ...rest }, index) => {
    const edit = { path: "a.sh", line: finding.line, endLine: finding.line, lines: replacements[names[index]] };
    return { ...rest, finding, proposeFix: () => ({ description: names[index], edits: [edit] }) };
  });

  const proven = await proveFixes(candidates, { ...before, candidates }, rulebook);
  expect([...proven.values()].map((fix) => fix.description).sort()).toEqual(["also-works", "works"]);
});
