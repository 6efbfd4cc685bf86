import { SEVERITIES } from "../model/index.js";
import type { Checked, CheckedKind, Finding } from "../model/index.js";

const NOUNS: Readonly<Record<CheckedKind, readonly [string, string]>> = {
  reconciler: ["reconciler", "reconcilers"],
  unit: ["install unit", "install units"],
  "prune-site": ["prune site", "prune sites"],
  "cert-patch": ["certificate converter", "certificate converters"],
};

export function count(amount: number, one: string, many = `${one}s`): string {
  return `${amount} ${amount === 1 ? one : many}`;
}

/** Such as "2 errors, 1 note". Empty when there are no findings. */
export function tallyFindings(findings: readonly Finding[]): string {
  return [...SEVERITIES]
    .reverse()
    .map((severity) => ({ severity, amount: findings.filter((finding) => finding.severity === severity).length }))
    .flatMap(({ severity, amount }) => (amount === 0 ? [] : [count(amount, severity)]))
    .join(", ");
}

/** Such as "3 reconcilers (1 unknown), 2 install units, 0 prune sites". */
export function tallyChecked(checked: readonly Checked[]): string {
  return Object.entries(NOUNS)
    .flatMap(([kind, nouns]) => {
      const entries = checked.filter((entry) => entry.kind === kind);
      // Hardly any repository converts certificates in code, so its zero would only be noise.
      if (entries.length === 0 && kind === "cert-patch") return [];
      const unknown = entries.filter(({ state }) => state === "unknown").length;
      return count(entries.length, ...nouns) + (unknown > 0 ? ` (${unknown} unknown)` : "");
    })
    .join(", ");
}

export function describeLapse({ state }: Checked): string {
  return `${state === "unknown" ? "understood" : "conformed"} before, now ${state}`;
}
