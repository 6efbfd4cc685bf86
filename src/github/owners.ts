import { list, statusOf, type Api, type Repository } from "./api.js";
import { readTip } from "./change.js";

/** Plain data, so it can cross to a child process. */
export interface ListedRepository {
  readonly name: Repository["name"];
  readonly url: string;
  readonly defaultBranch: string;
}

/** The repositories of an organisation or a user that are neither archived nor forks, by name. */
export async function listActiveRepositories({ rest }: Api, owner: string): Promise<ListedRepository[]> {
  // By age, oldest first, a repository that is made or renamed meanwhile shifts no page.
  const order = { sort: "created", direction: "asc" } as const;
  const listed = await list((page) => rest.repos.listForOrg({ org: owner, ...order, ...page })).catch(
    (error: unknown) => {
      if (statusOf(error) !== 404) throw error;
      return list((page) => rest.repos.listForUser({ username: owner, ...order, ...page }));
    },
  );
  return listed
    .filter(({ archived, fork }) => !archived && !fork)
    .sort((a, b) => a.name.localeCompare(b.name, "en"))
    .map(({ owner, name, html_url, default_branch = "main" }) => ({
      name: { owner: owner.login, repo: name },
      url: html_url,
      defaultBranch: default_branch,
    }));
}

/** Null in a repository that has no commits, for which GitHub answers with a conflict. */
export async function readTipUnlessEmpty(repository: Repository, branch: string): Promise<string | null> {
  try {
    return await readTip(repository, branch);
  } catch (error) {
    if (statusOf(error) === 409 && error instanceof Error && /is empty/i.test(error.message)) return null;
    throw error;
  }
}
