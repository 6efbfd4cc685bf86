import { parsedJson, TooLarge, type Repository } from "./api.js";

const COMMITS_PER_PAGE = 100;
const MAX_PAGES = 50;

/** Commits with their parents, in the order of `git log`. */
type History = Map<string, readonly string[]>;

/** Finds the merge-base from the two commits' histories, for a comparison that GitHub can't produce. */
export async function findMergeBase(repository: Repository, base: string, head: string): Promise<string> {
  const ofBase: History = new Map();
  const ofHead: History = new Map();
  for (let page = 1; page <= MAX_PAGES; page++) {
    for (const [sha, parents] of await readHistoryPage(repository, base, page)) ofBase.set(sha, parents);
    for (const [sha, parents] of await readHistoryPage(repository, head, page)) ofHead.set(sha, parents);

    // Every path from the head must have met the base's history, or a later page may hold a nearer commit.
    const reached = reachableFrom([head], (sha) => (ofBase.has(sha) ? [] : ofHead.get(sha)));
    if (![...reached].every((sha) => ofBase.has(sha) || ofHead.has(sha))) continue;
    const common = [...ofBase.keys()].filter((sha) => reached.has(sha));
    const parentsOf = (sha: string) => ofBase.get(sha) ?? ofHead.get(sha) ?? [];
    const older = reachableFrom(common.flatMap(parentsOf), parentsOf);
    const nearest = common.find((sha) => !older.has(sha));
    if (nearest) return nearest;
  }
  throw new TooLarge(
    `GitHub can't compare the commits, and they have no merge-base in their last ${MAX_PAGES * COMMITS_PER_PAGE} commits`,
  );
}

/** The nearest of the candidates among a commit's recent ancestors. */
export async function findAncestorAmong(
  repository: Repository,
  commit: string,
  candidates: ReadonlySet<string>,
): Promise<string | undefined> {
  const history = await readHistoryPage(repository, commit, 1);
  for (let sha = history.get(commit)?.[0]; sha; sha = history.get(sha)?.[0]) if (candidates.has(sha)) return sha;
  return undefined;
}

async function readHistoryPage({ api, name }: Repository, sha: string, page: number): Promise<History> {
  const { data } = await api.rest.repos.listCommits({ ...name, sha, page, per_page: COMMITS_PER_PAGE });
  return new Map(parsedJson(data).map((commit) => [commit.sha, commit.parents.map((parent) => parent.sha)]));
}

function reachableFrom(starts: readonly string[], next: (sha: string) => readonly string[] | undefined): Set<string> {
  const reached = new Set(starts);
  for (const sha of reached) for (const parent of next(sha) ?? []) reached.add(parent);
  return reached;
}
