import { listRequiredChecks, listWorkflowJobs, listWorkflowRuns } from "../../github/index.js";
import type { Pull, Repository, WorkflowJob, WorkflowRun } from "../../github/index.js";
import { name as quoted } from "../markdown/text.js";
import type { Action } from "../writes/action.js";
import type { Command } from "./decision/index.js";
import type { PendingStatement } from "./observe.js";
import { names } from "./render.js";

const FAILED = ["failure", "timed_out", "cancelled"];
/** Waits for `/ok-to-test`. Running it again would approve it, so no other command may touch it. */
const UNAPPROVED = "action_required";

/** What a one-shot command comes to. */
export interface CommandPlan {
  readonly actions: readonly Action[];
  /** Why it can't be carried out, or not in full, as a Markdown clause. */
  readonly problem?: string;
}

export interface TestRequest {
  readonly pull: Pull;
  readonly statement: PendingStatement;
  readonly command: Command;
  readonly isByWriter: boolean;
}

/** The head's GitHub Actions runs, and as much about them as the command needs. */
interface ObservedTests {
  readonly runs: readonly WorkflowRun[];
  /** By the id of their run. */
  readonly jobs: ReadonlyMap<number, readonly WorkflowJob[]>;
  readonly requiredChecks: ReadonlySet<string>;
}

export async function observeTests(repository: Repository, request: TestRequest): Promise<ObservedTests> {
  const { pull, command } = request;
  const runs = await listWorkflowRuns(repository, pull.headSha);
  const approved = addressedRuns(request, runs).filter((run) => !isUnapproved(run));
  const failed = command.name === "retest-required" ? approved.filter(hasFailed) : [];

  const jobs = new Map<number, WorkflowJob[]>();
  for (const { id } of command.name === "test" ? approved : failed)
    jobs.set(id, await listWorkflowJobs(repository, id));
  const requiredChecks = failed.length > 0 ? await listRequiredChecks(repository, pull.baseRef) : new Set<string>();
  return { runs, jobs, requiredChecks };
}

/** The workflows and jobs that a test command starts. */
export function planTests(request: TestRequest, seen: ObservedTests): CommandPlan {
  const { statement, command } = request;
  const runs = addressedRuns(request, seen.runs);
  if (command.name === "ok-to-test") return planApprovals(request, runs, seen);

  const approved = runs.filter((run) => !isUnapproved(run));
  if (approved.length === 0 && runs.length > 0) return { actions: [], problem: "the workflows wait for `/ok-to-test`" };
  if (command.name === "test") return planNamed(request, approved, seen);

  const untouched = approved.filter((run) => !wasRestartedFor(statement, run));
  const failed = untouched.filter(hasFailed);
  if (failed.length === 0) {
    const wasStarted = untouched.length < approved.length;
    return { actions: [], problem: wasStarted ? undefined : stillRunning(approved.filter(isRunning)) };
  }
  if (command.name === "retest-required") return planRequired(request, failed, seen);
  return { actions: failed.map(({ id }) => ({ type: "rerunFailedJobs", runId: id })) };
}

/** A command that came before we saw this head was meant for it only if its runs were there by then. */
function addressedRuns(request: TestRequest, all: readonly WorkflowRun[]): WorkflowRun[] {
  const { isOnHead, at } = request.statement;
  return all.filter((run) => mayStart(run, all, request) && (isOnHead || run.createdAt < at));
}

/** A commit's other runs may release or deploy, and a newer run of its workflow has replaced a cancelled one. */
function mayStart(run: WorkflowRun, all: readonly WorkflowRun[], { isByWriter }: TestRequest): boolean {
  const isTest = run.event.startsWith("pull_request") || (run.event === "push" && isByWriter);
  const isNewer = (other: WorkflowRun) =>
    other.id > run.id && other.workflowId === run.workflowId && other.event === run.event;
  return isTest && !(run.conclusion === "cancelled" && all.some(isNewer));
}

