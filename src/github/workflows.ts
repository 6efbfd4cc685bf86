import { list, listAll, statusOf, parsedJson, type Repository } from "./api.js";

/** A run of a GitHub Actions workflow, in its latest attempt. */
export interface WorkflowRun {
  readonly id: number;
  readonly workflowId: number;
  readonly name: string;
  readonly event: string;
  /** Undefined until it has finished. */
  readonly conclusion: string | undefined;
  readonly createdAt: string;
  /** When it was last started again, if it ever was. */
  readonly restartedAt: string | undefined;
}

export interface WorkflowJob {
  readonly id: number;
  readonly name: string;
  readonly conclusion: string | undefined;
}

export async function listWorkflowRuns({ api, name }: Repository, sha: string): Promise<WorkflowRun[]> {
  const runs = await listAll(
    (page) => api.rest.actions.listWorkflowRunsForRepo({ ...name, head_sha: sha, ...page }),
    (data) => data.workflow_runs,
  );
  return runs.map((run) => ({
    id: run.id,
    workflowId: run.workflow_id,
    name: run.name ?? "",
    event: run.event,
    conclusion: run.conclusion ?? undefined,
    createdAt: run.created_at,
    restartedAt: (run.run_attempt ?? 1) > 1 ? run.run_started_at : undefined,
  }));
}

export async function listWorkflowJobs({ api, name }: Repository, runId: number): Promise<WorkflowJob[]> {
  const jobs = await listAll(
    (page) => api.rest.actions.listJobsForWorkflowRun({ ...name, run_id: runId, ...page }),
    (data) => data.jobs,
  ).catch(noneIfAbsent);
  return jobs.map((job) => ({ id: job.id, name: job.name, conclusion: job.conclusion ?? undefined }));
}

/** The checks that a branch's protection and its rulesets require. Neither route needs an administrator. */
export async function listRequiredChecks({ api, name }: Repository, branch: string): Promise<Set<string>> {
  const { protection } = parsedJson((await api.rest.repos.getBranch({ ...name, branch })).data);
  const rules = await list((page) => api.rest.repos.getBranchRules({ ...name, branch, ...page })).catch(
    // A plan without rulesets answers 403.
    (error: unknown) => (error instanceof Error && /upgrade to/i.test(error.message) ? [] : noneIfAbsent(error)),
  );
  const fromRules = rules.flatMap((rule) =>
    rule.type === "required_status_checks" ? (rule.parameters?.required_status_checks ?? []) : [],
  );
  return new Set([...(protection?.required_status_checks?.contexts ?? []), ...fromRules.map(({ context }) => context)]);
}

function noneIfAbsent(error: unknown): never[] {
  if (statusOf(error) !== 404) throw error;
  return [];
}
