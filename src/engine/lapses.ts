import type { CheckedSubject, Lapsed } from "../model/index.js";
import type { Analysis } from "./analyse.js";
import type { SubjectMatch } from "./match-subjects.js";
import type { Renames } from "./renames.js";

type Pair = [current: CheckedSubject, former: CheckedSubject];

/** The subjects that a change takes out of the rules' sight: a guard that can't be followed, a list made opaque. */
export function findLapses(head: Analysis, base: Analysis, match: SubjectMatch, renames: Renames): Lapsed[] {
  const changed = [...match.pairs].filter(([current, former]) => isLapse(current, former));
  return [...changed, ...inSkippedFiles(head, match, renames)].map(([current, former]) => {
    const { kind, subject, path, line, state, why } = current;
    const stillRaised = rulesRaisedOn(current, head);
    const hides = [...rulesRaisedOn(former, base)].filter((rule) => !stillRaised.has(rule));
    return { kind, subject, path, line, state, why, was: former.state, hides };
  });
}

function rulesRaisedOn({ subject, path }: CheckedSubject, { candidates }: Analysis): Set<string> {
  const own = candidates.filter(
    ({ finding, waiver }) => !waiver && finding.subject === subject && finding.path === path,
  );
  return new Set(own.map(({ finding }) => finding.rule));
}

function isLapse(current: CheckedSubject, former: CheckedSubject): boolean {
  if (current.state === "unknown") return former.state !== "unknown";
  return current.state === "exempt" && former.state === "conforms";
}

/** A subject is missing from the head if it was deleted, but also if its file can no longer be read. */
function inSkippedFiles(head: Analysis, { gone }: SubjectMatch, renames: Renames): Pair[] {
  const reasons = new Map(head.skipped.map(({ path, reason }) => [path, reason]));
  const stillRead = new Set(head.subjects.map(({ path }) => path));
  return [...gone].flatMap((former): Pair[] => {
    const path = renames.get(former.path) ?? former.path;
    const reason = reasons.get(path);
    if (former.state === "unknown" || reason === undefined || stillRead.has(path)) return [];
    return [[{ ...former, path, line: 1, state: "unknown", why: `its file ${reason}` }, former]];
  });
}
