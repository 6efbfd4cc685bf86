import type { Finding } from "../../model/index.js";

/** Findings that share a comment. One without a cause is a group by itself. */
export type CauseGroup = readonly [Finding, ...Finding[]];

/** Keeps the order of the findings, within each group and among the groups' first ones. */
export function groupByCause(findings: readonly Finding[]): CauseGroup[] {
  const groups = new Map<string | Finding, [Finding, ...Finding[]]>();
  for (const finding of findings) {
    const key = finding.cause ?? finding;
    const group = groups.get(key);
    if (group) group.push(finding);
    else groups.set(key, [finding]);
  }
  return [...groups.values()];
}
