import { listPullsWithHead, readPull, statusOf } from "../../github/index.js";
import type { CheckRun, Pull, Repository } from "../../github/index.js";
import type { ExpiringSets } from "../sets/expiring-sets.js";
import { recordMarker } from "./marker.js";

/** By then the pull request's own check run on that head names it. */
const NOTED_FOR_MS = 2 * 60 * 60 * 1000;

interface Sources {
  readonly repository: Repository;
  readonly sets: ExpiringSets;
}

export interface Head {
  readonly repositoryId: number;
  readonly headSha: string;
}

/** Lets the jobs of other pull requests with this head find this one before it has a check run. */
export function noteHead(sets: ExpiringSets, head: Head, number: number): Promise<void> {
  return sets.add(setKey(head), String(number), NOTED_FOR_MS);
}

/**
 * The open pull requests with this head: those that GitHub lists for the commit, and those that a check run or a
 * recent webhook names. Listing all that are open would cost every review more as their number grows.
 * @param runs Ours on the head.
 * @param except The number of one to leave out.
 */
export async function findPullsAt(
  { repository, sets }: Sources,
  head: Head,
  runs: readonly CheckRun[],
  except?: number,
): Promise<Pull[]> {
  const listed = await listPullsWithHead(repository, head.headSha);
  const noted = (await sets.entries(setKey(head))).map(({ member }) => Number(member));
  const pulls: Pull[] = [];
  for (const number of new Set([...listed.map((pull) => pull.number), ...noted, ...runs.flatMap(pullNumbersIn)])) {
    if (number === except) continue;
    const pull =
      listed.find((other) => other.number === number) ?? (await readPull(repository, number).catch(unlessDeleted));
    if (pull?.isOpen && pull.headSha === head.headSha) pulls.push(pull);
  }
  return pulls;
}

/** A run that could not be made properly has no record, but every external id starts with a pull request's number. */
function pullNumbersIn({ summary, externalId }: CheckRun): number[] {
  const numbers = [recordMarker.read(summary)?.pull ?? 0, Number(externalId.split(":")[1])];
  return numbers.filter((number) => number > 0);
}

function unlessDeleted(error: unknown): undefined {
  if (statusOf(error) !== 404 && statusOf(error) !== 410) throw error;
}

function setKey({ repositoryId, headSha }: Head): string {
  return `head/${repositoryId}/${headSha}`;
}
