import { listRequiredChecks, listWorkflowJobs, listWorkflowRuns } from "../../github/index.js";
import type { Pull, Repository, WorkflowJob, WorkflowRun } from "../../github/index.js";
import { name as quoted } from "../markdown/text.js";
import type { Command } from "./decision/index.js";
import type { PendingStatement } from "./observe.js";
import { names } from "./render.js";

const FAILED = ["failure", "timed_out", "cancelled"];
/** Waits for `/ok-to-test`. Running it again would approve it, so no other command may touch it. */
const UNAPPROVED = "action_required";

interface TestRequest {
  readonly repository: Repository;
  readonly pull: Pull;
  readonly statement: PendingStatement;
  readonly command: Command;
  readonly isByWriter: boolean;
}

/** Carries out a test command on GitHub Actions. Resolves to why it could not, if so. */
export async function runTests(request: TestRequest): Promise<string | undefined> {
  const { repository, pull, statement, command } = request;
  const { api, name } = repository;
  const all = await listWorkflowRuns(repository, pull.headSha);
  // A command that came before we saw this head was meant for it only if its runs were there by then.
  const runs = all.filter((run) => mayStart(run, all, request) && (statement.isOnHead || run.createdAt < statement.at));

  if (command.name === "ok-to-test") {
    const isWaiting = ({ conclusion }: WorkflowRun) => conclusion === UNAPPROVED;
    for (const { id } of runs.filter(isWaiting)) await api.rest.actions.approveWorkflowRun({ ...name, run_id: id });
    const isLate = !statement.isOnHead && all.some((run) => isWaiting(run) && !runs.includes(run));
    return isLate
      ? `it came before the workflows of ${pull.headSha.slice(0, 7)}, so post it again for them`
      : undefined;
  }

  const approved = runs.filter(({ conclusion }) => conclusion !== UNAPPROVED);
  if (approved.length === 0 && runs.length > 0) return "the workflows wait for `/ok-to-test`";
  if (command.name === "test") return rerunNamed(request, approved);
  const untouched = approved.filter((run) => !wasRestartedFor(statement, run));
  const failed = untouched.filter(hasFailed);
  if (failed.length === 0)
    return untouched.length === approved.length ? stillRunning(approved.filter(isRunning)) : undefined;
  if (command.name === "retest-required") return rerunRequired(request, failed);
  for (const { id } of failed) await api.rest.actions.reRunWorkflowFailedJobs({ ...name, run_id: id });
  return undefined;
}

/** A commit's other runs may release or deploy, and a newer run of its workflow has replaced a cancelled one. */
function mayStart(run: WorkflowRun, all: readonly WorkflowRun[], { isByWriter }: TestRequest): boolean {
  const isTest = run.event.startsWith("pull_request") || (run.event === "push" && isByWriter);
  const isNewer = (other: WorkflowRun) =>
    other.id > run.id && other.workflowId === run.workflowId && other.event === run.event;
  return isTest && !(run.conclusion === "cancelled" && all.some(isNewer));
}

async function rerunRequired({ repository, pull }: TestRequest, failed: readonly WorkflowRun[]) {
  const required = await listRequiredChecks(repository, pull.baseRef);
  let started = 0;
  for (const run of failed) {
    const jobs = await listWorkflowJobs(repository, run.id);
    const wanted = jobs.filter((job) => hasFailed(job) && required.has(job.name));
    await rerunJobs(repository, run, jobs, wanted);
    started += wanted.length;
  }
  return started > 0 ? undefined : `${quoted(pull.baseRef)} requires none of the jobs that failed`;
}

/** A name may hold spaces, so the whole text is tried before its words. A workflow's name stands for all its jobs. */
async function rerunNamed({ repository, statement, command }: TestRequest, runs: readonly WorkflowRun[]) {
  const { api, name } = repository;
  const workflows = [];
  for (const run of runs) workflows.push({ run, jobs: await listWorkflowJobs(repository, run.id) });
  const known = [...new Set(workflows.flatMap(({ run, jobs }) => [...jobs.map((job) => job.name), run.name]))];

  const text = command.text.toLowerCase();
  const asked = known.some((other) => other.toLowerCase() === text) ? [text] : text.split(/[\s,]+/);
  // A matrix job is called `NAME (VALUES)`.
  const isAsked = (other: string) => [other, other.replace(/ \(.*/, "")].some((n) => asked.includes(n.toLowerCase()));
  const isAll = asked[0] === "all";
  if (known.length === 0) return "this commit has no workflow runs";
  if (!isAll && !known.some(isAsked)) return `it names no job or workflow of this commit, which has ${names(known)}`;

  const running: WorkflowRun[] = [];
  for (const { run, jobs } of workflows) {
    const wanted = isAll ? [] : jobs.filter((job) => isAsked(job.name));
    if (!isAll && wanted.length === 0 && !isAsked(run.name)) continue;
    // A run may also have been restarted for another of its jobs.
    if (wasRestartedFor(statement, run) && (!isRunning(run) || wanted.every(isRunning))) continue;
    if (isRunning(run)) running.push(run);
    else if (wanted.length > 0) await rerunJobs(repository, run, jobs, wanted);
    else await api.rest.actions.reRunWorkflow({ ...name, run_id: run.id });
  }
  return stillRunning(running);
}

function stillRunning(runs: readonly WorkflowRun[]): string | undefined {
  if (runs.length === 0) return undefined;
  return `GitHub can't restart a workflow that is still running: ${names(runs.map((run) => run.name))}`;
}

/** GitHub refuses to restart a run that is under way, so several jobs are asked for at once where it has a way to. */
async function rerunJobs({ api, name }: Repository, run: WorkflowRun, jobs: WorkflowJob[], wanted: WorkflowJob[]) {
  const areJust = (some: WorkflowJob[]) =>
    wanted.length > 1 && wanted.length === some.length && some.every((job) => wanted.includes(job));
  if (areJust(jobs.filter(hasFailed))) await api.rest.actions.reRunWorkflowFailedJobs({ ...name, run_id: run.id });
  else if (areJust(jobs)) await api.rest.actions.reRunWorkflow({ ...name, run_id: run.id });
  else for (const { id } of wanted) await api.rest.actions.reRunJobForWorkflowRun({ ...name, job_id: id });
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
