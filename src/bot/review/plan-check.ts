import { createHash } from "node:crypto";
import type { CheckRun, Pull } from "../../github/index.js";
import type { Action } from "../writes/action.js";
import { recordMarker, type HeadRecord } from "../state/marker.js";
import { renderCheck, type PullResult } from "./render-check.js";
import type { Commit } from "../markdown/text.js";

export const CHECK_NAME = "ctrlvet";

interface CheckState {
  readonly commit: Commit;
  /** Ours on the commit, newest first. */
  readonly runs: readonly CheckRun[];
  /** One for each pull request, or merge group, that has this commit as its head. */
  readonly outcomes: readonly PullResult[];
  /** What the run is to remember of the pull request at hand. */
  readonly record?: HeadRecord;
  readonly rerun: boolean;
}

/** A completed run can't be reopened, so a changed result is a new run. An unchanged one writes nothing. */
export function planCheck({ commit, runs, outcomes, record, rerun }: CheckState): Action[] {
  const sorted = outcomes.toSorted((a, b) => (a.pull ?? 0) - (b.pull ?? 0));
  const result = renderCheck(commit, sorted);
  // The same whichever of the pull requests is at hand, so that they don't take turns rewriting the check.
  const inputs = JSON.stringify([sorted.map(({ pull, baseRef }) => [pull, baseRef]), result]);
  const externalId = `v1:${sorted[0]?.pull ?? 0}:${createHash("sha256").update(inputs).digest("hex").slice(0, 32)}`;

  const marker = record ? `${recordMarker.write(record)}\n\n` : "";
  const isShown = runs.find(({ name }) => name === CHECK_NAME)?.externalId === externalId;
  const isRecorded = !record || newestRunOf(runs, record.pull)?.summary.startsWith(marker.trim());
  if (isShown && isRecorded && !rerun) return [];
  const run = { ...result, name: CHECK_NAME, sha: commit.sha, externalId, summary: marker + result.summary };
  return [{ type: "createCheck", run }];
}

/** What is on record for this pull request on its head. Another base branch is another change, so nothing carries over. */
export function recordOf(runs: readonly CheckRun[], pull: Pull): HeadRecord | undefined {
  const record = recordMarker.read(newestRunOf(runs, pull.number)?.summary ?? "");
  return record?.baseRef === pull.baseRef ? record : undefined;
}

function newestRunOf(runs: readonly CheckRun[], number: number): CheckRun | undefined {
  return runs.find(({ name, summary }) => name === CHECK_NAME && recordMarker.read(summary)?.pull === number);
}
