import type { Pull } from "../../github/index.js";
import type { Config } from "../../model/index.js";
import type { Action } from "../writes/action.js";
import { commandsIn, decideRequest, withDecisions, type RequestDecision } from "../state/commands.js";
import { refusalMarker, type HeadRecord } from "../state/marker.js";
import type { Observed } from "../state/observe.js";
import { planCheck, recordOf } from "./plan-check.js";
import { syncLabels } from "../writes/labels.js";
import { planComments } from "../comments/plan.js";
import { passes, type Verdict } from "../verdict/verdict.js";

/** After this many, only writers are told of a refusal, so that a stranger can't make the bot flood a conversation. */
const MAX_REFUSALS = 20;

export interface Verdicts {
  readonly own: Verdict;
  readonly siblings: readonly { readonly pull: Pull; readonly verdict: Verdict }[];
}

interface PlanOptions {
  /** Those that GitHub won't let the App set. */
  readonly refusedLabels: readonly string[];
  readonly rerun: boolean;
  readonly publicUrl: string | undefined;
}

/** The writes that bring a pull request in line with its verdict. Empty once they are applied, unless `rerun`. */
export function plan(seen: Observed, verdicts: Verdicts, { refusedLabels, rerun, publicUrl }: PlanOptions): Action[] {
  const { pull, runs } = seen;
  const { own } = verdicts;
  const before = recordOf(runs, pull) ?? newRecord(seen);
  const decisions = seen.requests.map((request) => decideRequest(request, pull, before));
  const record = {
    ...withDecisions(before, decisions),
    reviewed: own.report !== undefined,
    refusedLabels: refusedLabels.length > 0 ? [...refusedLabels] : undefined,
  };

  const outcomes = [
    { ...record, verdict: own },
    ...verdicts.siblings.map(({ pull, verdict }) => ({
      ...recordOf(runs, pull),
      pull: pull.number,
      baseRef: pull.baseRef,
      verdict,
    })),
  ];
  // The gate goes first, so that a rejected comment can't hold it up.
  return [
    ...planCheck({ commit: { repositoryUrl: pull.repositoryUrl, sha: pull.headSha }, runs, outcomes, record, rerun }),
    ...planLabels(pull, own.config, passes(own, record.override), refusedLabels),
    ...planAnswers(seen, decisions),
    ...(own.report && !pull.isDraft ? planComments(seen, own, publicUrl) : []),
  ];
}

function newRecord({ pull, comments, accepted }: Observed): HeadRecord {
  const since = comments.reduce((last, { id }) => Math.max(last, id), 0);
  const formerOverride = accepted.findLast((comment) => commandsIn(comment).some(({ name }) => name === "override"));
  const { number, baseRef } = pull;
  return { pull: number, baseRef, since, handled: since, reviewed: false, formerOverrideBy: formerOverride?.author };
}

function planLabels(pull: Pull, config: Config, isApproved: boolean, refused: readonly string[]): Action[] {
  if (!config.labels) return [];
  // A draft has neither: one left from before would go stale, and a merger may trust it.
  const approved = {
    name: config.labels.approved,
    color: "1a7f37",
    description: "ctrlvet found no new error, or a maintainer overrode it",
    isWanted: !pull.isDraft && isApproved,
  };
  const changesNeeded = {
    name: config.labels.changesNeeded,
    color: "cf222e",
    description: "ctrlvet found a new error, or could not run",
    isWanted: !pull.isDraft && !isApproved,
  };
  return syncLabels(pull, [approved, changesNeeded], refused);
}

function planAnswers({ pull, refused }: Observed, decisions: readonly RequestDecision[]): Action[] {
  const reactions = decisions.flatMap(({ comment, isAccepted }): Action[] =>
    isAccepted ? [{ type: "react", to: { kind: "comment", id: comment.id }, content: "+1" }] : [],
  );
  const withRefusal = decisions.filter(({ refusal }) => refusal !== undefined);
  const toWriters = withRefusal.filter(({ role }) => role.isWriter);
  const toOthers = withRefusal.filter(({ role }) => !role.isWriter).slice(0, Math.max(0, MAX_REFUSALS - refused.size));
  const refusals = [...toWriters, ...toOthers].map(({ comment, refusal }): Action => {
    const marker = refusalMarker.write({ comment: comment.id });
    return { type: "reply", number: pull.number, marker, text: `@${comment.author} ${refusal}` };
  });
  return [...refusals, ...reactions];
}
