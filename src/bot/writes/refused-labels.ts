import { keyOf, type Job } from "../queue/index.js";
import type { ExpiringSets } from "../sets/expiring-sets.js";
import type { Action } from "./action.js";

const REFUSED_FOR_MS = 30 * 60 * 1000;

/** Keeps a write of a label that GitHub refused from being tried again on every event. */
export async function rememberRefusal(sets: ExpiringSets, job: Job, action: Action): Promise<void> {
  const subject = subjectOf(job, action);
  if (subject) await sets.add(setKey(job.installationId), subject, REFUSED_FOR_MS);
}

export async function wasRefused(sets: ExpiringSets, job: Job, action: Action): Promise<boolean> {
  const subject = subjectOf(job, action);
  return (await sets.entries(setKey(job.installationId))).some(({ member }) => member === subject);
}

/** For when a permission may have been granted. */
export function forgetRefusals(sets: ExpiringSets, installationId: number): Promise<void> {
  return sets.clear(setKey(installationId));
}

function subjectOf(job: Job, action: Action): string | undefined {
  if (action.type === "createLabel") return `${job.repositoryId} ${action.label.name}`;
  return action.type === "addLabel" ? `${keyOf(job)} ${action.name}` : undefined;
}

function setKey(installationId: number): string {
  return `refused-labels/${installationId}`;
}
