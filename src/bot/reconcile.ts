import { isRefusedWrite, listCheckRuns, pullNumberOf, readPull } from "../github/index.js";
import type { CheckRun, MergeGroup, Pull } from "../github/index.js";
import { DEFAULT_CONFIG } from "../model/index.js";
import type { Action } from "./writes/action.js";
import { apply } from "./writes/apply.js";
import { isThrottled, runAll, throwAny } from "./writes/failures.js";
import { planWithLabels } from "./writes/labels.js";
import { forgetRefusals } from "./writes/refused-labels.js";
import { reconcileApproval, reconcileGroupApproval } from "./approval/index.js";
import { announcedOf, branchKey } from "./state/announcements.js";
import { ensureCaughtUp, ensureFresh, listLag, pullLag, tipLag, type Lag } from "./state/lag.js";
import { decideRequest, isStillToRun } from "./state/commands.js";
import type { VerdictRequest } from "./verdict/source.js";
import { observe, type Observed } from "./state/observe.js";
import { plan, type Verdicts } from "./review/plan.js";
import { CHECK_NAME, planCheck, recordOf } from "./review/plan-check.js";
import { keyOf, Postponed, pullKey, TerminalError } from "./queue/index.js";
import { policyVersionOf, tipOf, type JobContext } from "./context/job-context.js";
import type { Verdict } from "./verdict/verdict.js";

/** A short outage is retried without a word. From this attempt on, the check says that it could not run. */
const REPORT_FAILURE_FROM_ATTEMPT = 3;
/** From this attempt on, a commit that still has no check gets a failing one, and a refusal is taken as final. */
const LAST_RESORT_ATTEMPT = 5;

/** Observes an open pull request, plans and applies. */
export async function reconcilePull(context: JobContext, number: number): Promise<void> {
  const { job, repository, sets, synced } = context;
  synced.delete(job.repositoryId, number);
  const pull = await readPull(repository, number);
  // Another repository may have taken over the name since the job was queued.
  if (pull.repositoryId !== job.repositoryId) return;
  const lags = pullLag(pull, await announcedOf(sets, keyOf(job)));
  ensureFresh(lags);
  if (!pull.isOpen) return ensureCaughtUp(lags);
  // Under a former name, every request would be redirected.
  await reconcileOpenPull({ ...context, repository: { ...repository, name: pull.repositoryName } }, pull);
}

async function reconcileOpenPull(context: JobContext, pull: Pull): Promise<void> {
  const { synced, attempt } = context;
  let seen: Observed | undefined;
  try {
    seen = await observe(context, pull);
    await convergeIfFresh(context, seen);
    synced.add(pull, seen.siblings, await policyVersionOf(context));
  } catch (error) {
    if (error instanceof Postponed || isThrottled(error)) throw error;
    // The checks come first, so the re-run is over. A retry of this job would make them all once more.
    if (context.job.rerun && isRefusedWrite(error)) return context.requeue();
    if (attempt.number < LAST_RESORT_ATTEMPT) throw error;
    const failures = [error];
    await failIfUnchecked(context, pull, error).catch((failure: unknown) => failures.push(failure));
    if (!seen || !failures.every(isRefusedWrite)) return throwAny(failures.toReversed());
    // All that GitHub allows is done, and every resync would spend the installation's quota on the same answer.
    synced.add(pull, seen.siblings, await policyVersionOf(context));
    throw new TerminalError("GitHub keeps refusing a write", { cause: error });
  }
}

