import { MAX_ANNOTATIONS, MAX_SUMMARY_BYTES, type Annotation, type CheckResult } from "../../github/index.js";
import type { Report } from "../../model/index.js";
import { code, fenced } from "../../report/markdown-text.js";
import { printable } from "../../report/printable.js";
import { tallyFindings } from "../../report/tally.js";
import { describeWeakening } from "../../report/weakening.js";
import type { Override } from "../state/marker.js";
import { passes, type Verdict } from "../verdict/verdict.js";
import { describeRefusedLabels } from "../writes/labels.js";
import { renderReport } from "./render-report.js";
import { bytes, clip, listWithin, name, paragraphs, prose, type Commit } from "../markdown/text.js";

/** Room for the record that precedes the summary. */
const RECORD_BYTES = 5000;
const MAX_SIBLINGS_BYTES = 4000;
const MAX_CAUSE_LINES = 20;
const COMMANDS_HINT =
  "Comment `/check` to run again. A maintainer can pass this commit with `/ctrlvet override REASON`.";
const BEST_FIRST = ["success", "neutral", "failure"] as const;
const LEVELS = { error: "failure", warning: "warning", note: "notice" } as const;

/** The verdict and the override of one pull request, or merge group, on a commit. */
export interface PullResult {
  readonly pull: number | undefined;
  readonly baseRef: string;
  readonly verdict: Verdict;
  readonly override?: Override;
  readonly formerOverrideBy?: string;
  readonly refusedLabels?: readonly string[];
}

/** Shows the worst of the results, since one check stands for all that share the commit. */
export function renderCheck(commit: Commit, results: readonly PullResult[]): CheckResult {
  const badness = (result: PullResult) => BEST_FIRST.indexOf(conclusionOf(result)) * 2 + (result.override ? 1 : 0);
  const worst = results.reduce((a, b) => (badness(b) > badness(a) ? b : a));
  const { verdict } = worst;
  const isShared = results.length > 1;

  const refusedLabels = new Set(results.flatMap((result) => result.refusedLabels ?? []));
  const opening = paragraphs(
    isShared && renderSiblings(results, worst),
    renderStatus(worst),
    describeRefusedLabels([...refusedLabels]),
  );
  const conclusion = conclusionOf(worst);
  const closing = conclusion === "failure" ? COMMANDS_HINT : "";
  const room = MAX_SUMMARY_BYTES - RECORD_BYTES - bytes(opening + closing);
  return {
    conclusion,
    title: `${isShared ? `#${worst.pull}: ` : ""}${titleOf(worst)}`,
    summary: paragraphs(opening, verdict.report && renderReport(commit, verdict, room), closing),
    annotations: annotationsOf(verdict),
  };
}

function conclusionOf({ verdict, override }: PullResult): CheckResult["conclusion"] {
  if (passes(verdict, override)) return "success";
  return verdict.config.mode === "advisory" ? "neutral" : "failure";
}

function titleOf({ verdict: { report }, override }: PullResult): string {
  const found = report ? headlineOf(report) : "Could not run";
  return override ? `${found} (overridden by ${override.by})` : found;
}

/** A change that weakens the check must not pass for one in which nothing was found. */
function headlineOf(report: Report): string {
  const parts = [tallyFindings(report.findings), describeWeakening(report).join(", ")];
  const headline = parts.filter((part) => part !== "").join("; ");
  if (headline !== "") return headline.charAt(0).toUpperCase() + headline.slice(1);
  return report.checked.length === 0 ? "Nothing was checked" : "No new findings";
}

function renderOutcome(report: Report, baseRef: string): string {
  const weakening = describeWeakening(report);
  const found = `Compared with ${name(baseRef)}, this change introduces ${tallyFindings(report.findings) || "no findings"}.`;
  return weakening.length === 0 ? found : `${found} **It ${new Intl.ListFormat("en").format(weakening)}.**`;
}

function renderSiblings(results: readonly PullResult[], shown: PullResult): string {
  const lines = results.map((result) => `- #${result.pull} into ${name(result.baseRef)}: ${prose(titleOf(result))}`);
  return paragraphs(
    `Several pull requests have this commit as their head, and share this check. It shows the worst result, that of #${shown.pull}.`,
    listWithin(MAX_SIBLINGS_BYTES, lines),
  );
}

function renderStatus(result: PullResult): string {
  const { verdict, override, formerOverrideBy, baseRef } = result;
  const conclusion = conclusionOf(result);
  return paragraphs(
    verdict.report
      ? renderOutcome(verdict.report, baseRef)
      : paragraphs("ctrlvet could not run, so nothing was checked.", renderCause(verdict.cause)),
    override && `**Overridden** by ${code(override.by)}, for this commit only: ${prose(override.reason)}`,
    conclusion !== "success" &&
      formerOverrideBy &&
      `The override by ${code(formerOverrideBy)} no longer counts: it was for an earlier commit or base branch.`,
    conclusion === "neutral" && `This would fail the check, but the config says ${code("mode: advisory")}.`,
  );
}

function renderCause(cause: string): string {
  const lines = cause.split("\n").slice(0, MAX_CAUSE_LINES);
  // Indented, since no line that we write may start with a slash.
  return fenced(lines.map((line) => ` ${printable(clip(line, 400))}`).join("\n"), "text");
}

/** An annotation shows in the diff as a comment does, so a note gets one only where it gets the other. */
function annotationsOf({ report, config }: Verdict): Annotation[] {
  const findings = (report?.findings ?? []).filter(({ severity }) => severity !== "note" || config.comments === "note");
  const distinct = new Map(findings.map((finding) => [`${finding.line}:${finding.path}:${finding.message}`, finding]));
  return [...distinct.values()].slice(0, MAX_ANNOTATIONS).map(({ path, line, endLine, severity, rule, message }) => ({
    path,
    start_line: line,
    end_line: endLine,
    annotation_level: LEVELS[severity],
    title: rule,
    message: printable(clip(message, 4000)),
  }));
}
