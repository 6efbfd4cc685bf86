import type { Checked, Finding, Report } from "../../model/index.js";
import type { CompletedVerdict } from "../verdict/verdict.js";
import { matchComments, isOnLinesOf, type PostedComment } from "./match.js";

/** Why a finding is no longer reported. */
export type Resolution =
  | { readonly kind: "fixed" }
  | { readonly kind: "waived"; readonly reason: string }
  /** The config has turned its rule off, or excludes its file. */
  | { readonly kind: "out-of-scope" }
  /** The base has it too, as after retargeting, or once the lower half of a stack is merged. */
  | { readonly kind: "old-debt" }
  /** The analysis can't tell whether it is still there. */
  | { readonly kind: "hidden"; readonly why: string };

/** "Fixed" is claimed only where nothing else explains why a comment's finding is gone. */
export function resolutionsOf(
  gone: readonly PostedComment[],
  verdict: CompletedVerdict,
): Map<PostedComment, Resolution> {
  const waivers = matchComments(gone, verdict.report.waived, verdict.files);
  return new Map(
    gone.map((posted) => {
      const reason = waivers.get(posted)?.reason;
      return [posted, reason === undefined ? resolutionOf(posted, verdict) : { kind: "waived", reason }];
    }),
  );
}

export function countInBase({ identity }: Pick<Finding, "identity">, { report }: CompletedVerdict): number {
  return report.preexisting.filter((old) => old.identity === identity).length;
}

function resolutionOf(posted: PostedComment, verdict: CompletedVerdict): Resolution {
  const { report, isInScope } = verdict;
  if (!isInScope(posted)) return { kind: "out-of-scope" };
  // A comment whose file has left the diff has no line. Then only the count shows that the base gained its finding.
  const isInBase =
    countInBase(posted, verdict) > (posted.inBase ?? 0) ||
    report.preexisting.some((old) => old.identity === posted.identity && isOnLinesOf(posted, old));
  if (isInBase) return { kind: "old-debt" };

  const skipped = report.skipped.find(({ path }) => path === posted.path);
  if (skipped) return { kind: "hidden", why: `this file ${skipped.reason}` };
  const unknown = unknownBehind(posted, report);
  if (unknown) return { kind: "hidden", why: `${unknown.subject} could not be judged (${unknown.why})` };
  return { kind: "fixed" };
}

/** A subject that the finding may have been on, and that can't be judged now. */
function unknownBehind({ rule, path }: PostedComment, { checked, lapsed }: Report): Checked | undefined {
  const isUnknown = ({ state }: Checked) => state === "unknown";
  if (rule.startsWith("house/")) {
    // A call may lie in any file that its controller reaches.
    const isLapsed = (entry: Checked) =>
      lapsed.some((each) => each.subject === entry.subject && each.why === entry.why);
    const mayHoldIt = (entry: Checked) => entry.path === path || entry.why.includes(`${path}:`) || isLapsed(entry);
    return checked.find((entry) => entry.rule === rule && isUnknown(entry) && mayHoldIt(entry));
  }
  const inFile = checked.filter((entry) => entry.path === path && entry.kind !== "house");
  return inFile.some(({ state }) => state === "conforms") ? undefined : inFile.find(isUnknown);
}
