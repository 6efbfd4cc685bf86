import { createHash } from "node:crypto";
import { rules } from "../../engine/index.js";
import { count, webAddressOf, type Finding } from "../../model/index.js";
import { splitEvidence } from "../../report/evidence.js";
import { code, fenced } from "../../report/markdown-text.js";
import { tallyFindings } from "../../report/tally.js";
import { findingMarker, reviewMarker } from "../state/marker.js";
import { countInBase, type Resolution } from "./resolution.js";
import type { PostedComment } from "./match.js";
import { pageUrlOf, whyOf } from "../markdown/rule-pages.js";
import type { Remedy } from "../verdict/remedy.js";
import type { SuggestedFix } from "../verdict/suggestions.js";
import type { CompletedVerdict } from "../verdict/verdict.js";
import { bytes, folded, link, listWithin, name, paragraphs, prose, type Commit } from "../markdown/text.js";

const MAX_EVIDENCE_BYTES = 2500;
const MAX_DIFF_BYTES = 6000;
/** A line end in a file's name, or a bare carriage return, would start a line that could pass for a command. */
const STRAY_LINE = /\r|^[^-+ @\\]/m;
const SLASH_COMMENTS = /\.(go|[cm]?[jt]sx?)$/i;

export interface CommentContext {
  readonly commit: Commit;
  readonly verdict: CompletedVerdict;
  /** Where people reach the rules' pages. */
  readonly publicUrl: string | undefined;
}

interface CommentOptions {
  /** Only for a comment that is on the lines of the main suggestion. */
  readonly suggested?: SuggestedFix;
  /** The comment is about other findings too, so it says little of each until it is unfolded. */
  readonly isShared?: boolean;
  /** For the marker, if not the finding's present one. */
  readonly fingerprint?: string;
}

/** What the bot says about one finding: the rule, the message, the evidence, the fix and how to waive it. */
export function renderComment(
  context: CommentContext,
  finding: Finding,
  { suggested, isShared, fingerprint = finding.fingerprint }: CommentOptions = {},
): string {
  const { commit, verdict } = context;
  const remedy = verdict.remedies.get(finding.fingerprint) ?? { waiverLine: finding.line };
  const inBase = countInBase(finding, verdict) || undefined;
  const marker = findingMarker.write({ ...finding, fingerprint, isClosed: false, offer: fixDigestOf(finding), inBase });
  const opening = paragraphs(
    `${marker}\n**${finding.severity}** ${code(finding.rule)} at ${link(commit, finding)}`,
    prose(finding.message),
    renderUrl(finding),
  );
  const evidence = renderEvidence(commit, finding);
  const fix = renderFix(finding, remedy, suggested);
  const why = renderWhy(finding, context);
  const waiver = waiverAdvice(finding, remedy, context);
  if (!isShared) return paragraphs(opening, evidence, fix, folded("Why this matters", why), waiver);
  return suggested
    ? paragraphs(opening, fix, folded("Details", evidence, why, waiver))
    : paragraphs(opening, folded("Details", evidence, fix, why, waiver));
}

/** Keeps the comment's heading and message, for the sake of any replies, but not its fix. */
export function renderResolvedComment(commit: Commit, posted: PostedComment, resolution: Resolution): string {
  const [heading, message] = posted.text.slice(posted.text.indexOf("\n") + 1).split(/\r?\n\r?\n/);
  return paragraphs(
    `${findingMarker.write({ ...posted, isClosed: true })}\n${renderResolution(commit.sha.slice(0, 7), resolution)}`,
    folded(`The ${posted.severity} was`, heading, message),
  );
}

/**
 * @param told Those of the findings that the review describes.
 * @param sections The findings' texts that have no anchor in the diff.
 */
export function renderReview(
  findings: readonly Finding[],
  told: readonly Finding[],
  sections: readonly string[],
): string {
  const marker = reviewMarker.write({
    fingerprints: told.map(({ fingerprint }) => fingerprint),
    identities: told.map(({ identity }) => identity),
  });
  return paragraphs(
    `${marker}\nctrlvet found ${tallyFindings(findings)} that this change introduces. Its check has the full report.`,
    ...sections,
  );
}

