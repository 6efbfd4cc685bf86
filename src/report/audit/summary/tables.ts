// The headings, cells and footnotes that the formats have in common.
import type { AuditHeader, Finding, Revision } from "../../../model/index.js";
import type { Place } from "./links.js";
import type { Summary } from "./repository.js";
import type { RuleTotal } from "./totals.js";

export const RULE_HEADINGS = ["Errors", "Warnings", "Notes", "Waivers", "Repositories"];

/** A line that follows the tables. */
export interface Footnote {
  readonly label: "new" | "fixed" | "no longer reported" | "ignored";
  /** The one in which `at` lies. */
  readonly revision: Revision;
  readonly at: Place;
  readonly text: string;
}

export function countHeadings({ since }: AuditHeader): string[] {
  return ["Errors", "Warnings", "Waivers", "Unknowns", ...(since ? ["New", "Fixed"] : [])];
}

/** A zero would pass for a clean result, so a repository that was not checked has dashes. */
export function countCells({ state, counts, unknowns, since }: Summary, header: AuditHeader): string[] {
  const amounts = [counts.error, counts.warning, counts.waived, unknowns];
  const changes = header.since ? [since?.new.length, since?.fixed.length] : [];
  return [...amounts.map((amount) => (state === "checked" ? amount : "-")), ...changes].map((cell) => `${cell ?? "-"}`);
}

export function ruleCells({ counts, repositories }: RuleTotal): string[] {
  return [counts.error, counts.warning, counts.note, counts.waived, repositories.length].map(String);
}

/** What changed since the earlier audit, and what a repository's config tries in vain to loosen. */
export function footnotesOn(summary: Summary): Footnote[] {
  const { since, ignoredLoosenings } = summary;
  const earlier = { ...summary, commit: since?.commit ?? null };
  const about = (label: Footnote["label"], revision: Revision) => (finding: Finding & { why?: string }) => {
    const why = finding.why === undefined ? "" : ` (${finding.why})`;
    return { label, revision, at: finding, text: `${finding.severity} ${finding.rule}: ${finding.subject}${why}` };
  };
  return [
    ...(since?.new.map(about("new", summary)) ?? []),
    ...(since?.fixed.map(about("fixed", earlier)) ?? []),
    ...(since?.hidden.map(about("no longer reported", earlier)) ?? []),
    ...ignoredLoosenings.map((at): Footnote => ({ label: "ignored", revision: summary, at, text: at.why })),
  ];
}
