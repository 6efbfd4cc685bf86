import type { FakePull } from "./pull.js";
import { byId } from "./review-routes.js";
import { found, page, Reply, type Request, type Routes } from "./wire.js";

/** Adds a finished workflow run to a pull request's head. `jobs` gives each job's conclusion by its name. */
export function addWorkflowRun(
  pull: FakePull,
  conclusion: string | null,
  jobs: Record<string, string> = {},
  fields = {},
) {
  const { github, workflowRuns } = pull.repo;
  const id = github.nextId();
  const now = github.now();
  workflowRuns.push({
    ...{ id, workflow_id: id, name: "CI", event: "pull_request", head_sha: pull.head, conclusion },
    ...{ run_attempt: 1, created_at: now, run_started_at: now, ...fields },
    jobs: Object.entries(jobs).map(([name, conclusion]) => ({ id: github.nextId(), name, conclusion })),
    /** What the App did to it: approve, rerun, rerun-failed-jobs, or a job's name. */
    starts: [],
  });
  return workflowRuns.at(-1);
}

function start({ github, repo }: Request, run, how: string) {
  if (!repo.mayRunActions) throw new Reply(403, "Resource not accessible by integration");
  if (run.conclusion === null) throw new Reply(403, "This workflow is already running");
  for (const job of run.jobs) if (job.name === how) job.conclusion = null;
  const run_attempt = run.run_attempt + (how === "approve" ? 0 : 1);
  Object.assign(run, { conclusion: null, run_attempt, run_started_at: github.now(), starts: [...run.starts, how] });
  return {};
}

/** What only the approval workflow asks for. */
export const approvalRoutes: Routes = {
  "GET ~/collaborators/([^/]+)": ({ repo }, login) => new Reply(Object.hasOwn(repo.roles, login) ? 204 : 404),

  "POST /graphql": ({ repo, body }) => {
    const writings = repo.pulls.flatMap((pull) => [...pull.comments, ...pull.reviews, ...pull.reviewComments]);
    const nodes = body.variables.ids.map((id) => ({
      id,
      lastEditedAt: writings.find(({ node_id }) => node_id === id).editedAt ?? null,
    }));
    return new Reply(200, { data: { nodes } });
  },

  "GET ~/branches/*": ({ repo }) => ({
    protection: { required_status_checks: { contexts: repo.required.protection } },
  }),
  "GET ~/rules/branches/*": (request) => {
    const required_status_checks = request.repo.required.rulesets.map((context) => ({ context }));
    return page(request, [
      { type: "deletion" },
      { type: "required_status_checks", parameters: { required_status_checks } },
    ]);
  },

  "GET ~/actions/runs": (request) => {
    const runs = request.repo.workflowRuns.filter((run) => run.head_sha === request.query.get("head_sha"));
    return page(request, runs, "workflow_runs");
  },
  "GET ~/actions/runs/#/jobs": (request, id) => page(request, byId(request.repo.workflowRuns, id).jobs, "jobs"),
  "POST ~/actions/runs/#/(approve|rerun|rerun-failed-jobs)": (request, id, how) =>
    start(request, byId(request.repo.workflowRuns, id), how),
  "POST ~/actions/jobs/#/rerun": (request, id) => {
    const run = found(request.repo.workflowRuns.find(({ jobs }) => jobs.some((job) => job.id === Number(id))));
    return start(request, run, byId(run.jobs, id).name);
  },
};
