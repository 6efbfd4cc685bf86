import type { Finding } from "../../model/index.js";
import { ownPosts } from "../state/identity.js";
import { reviewMarker } from "../state/marker.js";
import type { Observed } from "../state/observe.js";
import type { PostedComment } from "./match.js";

/** The identities of the findings whose comment a person has deleted, by fingerprint. Old reviews list none. */
type DeletedComments = ReadonlyMap<string, string | undefined>;

export function deletedComments({ self, reviews }: Observed, remaining: readonly PostedComment[]): DeletedComments {
  const deleted = new Map<string, string | undefined>();
  for (const { body } of ownPosts(self, reviews)) {
    const { fingerprints = [], identities = [] } = reviewMarker.find(body) ?? {};
    fingerprints.forEach((fingerprint, index) => deleted.set(fingerprint, identities[index]));
  }
  for (const { fingerprint } of remaining) deleted.delete(fingerprint);
  return deleted;
}

/**
 * Each deleted comment stands for one finding: the one with its fingerprint, or after a rename one with its identity.
 * Others of that finding's cause would have been in the same comment.
 */
export function withoutDeleted(findings: readonly Finding[], deleted: DeletedComments): Finding[] {
  const kept = findings.filter(({ fingerprint }) => !deleted.has(fingerprint));
  for (const [fingerprint, identity] of deleted) {
    if (findings.some((finding) => finding.fingerprint === fingerprint)) continue;
    const moved = kept.findIndex((finding) => finding.identity === identity);
    if (moved !== -1) kept.splice(moved, 1);
  }
  const dismissedCauses = new Set(findings.filter((finding) => !kept.includes(finding)).map(({ cause }) => cause));
  return kept.filter(({ cause }) => cause === undefined || !dismissedCauses.has(cause));
}
