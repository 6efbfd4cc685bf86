import { createHash } from "node:crypto";
import { rules } from "../../engine/index.js";
import type { Config, Finding } from "../../model/index.js";
import { code, fenced } from "../../report/markdown-text.js";
import { tallyFindings } from "../../report/tally.js";
import { findingMarker, reviewMarker } from "../state/marker.js";
import type { Resolution } from "./resolution.js";
import type { PostedComment } from "./match.js";
import type { Anchor } from "./anchor.js";
import { bytes, link, listWithin, name, paragraphs, prose, type Commit } from "../markdown/text.js";

const MAX_EVIDENCE_BYTES = 2500;
const MAX_DIFF_BYTES = 6000;
/** A line end in a file's name, or a bare carriage return, would start a line that could pass for a command. */
const STRAY_LINE = /\r|^[^-+ @\\]/m;
const SLASH_COMMENTS = /\.(go|[cm]?[jt]sx?)$/i;

interface Extras {
  readonly config: Config;
  readonly fixDiff: string | undefined;
  readonly anchor?: Anchor;
  /** How many findings with this identity the base has. */
  readonly inBase: number;
}

/** What the bot says about one finding: the rule, the message, the evidence, the fix and how to waive it. */
export function renderComment(commit: Commit, finding: Finding, extras: Extras): string {
  const tag = { ...finding, isClosed: false, offer: fixDigestOf(finding), inBase: extras.inBase || undefined };
  const evidence = finding.related.map((at) => `- ${link(commit, at)}: ${prose(at.note)}`);
  return paragraphs(
    `${findingMarker.write(tag)}\n**${finding.severity}** ${code(finding.rule)} at ${link(commit, finding)}`,
    prose(finding.message),
    listWithin(MAX_EVIDENCE_BYTES, evidence),
    renderFix(finding, extras),
    `${waiverHint(finding, extras.config)}${code(`ctrlvet explain ${finding.rule}`)} tells more.`,
  );
}

/** Keeps the comment's heading and message, for the sake of any replies, but not its fix. */
export function renderResolvedComment(commit: Commit, posted: PostedComment, resolution: Resolution): string {
  const [heading, message] = posted.text.slice(posted.text.indexOf("\n") + 1).split(/\r?\n\r?\n/);
  return paragraphs(
    `${findingMarker.write({ ...posted, isClosed: true })}\n${renderResolution(commit.sha.slice(0, 7), resolution)}`,
    `<details><summary>The ${posted.severity} was</summary>`,
    heading,
    message,
    "</details>",
  );
}

/** @param sections The findings' texts that have no anchor in the diff. */
export function renderReview(findings: readonly Finding[], sections: readonly string[]): string {
  const marker = reviewMarker.write({
    fingerprints: findings.map(({ fingerprint }) => fingerprint),
    identities: findings.map(({ identity }) => identity),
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

function renderFix({ fix }: Finding, { fixDiff, anchor }: Extras): string | undefined {
  if (!fix) return undefined;
  const heading = `**Fix:** ${prose(fix.description)}`;
  if (anchor?.suggestion) return paragraphs(heading, fenced(anchor.suggestion.join("\n"), "suggestion"));
  const isShown = fixDiff !== undefined && bytes(fixDiff) <= MAX_DIFF_BYTES && !STRAY_LINE.test(fixDiff);
  return paragraphs(heading, isShown && fenced(fixDiff, "diff"), `${code("ctrlvet check --fix")} applies it.`);
}

function waiverHint({ rule, path }: Finding, { waivers }: Config): string {
  // Such a finding is about a file that can't be read, so a comment in it would not be either.
  if (rules.some(({ id, needsBase }) => id === rule && needsBase)) return "";
  if (/\.json$/i.test(path))
    return `If this is intended, add ${name(path)} to ${code("exclude")} in the base branch's config. `;
  if (waivers === "base")
    return `This repository counts no waiver that a change adds: if this is intended, ask a maintainer for ${code("/ctrlvet override REASON")}. `;
  const waiver = `${SLASH_COMMENTS.test(path) ? "//" : "#"} ctrlvet:ignore ${rule} REASON`;
  return `If this is intended, put ${code(waiver)} above it. `;
}
