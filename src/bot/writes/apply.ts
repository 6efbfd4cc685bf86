import { isRefusedWrite, type Repository } from "../../github/index.js";
import { keyOf, type Job } from "../queue/index.js";
import type { ExpiringSets } from "../sets/expiring-sets.js";
import { announce } from "../state/announcements.js";
import { rememberReply } from "../state/replies.js";
import { isOnBlockingLabel, type Action } from "./action.js";
import type { Priority, WriteBudget } from "./budget.js";
import { isPaced, isThrottled, throwAny } from "./failures.js";
import { rememberRefusal } from "./refused-labels.js";
import { send } from "./send.js";
import { ensureNoEarlierTry, tracked } from "./unconfirmed.js";

/** What a job needs in order to write. */
export interface WriteContext {
  readonly job: Job;
  readonly repository: Repository;
  readonly sets: ExpiringSets;
  readonly budget: WriteBudget;
}

/**
 * Carries out a plan in order. No write is repeated here, since one that failed may have taken effect:
 * the job is retried instead, and observes first.
 */
export async function apply(context: WriteContext, actions: readonly Action[]): Promise<void> {
  const failures: unknown[] = [];
  for (const action of actions) {
    try {
      await applyOne(context, action);
    } catch (error) {
      // What follows a check run relies on its record. Other writes don't hold each other up.
      if (action.type === "createCheck" || isThrottled(error)) throw error;
      failures.push(error);
      if (isPaced(error)) break;
      if (isRefusedWrite(error)) await rememberRefusal(context.sets, context.job, action);
    }
  }
  throwAny(failures);
}

async function applyOne({ job, repository, sets, budget }: WriteContext, action: Action): Promise<void> {
  await ensureNoEarlierTry(sets, job, action);
  await budget.spend(job, priorityOf(action));
  const result = await tracked(sets, job, action, () => send(repository, action));

  if (action.type === "reply") await rememberReply(sets, keyOf(job), action.marker);
  if (action.type === "createCheck")
    await announce(sets, keyOf(job), { kind: "check-run", sha: action.run.sha, id: Number(result) });
}

/** A label that is no longer true may let a merger merge, and labels are created ahead of the check. */
function priorityOf(action: Action): Priority {
  const isUrgent = ["createCheck", "createLabel", "removeLabel"].includes(action.type) || isOnBlockingLabel(action);
  return isUrgent ? "urgent" : "ordinary";
}
