import { isRateLimit, isRefusedWrite, listCheckRuns, pullNumberOf, readPull } from "../github/index.js";
import type { CheckRun, MergeGroup, Pull } from "../github/index.js";
import { DEFAULT_CONFIG } from "../model/index.js";
import type { Action } from "./writes/action.js";
import { apply, throwAny } from "./writes/apply.js";
import { reconcileApproval, reconcileGroupApproval } from "./approval/index.js";
import { decideRequest, isStillToRun } from "./state/commands.js";
import type { VerdictRequest } from "./verdict/source.js";
import { observe, type Observed } from "./state/observe.js";
import { plan } from "./review/plan.js";
import { CHECK_NAME, planCheck, recordOf } from "./review/plan-check.js";
import { TerminalError } from "./queue/index.js";
import type { JobContext } from "./context/job-context.js";
import type { Verdict } from "./verdict/verdict.js";

/** A short outage is retried without a word. From this attempt on, the check says that it could not run. */
const REPORT_FAILURE_FROM_ATTEMPT = 3;
/** From this attempt on, a commit that still has no check gets a failing one, and a refusal is taken as final. */
const LAST_RESORT_ATTEMPT = 5;

/** Observes an open pull request, plans and applies. */
export async function reconcilePull(context: JobContext, number: number): Promise<void> {
  const { job, repository, synced } = context;
  synced.delete(job.repositoryId, number);
  const pull = await readPull(repository, number);
  // Another repository may have taken over the name since the job was queued.
  if (!pull.isOpen || pull.repositoryId !== job.repositoryId) return;
  // Under a former name, every request would be redirected.
  await reconcileOpenPull({ ...context, repository: { ...repository, name: pull.repositoryName } }, pull);
}

async function reconcileOpenPull(context: JobContext, pull: Pull): Promise<void> {
  const { repository, self, synced, attempt } = context;
  let seen: Observed | undefined;
  try {
    seen = await observe(repository, self, pull);
    await converge(context, seen);
    synced.add(pull, seen.siblings);
  } catch (error) {
    // The checks come first, so the re-run is over. A retry of this job would make them all once more.
    if (context.job.rerun && isRefusedWrite(error)) return context.requeue();
    if (attempt.number < LAST_RESORT_ATTEMPT) throw error;
    const failures = [error];
    await failIfUnchecked(context, pull, error).catch((failure: unknown) => failures.push(failure));
    if (!seen || !failures.every(isRefusedWrite)) return throwAny(failures.toReversed());
    // All that GitHub allows is done, and every resync would spend the installation's quota on the same answer.
    synced.add(pull, seen.siblings);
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
  await runBoth(
    publish(context, [verdict], { hasVerdict }, () => apply(repository, actions)),
    () => reconcileGroupApproval(context, group, pull, verdict),
  );
}

async function converge(context: JobContext, seen: Observed): Promise<void> {
  const { pull, runs } = seen;
  const record = recordOf(runs, pull);
  const isAsked = record && seen.requests.some((request) => isStillToRun(decideRequest(request, pull, record), record));
  const bypassCache = context.job.rerun || isAsked === true;

  const verdictOfPull = ({ number, baseRef, headSha }: Pull) =>
    verdictOf(context, { baseBranch: baseRef, head: headSha, pullNumber: number, bypassCache });
  const own = await verdictOfPull(pull);
  const siblings = [];
  for (const sibling of seen.siblings) siblings.push({ pull: sibling, verdict: await verdictOfPull(sibling) });

  const verdicts = { own, siblings };
  const actions = plan(seen, verdicts, context.job.rerun);
  const hasVerdict = !bypassCache && record?.reviewed === true;
  const published = publish(context, [own, ...siblings.map(({ verdict }) => verdict)], { hasVerdict }, async () => {
    await apply(context.repository, actions);
    if (await wasRaced(context, pull, runs, actions)) await context.requeue();
  });
  await runBoth(published, () => reconcileApproval(context, seen, verdicts));
}

/** Takes the next step even if the first fails: a rejected comment must not keep a hold from taking effect. */
async function runBoth(first: Promise<void>, next: () => Promise<void>): Promise<void> {
  const failures: unknown[] = [];
  const note = (error: unknown) => {
    if (isRateLimit(error)) throw error;
    failures.push(error);
  };
  await first.catch(note);
  await next().catch(note);
  throwAny(failures);
}

function verdictOf(
  context: JobContext,
  subject: Omit<VerdictRequest, "installationId" | "repository">,
): Promise<Verdict> {
  return context.verdictOf({ ...subject, installationId: context.job.installationId, repository: context.repository });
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
async function wasRaced(
  { repository, self }: JobContext,
  pull: Pull,
  before: readonly CheckRun[],
  actions: readonly Action[],
) {
  const created = actions.filter(({ type }) => type === "createCheck").length;
  return created > 0 && (await listCheckRuns(repository, pull.headSha, self.appId)).length > before.length + created;
}

/** A required check that never reports would block the pull request without a word. */
async function failIfUnchecked({ repository, self }: JobContext, pull: Pull, error: unknown): Promise<void> {
  const runs = await listCheckRuns(repository, pull.headSha, self.appId);
  if (runs.some(({ name }) => name === CHECK_NAME)) return;
  const verdict = {
    config: DEFAULT_CONFIG,
    files: new Map(),
    cause: error instanceof Error ? error.message : String(error),
  };
  const outcomes = [{ pull: pull.number, baseRef: pull.baseRef, verdict }];
  await apply(
    repository,
    planCheck({ commit: { repositoryUrl: pull.repositoryUrl, sha: pull.headSha }, runs, outcomes, rerun: false }),
  );
}