/** Tells one fix from another, wherever its lines have moved. */
export function fixDigestOf({ fix }: Finding): string {
  const content = JSON.stringify(fix?.edits.map(({ lines }) => lines) ?? []);
  return createHash("sha256").update(content).digest("hex").slice(0, 12);
}

function renderResolution(sha: string, resolution: Resolution): string {
  switch (resolution.kind) {
    case "fixed":
      return `**Fixed in ${sha}.**`;
    case "waived":
      return `**Waived in ${sha}:** ${prose(resolution.reason)}`;
    case "out-of-scope":
      return `**Not checked in ${sha}:** the config now turns this rule off, or excludes this file.`;
    case "old-debt":
      return `**Not new in ${sha}:** the base branch has this too, so it no longer counts against this change.`;
    case "hidden":
      return `**Not found in ${sha}**, but it may only be hidden: ${prose(resolution.why)}.`;
  }
}

function renderUrl({ url }: Finding): string | undefined {
  if (url === undefined) return undefined;
  const address = webAddressOf(url);
  return `See ${address === undefined ? name(url) : `[${name(address)}](${address})`}.`;
}

function renderEvidence(commit: Commit, { related }: Finding): string {
  const { start, middle, end } = splitEvidence(related.map((at) => `- ${link(commit, at)}: ${prose(at.note)}`));
  const list = (items: readonly string[]) => listWithin(MAX_EVIDENCE_BYTES, items);
  return paragraphs(list(start), folded(count(middle.length, "more place"), list(middle)), list(end));
}

function renderFix({ fix }: Finding, { diff, restDiff }: Remedy, suggested?: SuggestedFix): string | undefined {
  if (!fix) return undefined;
  const heading = `**Fix:** ${prose(fix.description)}`;
  const hasRest = suggested !== undefined && suggested.rest.length > 0;
  if (!suggested || (hasRest && !renderDiff(restDiff)))
    return paragraphs(heading, renderDiff(diff), `${code("ctrlvet check --fix")} applies it.`);

  const { main, others } = suggested;
  return paragraphs(
    heading,
    fenced(main.lines.join("\n"), "suggestion"),
    others.length > 0 && `Commit it together with ${count(others.length, "more suggestion")} of this review.`,
    hasRest && paragraphs("It also needs this edit, which GitHub can't suggest here:", renderDiff(restDiff)),
  );
}

function renderDiff(diff: string | undefined): string | false {
  return diff !== undefined && bytes(diff) <= MAX_DIFF_BYTES && !STRAY_LINE.test(diff) && fenced(diff, "diff");
}

function renderWhy({ rule }: Finding, { publicUrl }: CommentContext): string {
  const why = whyOf(rule);
  const url = pageUrlOf(rule, publicUrl);
  const more = url !== undefined && `[The rule's page](${url}) has examples, and says when to waive it.`;
  return paragraphs(why, more);
}

function waiverAdvice({ rule, path }: Finding, { waiverLine }: Remedy, { commit, verdict }: CommentContext): string {
  // Such a finding is about a file that can't be read, so a comment in it would not be either.
  if (rules.some(({ id, needsBase }) => id === rule && needsBase)) return "";
  if (/\.json$/i.test(path))
    return `If this is intended, add ${name(path)} to ${code("exclude")} in the base branch's config.`;
  if (verdict.config.waivers === "base")
    return `This repository counts no waiver that a change adds: if this is intended, ask a maintainer for ${code("/ctrlvet override REASON")}.`;
  const waiver = `${SLASH_COMMENTS.test(path) ? "//" : "#"} ctrlvet:ignore ${rule} REASON`;
  return `If this is intended, add the line ${code(waiver)} above ${link(commit, { path, line: waiverLine })}.`;
}
