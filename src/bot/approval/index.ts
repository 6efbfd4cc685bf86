import { isRateLimit, listCheckRuns, listMergeGroups, pullNumberOf, TooLarge } from "../../github/index.js";
import type { CheckResult, MergeGroup, Pull } from "../../github/index.js";
import { CONFIG_PATHS, POLICY_PATH } from "../../model/index.js";
import { apply } from "../writes/apply.js";
import { isThrottled, runAll, throwAny } from "../writes/failures.js";
import { planWithLabels } from "../writes/labels.js";
import { observe, type Observed } from "../state/observe.js";
import type { Verdicts } from "../review/plan.js";
import type { JobContext } from "../context/job-context.js";
import type { Verdict } from "../verdict/verdict.js";
import { readBaseBranch } from "./base-branch.js";
import { decide, OwnersTooCostly } from "./decision/index.js";
import { answer } from "./one-shot.js";
import { observeConversation } from "./observe.js";
import { type StatementResult, planApproval, planApprovalCheck } from "./plan.js";
import { APPROVAL_CHECK, approvalRecordOf } from "./record.js";
import { renderApproval, renderCouldNotRun } from "./render.js";

/** From this attempt on, the check says that it could not run. Later than for a review, since it may undo a pass. */
const REPORT_FAILURE_FROM_ATTEMPT = 4;

/** Brings the approval check, its labels and its commands in line, if the base branch has the workflow on. */
export async function reconcileApproval(context: JobContext, seen: Observed, verdicts: Verdicts): Promise<void> {
  if (!mayUseApproval(verdicts.own)) return;
  const { job } = context;
  const { pull, runs } = seen;
  const showFailure = (result: CheckResult) =>
    apply(context, planApprovalCheck({ sha: pull.headSha, pull: pull.number, runs, result, rerun: job.rerun }));
  const found = await evaluate(context, seen, verdicts.own, showFailure);
  if (!found) return;

  const { conversation, decision } = found;
  const answers: StatementResult[] = [];
  const failures: unknown[] = [];
  for (const statement of conversation.pending) {
    try {
      answers.push(await answer({ ...context, pull, facts: conversation.facts, decision }, statement));
    } catch (error) {
      if (isThrottled(error)) throw error;
      // The gate doesn't wait for a test to start. Later commands do, so that they keep their order.
      failures.push(error);
      break;
    }
  }

  const siblingNumbers = await siblingsWithApproval(context, verdicts);
  const hasChanged = approvalRecordOf(runs, pull.number)?.passes === !decision.passes;
  // Before the record changes, or a retry would no longer know. Those jobs read the pull request for themselves.
  if (hasChanged) await context.enqueue(await mergeGroupsOf(context, pull));
  const approval = { seen, conversation, decision, answers, siblingNumbers };
  const planned = await planWithLabels(context, (refused) => planApproval(approval, refused, job.rerun));
  // A sibling may have written the shared check at the same time.
  const mayHaveRaced = siblingNumbers.length > 0 && planned.actions.some(({ type }) => type === "createCheck");
  await runAll(
    async () => {
      await apply(context, planned.actions);
      if (mayHaveRaced) await context.requeue();
    },
    () => throwAny([...failures, ...planned.failures]),
  );
}

/** Reports the pull request's approval on its merge group's commit, where a required check must report too. */
export async function reconcileGroupApproval(
  context: JobContext,
  group: MergeGroup,
  pull: Pull | undefined,
  verdict: Verdict,
) {
  const { repository, self, job } = context;
  async function show(result: CheckResult): Promise<void> {
    const runs = await listCheckRuns(repository, group.headSha, self.appId);
    await apply(
      context,
      planApprovalCheck({ sha: group.headSha, pull: pull?.number ?? 0, runs, result, rerun: job.rerun }),
    );
  }
  if (pull && mayUseApproval(verdict)) {
    const found = await evaluate(context, await observe(context, pull), verdict, show);
    if (found) await show(renderApproval(pull, found.decision, []));
  } else if (verdict.config.approval.enabled) {
    await show(renderCouldNotRun("the merge group's branch names no pull request"));
  }
}

/** Spares the requests where the workflow is off. A verdict's config leaves out a file that was broken. */
function mayUseApproval({ config, report, files }: Verdict): boolean {
  return config.approval.enabled || !report || [...CONFIG_PATHS, POLICY_PATH].some((path) => files.has(path));
}

/** Undefined if the workflow is off, or if there can be no decision and `showFailure` has said so. */
async function evaluate(
  context: JobContext,
  seen: Observed,
  verdict: Verdict,
  showFailure: (result: CheckResult) => Promise<void>,
) {
  let isEnabled = verdict.config.approval.enabled;
  try {
    const base = await readBaseBranch(context, seen.pull);
    isEnabled = base.settings.enabled;
    if (!isEnabled) return undefined;
    const conversation = await observeConversation(
      context.repository,
      seen,
      await base.readOwnership(),
      base.settings.releaseNotes,
    );
    return { conversation, decision: decide(conversation.facts) };
  } catch (error) {
    if (isRateLimit(error) || !(error instanceof Error)) throw error;
    const isPermanent = error instanceof TooLarge || error instanceof OwnersTooCostly;
    // Even a check that passed fails in the end: the event that we can't process may be a hold.
    const isInUse = isEnabled || seen.runs.some(({ name }) => name === APPROVAL_CHECK);
    if (isInUse && (isPermanent || context.attempt.number >= REPORT_FAILURE_FROM_ATTEMPT))
      await showFailure(renderCouldNotRun(error.message));
    if (isPermanent) return undefined;
    throw error;
  }
}

async function siblingsWithApproval(context: JobContext, { siblings }: Verdicts): Promise<number[]> {
  const siblingNumbers: number[] = [];
  for (const { pull, verdict } of siblings) {
    if (mayUseApproval(verdict) && (await readBaseBranch(context, pull)).settings.enabled)
      siblingNumbers.push(pull.number);
  }
  return siblingNumbers;
}

async function mergeGroupsOf({ repository }: JobContext, { number }: Pull) {
  const groups = await listMergeGroups(repository, (branch) => pullNumberOf(branch) === number);
  return groups.map((group) => ({ kind: "merge-group", ...group }) as const);
}
