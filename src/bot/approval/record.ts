import { z } from "zod";
import type { CheckRun } from "../../github/index.js";
import { defineMarker } from "../state/marker.js";

export const APPROVAL_CHECK = "ctrlvet/approval";
/** Not the reaction to `/check`, since one comment may hold commands of both kinds. */
export const ANSWERED_REACTION = "eyes";

const approvalRecord = z.object({
  pull: z.number(),
  passes: z.boolean(),
  /** The last comment that existed when this head was first seen. Comments carry no commit, but ids rise. */
  since: z.number(),
  /** The comments whose `/lgtm` was given for this head. */
  lgtm: z.array(z.string()),
  /** The reviews whose commands were accepted. Other statements show that by a reaction, which a review can't have. */
  answered: z.array(z.string()),
  withdrawn: z.array(z.string()),
  /** The last review that existed when this head was first seen. */
  sinceReview: z.number().optional(),
});
/** What the check run remembers of one pull request on one head. It names statements by their keys. */
export type ApprovalRecord = z.infer<typeof approvalRecord>;
export const approvalMarker = defineMarker("approval", approvalRecord);

/** On a reply that says why a statement's commands were refused or failed. */
export const replyMarker = defineMarker("approval-reply", z.object({ statement: z.string(), to: z.string() }));

/** @param runs Ours on the pull request's head, newest first. */
export function approvalRecordOf(runs: readonly CheckRun[], number: number): ApprovalRecord | undefined {
  return runs
    .map(({ name, summary }) => (name === APPROVAL_CHECK ? approvalMarker.read(summary) : undefined))
    .find((record) => record?.pull === number);
}
