import { listAll, parsedJson, type Repository } from "./api.js";

export const MAX_SUMMARY_BYTES = 65_535;
/** In one request. An update appends, so a second request could not be retried safely. */
export const MAX_ANNOTATIONS = 50;

export interface Annotation {
  readonly path: string;
  readonly start_line: number;
  readonly end_line: number;
  readonly annotation_level: "notice" | "warning" | "failure";
  readonly title: string;
  readonly message: string;
}

export interface CheckResult {
  readonly conclusion: "success" | "neutral" | "failure";
  readonly title: string;
  readonly summary: string;
  readonly annotations: readonly Annotation[];
}

export interface NewCheckRun extends CheckResult {
  readonly name: string;
  readonly sha: string;
  readonly externalId: string;
}

export interface CheckRun {
  readonly id: number;
  readonly name: string;
  readonly externalId: string;
  readonly summary: string;
}

/** One App's runs on a commit, newest first. Anyone with a token can make a run of the same name. */
export async function listCheckRuns({ api, name }: Repository, sha: string, appId: number): Promise<CheckRun[]> {
  const runs = await listAll(
    (page) => api.rest.checks.listForRef({ ...name, ref: sha, app_id: appId, filter: "all", ...page }),
    (data) => data.check_runs,
  );
  return runs
    .filter((run) => run.app?.id === appId)
    .map((run) => ({
      id: run.id,
      name: run.name,
      externalId: run.external_id ?? "",
      summary: run.output.summary ?? "",
    }))
    .sort((a, b) => b.id - a.id);
}

/** A run is created complete, so that none is ever left hanging. Gives its id. */
export async function createCheckRun({ api, name }: Repository, run: NewCheckRun): Promise<number> {
  const { data } = await api.rest.checks.create({
    ...name,
    name: run.name,
    head_sha: run.sha,
    external_id: run.externalId,
    status: "completed",
    conclusion: run.conclusion,
    output: { title: run.title, summary: run.summary, annotations: [...run.annotations] },
  });
  return parsedJson(data).id;
}
