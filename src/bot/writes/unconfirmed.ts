import { statusOf } from "../../github/index.js";
import { keyOf, Postponed, type Job } from "../queue/index.js";
import type { ExpiringSets } from "../sets/expiring-sets.js";
import type { Action } from "./action.js";

/** GitHub ends a request after 10 s, but its gateway may answer 502 long before, and a list may lag a write. */
const SHOWS_WITHIN_MS = 15_000;

/** Rejects while an earlier try at this write may still take effect. One that did is no longer planned. */
export async function ensureNoEarlierTry(sets: ExpiringSets, job: Job, action: Action): Promise<void> {
  const subjects = subjectsOf(action);
  if (subjects.length === 0) return;
  const earlier = (await sets.entries(setKey(job))).findLast(({ member }) => subjects.includes(member));
  if (earlier) throw new Postponed("unconfirmed-write", earlier.remainingMs, action.type === "createCheck");
}

/** Makes a write, and has `ensureNoEarlierTry` know of it for as long as its effect may be hidden. */
export async function tracked<Result>(
  sets: ExpiringSets,
  job: Job,
  action: Action,
  write: () => Promise<Result>,
): Promise<Result> {
  const subjects = subjectsOf(action);
  const remember = () => Promise.all(subjects.map((subject) => sets.add(setKey(job), subject, SHOWS_WITHIN_MS)));
  const forget = () => Promise.all(subjects.map((subject) => sets.delete(setKey(job), subject)));

  // Before the write, in case this replica dies during it.
  await remember();
  const result = await write().catch(async (error: unknown) => {
    await (wasTurnedAway(error) ? forget() : remember());
    throw error;
  });
  // A check or a workflow may rightly be started again at once.
  await (action.type === "review" || action.type === "reply" ? remember() : forget());
  return result;
}

/** What a write would repeat. Labels, edits and reactions have none, since repeating one changes nothing. */
function subjectsOf(action: Action): string[] {
  switch (action.type) {
    case "createCheck":
      // Another verdict counts too: the older one, landing late, would have the last word.
      return [`check ${action.run.sha} ${action.run.name}`];
    case "review":
      return action.identities.map((identity) => `finding ${identity}`);
    case "reply":
      return [action.marker];
    case "rerunWorkflow":
    case "rerunFailedJobs":
      return [`workflow ${action.runId}`];
    case "rerunJob":
      return [`job ${action.jobId}`];
    default:
      return [];
  }
}

function wasTurnedAway(error: unknown): boolean {
  const status = statusOf(error) ?? 500;
  return status < 500 || status === 503;
}

function setKey(job: Job): string {
  return `unconfirmed/${keyOf(job)}`;
}
