import type { CheckedSubject } from "../model/index.js";
import type { Analysis } from "./analyse.js";
import type { SubjectMatch } from "./match-subjects.js";
import type { Renames } from "./renames.js";

/** The subjects that a change takes out of the rules' sight: a guard that can't be followed, a list made opaque. */
export function findLapses(head: Analysis, match: SubjectMatch, renames: Renames): CheckedSubject[] {
  const changed = [...match.pairs].filter(([current, former]) => isLapse(current, former));
  return [...changed.map(([current]) => current), ...inSkippedFiles(head, match, renames)];
}

function isLapse(current: CheckedSubject, former: CheckedSubject): boolean {
  if (current.state === "unknown") return former.state !== "unknown";
  return current.state === "exempt" && former.state === "conforms";
}

/** A subject is missing from the head if it was deleted, but also if its file can no longer be read. */
function inSkippedFiles(head: Analysis, { gone }: SubjectMatch, renames: Renames): CheckedSubject[] {
  const reasons = new Map(head.skipped.map(({ path, reason }) => [path, reason]));
  const stillRead = new Set(head.subjects.map(({ path }) => path));
  return [...gone].flatMap((former) => {
    const path = renames.get(former.path) ?? former.path;
    const reason = reasons.get(path);
    if (former.state === "unknown" || reason === undefined || stillRead.has(path)) return [];
    return [{ ...former, path, line: 1, state: "unknown", why: `its file ${reason}` }];
  });
}
