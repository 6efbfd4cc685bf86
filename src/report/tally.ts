import { count, SEVERITIES } from "../model/index.js";
import type { Checked, CheckedKind, Finding } from "../model/index.js";

const NOUNS: Readonly<Record<CheckedKind, readonly [string, string]>> = {
  reconciler: ["reconciler", "reconcilers"],
  unit: ["set of manifests", "sets of manifests"],
  "prune-site": ["use of prune", "uses of prune"],
  "cert-patch": ["certificate converter", "certificate converters"],
  house: ["subject of a house rule", "subjects of house rules"],
  finalizer: ["reconciler's finalizers", "reconcilers' finalizers"],
  workload: ["workload", "workloads"],
  "generated-role": ["generated role", "generated roles"],
  "api-package": ["API package", "API packages"],
  crd: ["CRD", "CRDs"],
  webhook: ["webhook", "webhooks"],
};

/** Such as "2 errors, 1 note". Empty when there are no findings. */
export function tallyFindings(findings: readonly Finding[]): string {
  return [...SEVERITIES]
    .reverse()
    .map((severity) => ({ severity, amount: findings.filter((finding) => finding.severity === severity).length }))
    .flatMap(({ severity, amount }) => (amount === 0 ? [] : [count(amount, severity)]))
    .join(", ");
}

/** Such as "3 reconcilers (1 unknown), 2 sets of manifests". */
export function tallyChecked(checked: readonly Checked[]): string {
  return Object.entries(NOUNS)
    .flatMap(([kind, nouns]) => {
      const entries = checked.filter((entry) => entry.kind === kind);
      // In a controller's repository, finding no reconciler is news. Finding none of the others is not.
      if (entries.length === 0 && kind !== "reconciler") return [];
      const unknown = entries.filter(({ state }) => state === "unknown").length;
      return count(entries.length, ...nouns) + (unknown > 0 ? ` (${unknown} unknown)` : "");
    })
    .join(", ");
}

/** Such as "1 reconciler and 2 uses of prune". */
export function countSubjects(subjects: readonly Checked[]): string {
  const counts = Object.entries(NOUNS).flatMap(([kind, nouns]) => {
    const amount = subjects.filter((subject) => subject.kind === kind).length;
    return amount === 0 ? [] : [count(amount, ...nouns)];
  });
  return counts.join(" and ");
}

export function describeLapse({ state }: Checked): string {
  return state === "unknown" ? "can no longer be checked" : "is no longer checked";
}
