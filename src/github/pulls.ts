import type { RestEndpointMethodTypes } from "@octokit/rest";
import { list, parsedJson, statusOf, type Repository } from "./api.js";

export interface Pull {
  readonly number: number;
  readonly isOpen: boolean;
  readonly isDraft: boolean;
  readonly title: string;
  readonly body: string;
  readonly author: string;
  readonly labels: readonly string[];
  readonly headSha: string;
  readonly baseRef: string;
  /** Some past tip of the base branch. For a closed pull request, one from before it was merged. */
  readonly baseSha: string;
  readonly updatedAt: string;
  readonly repositoryId: number;
  /** The base repository's present name. */
  readonly repositoryName: Repository["name"];
  /** The base repository's web address. */
  readonly repositoryUrl: string;
}

type ListedPull = RestEndpointMethodTypes["pulls"]["list"]["response"]["data"][number];
type FullPull = RestEndpointMethodTypes["pulls"]["get"]["response"]["data"];

export async function readPull({ api, name }: Repository, number: number): Promise<Pull> {
  return toPull(parsedJson((await api.rest.pulls.get({ ...name, pull_number: number })).data));
}

export async function listOpenPulls({ api, name }: Repository): Promise<Pull[]> {
  return (await list((page) => api.rest.pulls.list({ ...name, state: "open", ...page }))).map(toPull);
}

/** The open pull requests with this head. GitHub leaves out those from forks, and may not know a new commit yet. */
export async function listPullsWithHead({ api, name }: Repository, sha: string): Promise<Pull[]> {
  try {
    const pulls = await list((page) =>
      api.rest.repos.listPullRequestsAssociatedWithCommit({ ...name, commit_sha: sha, ...page }),
    );
    return pulls.map(toPull).filter(({ isOpen, headSha }) => isOpen && headSha === sha);
  } catch (error) {
    if (statusOf(error) === 404 || statusOf(error) === 422) return [];
    throw error;
  }
}

function toPull(pull: ListedPull | FullPull): Pull {
  return {
    number: pull.number,
    isOpen: pull.state === "open",
    isDraft: pull.draft ?? false,
    title: pull.title,
    body: pull.body ?? "",
    author: pull.user?.login ?? "",
    labels: pull.labels.map((label) => label.name),
    headSha: pull.head.sha,
    baseRef: pull.base.ref,
    baseSha: pull.base.sha,
    updatedAt: pull.updated_at,
    repositoryId: pull.base.repo.id,
    repositoryName: { owner: pull.base.repo.owner.login, repo: pull.base.repo.name },
    repositoryUrl: pull.base.repo.html_url,
  };
}