function planApprovals({ pull, statement }: TestRequest, runs: WorkflowRun[], seen: ObservedTests): CommandPlan {
  const isLate = !statement.isOnHead && seen.runs.some((run) => isUnapproved(run) && !runs.includes(run));
  return {
    actions: runs.filter(isUnapproved).map(({ id }) => ({ type: "approveWorkflow", runId: id })),
    problem: isLate
      ? `it came before the workflows of ${pull.headSha.slice(0, 7)}, so post it again for them`
      : undefined,
  };
}

function planRequired({ pull }: TestRequest, failed: readonly WorkflowRun[], seen: ObservedTests): CommandPlan {
  const actions = failed.flatMap((run) => {
    const jobs = seen.jobs.get(run.id) ?? [];
    const wanted = jobs.filter((job) => hasFailed(job) && seen.requiredChecks.has(job.name));
    return planJobs(run, jobs, wanted);
  });
  return {
    actions,
    problem: actions.length > 0 ? undefined : `${quoted(pull.baseRef)} requires none of the jobs that failed`,
  };
}

/** A name may hold spaces, so the whole text is tried before its words. A workflow's name stands for all its jobs. */
function planNamed(
  { statement, command }: TestRequest,
  runs: readonly WorkflowRun[],
  seen: ObservedTests,
): CommandPlan {
  const workflows = runs.map((run) => ({ run, jobs: seen.jobs.get(run.id) ?? [] }));
  const known = [...new Set(workflows.flatMap(({ run, jobs }) => [...jobs.map((job) => job.name), run.name]))];

  const text = command.text.toLowerCase();
  const asked = known.some((other) => other.toLowerCase() === text) ? [text] : text.split(/[\s,]+/);
  // A matrix job is called `NAME (VALUES)`.
  const isAsked = (other: string) =>
    [other, other.replace(/ \(.*/, "")].some((name) => asked.includes(name.toLowerCase()));
  const isAll = asked[0] === "all";
  if (known.length === 0) return { actions: [], problem: "this commit has no workflow runs" };
  if (!isAll && !known.some(isAsked))
    return { actions: [], problem: `it names no job or workflow of this commit, which has ${names(known)}` };

  const actions: Action[] = [];
  const running: WorkflowRun[] = [];
  for (const { run, jobs } of workflows) {
    const wanted = isAll ? [] : jobs.filter((job) => isAsked(job.name));
    if (!isAll && wanted.length === 0 && !isAsked(run.name)) continue;
    // A run may also have been restarted for another of its jobs.
    if (wasRestartedFor(statement, run) && (!isRunning(run) || wanted.every(isRunning))) continue;
    if (isRunning(run)) running.push(run);
    else if (wanted.length > 0) actions.push(...planJobs(run, jobs, wanted));
    else actions.push({ type: "rerunWorkflow", runId: run.id });
  }
  return { actions, problem: stillRunning(running) };
}

function stillRunning(runs: readonly WorkflowRun[]): string | undefined {
  if (runs.length === 0) return undefined;
  return `GitHub can't restart a workflow that is still running: ${names(runs.map((run) => run.name))}`;
}

/** GitHub refuses to restart a run that is under way, so several jobs are asked for at once where it has a way to. */
function planJobs(run: WorkflowRun, jobs: readonly WorkflowJob[], wanted: readonly WorkflowJob[]): Action[] {
  const areJust = (some: readonly WorkflowJob[]) =>
    wanted.length > 1 && wanted.length === some.length && some.every((job) => wanted.includes(job));
  if (areJust(jobs.filter(hasFailed))) return [{ type: "rerunFailedJobs", runId: run.id }];
  if (areJust(jobs)) return [{ type: "rerunWorkflow", runId: run.id }];
  return wanted.map(({ id }) => ({ type: "rerunJob", jobId: id }));
}

function isUnapproved({ conclusion }: WorkflowRun): boolean {
  return conclusion === UNAPPROVED;
}

function isRunning({ conclusion }: WorkflowRun | WorkflowJob): boolean {
  return conclusion === undefined;
}

function hasFailed({ conclusion }: WorkflowRun | WorkflowJob): boolean {
  return FAILED.includes(conclusion ?? "");
}

/** An earlier attempt at this command may have worked, and died before it could say so. */
function wasRestartedFor({ at }: PendingStatement, { restartedAt }: WorkflowRun): boolean {
  return restartedAt !== undefined && restartedAt >= at;
}
