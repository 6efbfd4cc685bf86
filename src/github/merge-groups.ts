import { parsedJson, type Repository } from "./api.js";
import { readTip } from "./change.js";
import { findAncestorAmong } from "./history.js";

/** An entry of a merge queue: a temporary branch that holds the merged result. */
export interface MergeGroup {
  readonly headSha: string;
  readonly baseSha: string;
  readonly headRef: string;
  readonly baseRef: string;
}

type QueueBranch = Pick<MergeGroup, "headSha" | "headRef">;

const QUEUE_REFS = "heads/gh-readonly-queue/";
const QUEUE_REF = /(?:^|\/)gh-readonly-queue\/(?<branch>.+)\/pr-(?<number>\d+)-[0-9a-f]+$/;

/**
 * The commit id that ends a queue branch's name is not reliably its base. The base is the entry that it was built
 * on, or else the tip.
 * @param isWanted Each wanted group costs requests.
 */
export async function listMergeGroups(
  repository: Repository,
  isWanted: (branch: QueueBranch) => boolean = () => true,
): Promise<MergeGroup[]> {
  const { api, name } = repository;
  const refs = parsedJson((await api.rest.git.listMatchingRefs({ ...name, ref: QUEUE_REFS })).data);
  const heads = new Set(refs.map(({ object }) => object.sha));
  const groups: MergeGroup[] = [];
  for (const { ref: headRef, object } of refs) {
    const headSha = object.sha;
    const branch = QUEUE_REF.exec(headRef)?.groups?.branch;
    if (!branch || !isWanted({ headSha, headRef })) continue;
    const previous = heads.size > 1 ? await findAncestorAmong(repository, headSha, heads) : undefined;
    const baseSha = previous ?? (await readTip(repository, branch));
    groups.push({ headSha, baseSha, headRef, baseRef: `refs/heads/${branch}` });
  }
  return groups;
}

/** A merge group names its pull request only in its branch's name. */
export function pullNumberOf({ headRef }: QueueBranch): number | undefined {
  const number = QUEUE_REF.exec(headRef)?.groups?.number;
  return number === undefined ? undefined : Number(number);
}