/** Checks what would be merged. An override of the pull request's head carries over. */
export async function reconcileMergeGroup(context: JobContext, group: MergeGroup): Promise<void> {
  const { job, repository, self } = context;
  const number = pullNumberOf(group);
  const pull = number === undefined ? undefined : await readPull(repository, number);
  const override = pull && recordOf(await listCheckRuns(repository, pull.headSha, self.appId), pull)?.override;
  const runs = await listCheckRuns(repository, group.headSha, self.appId);

  const baseRef = group.baseRef.replace(/^refs\/heads\//, "");
  const verdict = await verdictOf(context, {
    baseBranch: baseRef,
    base: group.baseSha,
    head: group.headSha,
    bypassCache: job.rerun,
  });
  const commit = { repositoryUrl: pull?.repositoryUrl, sha: group.headSha };
  const actions = planCheck({
    commit,
    runs,
    outcomes: [{ pull: number, baseRef, verdict, override }],
    rerun: job.rerun,
  });
  const hasVerdict = !job.rerun && runs.some(({ name }) => name === CHECK_NAME);
  await runAll(
    () => publish(context, [verdict], { hasVerdict }, () => apply(context, actions)),
    () => reconcileGroupApproval(context, group, pull, verdict),
  );
}

/** Waits a little for reads that lag a webhook, and comes back for as long as they do. */
async function convergeIfFresh(context: JobContext, seen: Observed): Promise<void> {
  const lags = await lagsOf(context, seen);
  ensureFresh(lags);
  await runAll(
    () => converge(context, seen),
    () => ensureCaughtUp(lags),
  );
}

async function lagsOf(context: JobContext, seen: Observed): Promise<Lag[]> {
  const lags: Lag[] = [];
  for (const pull of [seen.pull, ...seen.siblings]) {
    const announced = await announcedOf(context.sets, pullKey(pull.repositoryId, pull.number));
    lags.push(...pullLag(pull, announced));
    if (pull === seen.pull) lags.push(...listLag(seen, announced));

    const pushes = await announcedOf(context.sets, branchKey(pull.repositoryId, pull.baseRef));
    // A failure to read the tip comes up again in the verdict, which knows how to show it.
    const tip = pushes.length > 0 ? await tipOf(context, pull.baseRef).catch(() => undefined) : undefined;
    if (tip) lags.push(...tipLag(tip, pushes));
  }
  return lags;
}

async function converge(context: JobContext, seen: Observed): Promise<void> {
  const { pull, runs } = seen;
  const record = recordOf(runs, pull);
  const isAsked = record && seen.requests.some((request) => isStillToRun(decideRequest(request, pull, record), record));
  const bypassCache = context.job.rerun || isAsked === true;
  if (bypassCache) await forgetRefusals(context.sets, context.job.installationId);

  const verdictOfPull = ({ number, baseRef, headSha }: Pull) =>
    verdictOf(context, { baseBranch: baseRef, head: headSha, pullNumber: number, bypassCache });
  const own = await verdictOfPull(pull);
  const siblings: Verdicts["siblings"][number][] = [];
  for (const sibling of seen.siblings) siblings.push({ pull: sibling, verdict: await verdictOfPull(sibling) });

  const verdicts = { own, siblings };
  const hasVerdict = !bypassCache && record?.reviewed === true;
  async function write(): Promise<void> {
    const planned = await planWithLabels(context, (refusedLabels) =>
      plan(seen, verdicts, { refusedLabels, rerun: context.job.rerun, publicUrl: context.publicUrl }),
    );
    await runAll(
      () => apply(context, planned.actions),
      () => requeueIfRaced(context, pull, runs, planned.actions),
      () => throwAny(planned.failures),
    );
  }
  await runAll(
    () => publish(context, [own, ...siblings.map(({ verdict }) => verdict)], { hasVerdict }, write),
    () => reconcileApproval(context, seen, verdicts),
  );
}

function verdictOf(
  context: JobContext,
  subject: Omit<VerdictRequest, "installationId" | "repository" | "readTip" | "readPolicy">,
): Promise<Verdict> {
  const { job, repository, readPolicy } = context;
  const readTip = () => tipOf(context, subject.baseBranch);
  return context.verdictOf({ ...subject, installationId: job.installationId, repository, readTip, readPolicy });
}

/**
 * Writes, unless a verdict is missing for a cause that may pass. That is retried, and shown only if it lasts and
 * the commit has no real verdict: an outage must neither leave a check hanging nor turn a good one red.
 */
async function publish(
  { attempt }: JobContext,
  verdicts: readonly Verdict[],
  { hasVerdict }: { hasVerdict: boolean },
  write: () => Promise<void>,
): Promise<void> {
  const [error] = verdicts.flatMap((verdict) => (verdict.report ? [] : (verdict.transientError ?? [])));
  if (!error || (!hasVerdict && attempt.number >= REPORT_FAILURE_FROM_ATTEMPT)) await write();
  if (error) throw error;
}

/** Pull requests that share a head are separate jobs, so another may have written the check since we looked. */
async function requeueIfRaced(
  context: JobContext,
  pull: Pull,
  before: readonly CheckRun[],
  actions: readonly Action[],
) {
  const created = actions.filter(({ type }) => type === "createCheck").length;
  if (created === 0) return;
  const after = await listCheckRuns(context.repository, pull.headSha, context.self.appId);
  if (after.length > before.length + created) await context.requeue();
}

/** A required check that never reports would block the pull request without a word. */
async function failIfUnchecked(context: JobContext, pull: Pull, error: unknown): Promise<void> {
  const { repository, self } = context;
  const runs = await listCheckRuns(repository, pull.headSha, self.appId);
  if (runs.some(({ name }) => name === CHECK_NAME)) return;
  const verdict = {
    config: DEFAULT_CONFIG,
    files: new Map(),
    cause: error instanceof Error ? error.message : String(error),
  };
  const outcomes = [{ pull: pull.number, baseRef: pull.baseRef, verdict }];
  await apply(
    context,
    planCheck({ commit: { repositoryUrl: pull.repositoryUrl, sha: pull.headSha }, runs, outcomes, rerun: false }),
  );
}
