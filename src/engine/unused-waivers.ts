import { remember, type RejectedWaiver } from "../model/index.js";
import type { Analysis } from "./analyse.js";
import type { Candidate } from "./candidates.js";
import type { Rulebook } from "./rulebook.js";
import { mistakeIn, unknownRuleIn, waiverCommentsIn, type WaiverComment } from "./waiver-comments.js";

export interface UnusedWaiver extends RejectedWaiver {
  readonly reason: string;
  /** The rules for which it waives nothing. None if it is malformed. */
  readonly rules: readonly string[];
}

/** The waiver comments of a tree that are malformed, misplaced, or left over from a finding that is gone. */
export function findUnusedWaivers(analysis: Analysis, rulebook: Rulebook, paths: Iterable<string>): UnusedWaiver[] {
  const isRunning = (id: string, path: string) =>
    rulebook.rules.some((rule) => rule.id === id && rulebook.isOnAt(rule, path));
  const candidatesByPath = new Map<string, Candidate[]>();
  for (const candidate of analysis.candidates)
    remember(candidatesByPath, candidate.finding.path, () => []).push(candidate);
  // Where something is unknown, a waiver may be for a finding that this run could not make.
  const unknown = analysis.subjects.filter(({ state }) => state === "unknown");
  const doubtfulPaths = new Set([...analysis.skipped, ...unknown].map(({ path }) => path));

  function judge(path: string, comment: WaiverComment): UnusedWaiver | undefined {
    const { line, reason } = comment;
    const mistake = mistakeIn(comment) ?? unknownRuleIn(comment, rulebook.rules);
    if (mistake !== undefined) return comment.mayBeProse ? undefined : { path, line, reason, rules: [], why: mistake };

    const candidates = candidatesByPath.get(path) ?? [];
    const isUsed = (rule: string) =>
      candidates.some(({ finding, waiver }) => finding.rule === rule && waiver?.line === line);
    const unused = comment.rules.filter((rule) => isRunning(rule, path) && !isUsed(rule));
    if (unused.length === 0) return undefined;

    const missed = candidates.filter(({ finding, waiver }) => !waiver && unused.includes(finding.rule));
    if (missed.length === 0 && doubtfulPaths.has(path)) return undefined;
    const why = whyMisplaced(line, missed) ?? `it waives nothing: there is no finding of ${unused.join(" or ")} here.`;
    return { path, line, reason, rules: unused, why };
  }

  return [...paths].flatMap((path) => {
    if (rulebook.isExcluded(path)) return [];
    const comments = waiverCommentsIn(analysis.tree.files.get(path));
    return [...comments.values()].flatMap((comment) => judge(path, comment) ?? []);
  });
}

function whyMisplaced(line: number, missed: readonly Candidate[]): string | undefined {
  const distance = ({ finding }: Candidate) => Math.abs(finding.line - line);
  const [nearest] = missed.toSorted((a, b) => distance(a) - distance(b));
  if (!nearest) return undefined;
  const { rule, line: findingLine } = nearest.finding;
  return `it is not beside a finding of ${rule}. The nearest is on line ${findingLine}: put it directly above that statement.`;
}
