import { remember, type Finding, type Fix, type Rule } from "../model/index.js";
import { analyse, type Analysis } from "./analyse.js";
import type { Candidate } from "./candidates.js";
import { applyEdits, compatibleRounds } from "./edits.js";
import { findNew } from "./match-findings.js";
import type { AnalysedChange } from "./reuse.js";
import type { Rulebook } from "./rulebook.js";

/** Each trial analyses the tree again. Fixes still unproven after this many are not offered. */
const MAX_TRIALS = 24;

interface Proposal {
  readonly candidate: Candidate;
  readonly fix: Fix;
}

/**
 * The fixes that pass a trial: with one applied, its finding is gone, no error or warning is new, and nothing
 * has become unreadable. They are tried together, and a batch that fails is split. A trial runs only the
 * families of its fixes: the others cost the most, and have no say in whether a fix works.
 */
export async function proveFixes(
  shown: readonly Candidate[],
  whole: Analysis,
  rulebook: Rulebook,
  resultsAfter?: AnalysedChange["resultsAfter"],
): Promise<Map<Candidate, Fix>> {
  const proposals = shown.flatMap((candidate) => {
    const fix = candidate.proposeFix?.();
    return fix?.edits.length ? [{ candidate, fix }] : [];
  });

  const proven = new Map<Candidate, Fix>();
  const batches = compatibleRounds(proposals);
  for (const [trial, batch] of batches.entries()) {
    if (trial === MAX_TRIALS) break;
    const edits = batch.flatMap(({ fix }) => fix.edits);
    const families = new Set(batch.map(({ candidate }) => familyOf(candidate.finding.rule)));
    const isOn = (rule: Rule) => families.has(familyOf(rule.id)) && rulebook.isOn(rule);
    const before = { ...whole, subjects: whole.subjects.filter(({ family }) => families.has(family)) };
    const results = resultsAfter?.(edits.map(({ path }) => path));
    const after = await analyse(whole.tree.with(applyEdits(whole.tree, edits)), { ...rulebook, isOn }, results);
    const failed = failedPaths(batch, before, after);
    if (failed.size === 0) for (const { candidate, fix } of batch) proven.set(candidate, fix);
    else if (batch.length > 1) batches.push(...split(batch, failed));
  }
  return proven;
}

function familyOf(ruleId: string): string {
  return ruleId.slice(0, ruleId.indexOf("/"));
}

/** Where the fixes failed or did harm. */
function failedPaths(batch: readonly Proposal[], before: Analysis, after: Analysis): Set<string> {
  // Against a base without the fixed findings, one that remains shows as new.
  const fixed = new Set(batch.map(({ candidate }) => candidate));
  const others = before.candidates.filter((candidate) => !fixed.has(candidate));
  const remaining = [...findNew(after, { ...before, candidates: others })];
  const fixedIdentities = new Set(batch.map(({ candidate }) => candidate.finding.identity));
  const matters = (finding: Finding) => finding.severity !== "note" || fixedIdentities.has(finding.identity);

  // A finding also vanishes when a fix breaks the file, so nothing more may be unread, unknown or out of sight.
  const unknownBefore = countUnknowns(before);
  const newlyUnknown = [...countUnknowns(after)].filter(([path, count]) => count > (unknownBefore.get(path) ?? 0));
  const checkedAfter = checkedLines(after);
  const vanished = [...checkedLines(before)].filter(
    ([path, lines]) => lines.size > (checkedAfter.get(path)?.size ?? 0),
  );
  return new Set([
    ...vanished.map(([path]) => path),
    ...remaining.flatMap(({ finding }) => (matters(finding) ? [finding.path] : [])),
    ...newlyUnknown.map(([path]) => path),
  ]);
}

/** For each file, the lines that hold something checked. An install is left out: it goes with its last annotation. */
function checkedLines({ subjects }: Analysis): Map<string, Set<number>> {
  const lines = new Map<string, Set<number>>();
  for (const { kind, path, line } of subjects) {
    if (kind !== "unit") remember(lines, path, () => new Set<number>()).add(line);
  }
  return lines;
}

/** For each file, how much of it is skipped or unknown. */
function countUnknowns({ skipped, subjects }: Analysis): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { path } of [...skipped, ...subjects.filter(({ state }) => state === "unknown")]) {
    counts.set(path, (counts.get(path) ?? 0) + 1);
  }
  return counts;
}

/** Smaller batches: the fixes in files where nothing failed together, if that tells any apart, or else two halves. */
function split(batch: readonly Proposal[], failed: ReadonlySet<string>): Proposal[][] {
  const suspects = batch.filter(({ candidate }) => failed.has(candidate.finding.path));
  if (suspects.length > 0 && suspects.length < batch.length) {
    return [batch.filter(({ candidate }) => !failed.has(candidate.finding.path)), suspects];
  }
  const middle = Math.floor(batch.length / 2);
  return [batch.slice(0, middle), batch.slice(middle)];
}
