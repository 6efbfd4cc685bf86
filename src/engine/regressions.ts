import type { Analysis } from "./analyse.js";
import type { SubjectMatch } from "./match-subjects.js";

/** The head's analysis, with the severity and message of a regression wherever the base had the lost safeguard. */
export function withRegressions(head: Analysis, match: SubjectMatch): Analysis {
  const candidates = head.candidates.map((candidate) => {
    const { finding, regression } = candidate;
    if (!regression) return candidate;
    const { lost, severity, message } = regression;
    const hadIt = match.formerSubjectsOf(finding).some(({ safeguards }) => safeguards?.includes(lost));
    return hadIt ? { ...candidate, finding: { ...finding, severity, message } } : candidate;
  });
  return { ...head, candidates };
}
