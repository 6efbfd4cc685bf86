import type { Edit, Finding } from "../../model/index.js";
import { fenced } from "../../report/markdown-text.js";
import { link, paragraphs, type Commit } from "../markdown/text.js";
import { ownPosts } from "../state/identity.js";
import { fixPartMarker, splitAtMarker } from "../state/marker.js";
import type { Observed } from "../state/observe.js";
import type { Action, InlineComment } from "../writes/action.js";
import { anchorOfSuggestion } from "./anchor.js";
import { fixDigestOf } from "./render.js";

const CURRENT = "Commit it together with the rest.";
const OUTDATED = "**That fix is no longer offered.** Commit this only if you have committed the rest of it.";

/** The comment for a suggestion that lies apart from the one in the finding's own comment, such as an import. */
export function fixPartComment(commit: Commit, finding: Finding, suggestion: Edit): InlineComment {
  const marker = fixPartMarker.write({ identity: finding.identity, offer: fixDigestOf(finding), isOutdated: false });
  const text = `${marker}\nThis is part of the fix for the ${finding.severity} at ${link(commit, finding)}. ${CURRENT}`;
  return {
    ...anchorOfSuggestion(suggestion),
    body: paragraphs(text, fenced(suggestion.lines.join("\n"), "suggestion")),
  };
}

export function postedFixParts({ self, reviewComments }: Observed) {
  return ownPosts(self, reviewComments).flatMap(({ id, body }) => {
    const tag = fixPartMarker.find(body);
    return tag ? [{ id, body, tag }] : [];
  });
}

/** The suggestion stays: committing a guard alone can end its finding, and leave the code without its import. */
export function planOutdatedFixParts(seen: Observed, findings: readonly Finding[]): Action[] {
  return postedFixParts(seen).flatMap(({ id, body, tag }): Action[] => {
    const isOffered = findings.some(
      (finding) => finding.identity === tag.identity && fixDigestOf(finding) === tag.offer,
    );
    if (isOffered || tag.isOutdated) return [];
    const { note, text } = splitAtMarker(body);
    const rest = text.slice(text.indexOf("\n")).replace(CURRENT, OUTDATED);
    return [{ type: "editReviewComment", id, body: note + fixPartMarker.write({ ...tag, isOutdated: true }) + rest }];
  });
}
