import { rank, type Changes, type Checked, type Finding, type Report } from "../model/index.js";
import type { Rulebook } from "./rulebook.js";
import { takePairs } from "./take-pairs.js";

/** What a comparison needs of a repository in an earlier audit. */
export interface Baseline extends Pick<Report, "findings" | "skipped"> {
  readonly commit: string | null;
  readonly unknown: readonly Checked[];
}

/**
 * From the surest way to tell that two findings are one to the least sure. The earlier files are not at hand, so
 * twins in one file are told apart by their messages and then by their order.
 */
const KEYS: readonly ((finding: Finding) => string)[] = [
  ({ identity, path, line }) => `${identity} ${line} ${path}`,
  ({ identity, path, message }) => JSON.stringify([identity, path, message]),
  ({ identity, path }) => `${identity} ${path}`,
  ({ identity }) => identity,
];

/** What is new in a report, and what became of the earlier findings that it lacks. */
export function changesSince(earlier: Baseline, report: Report, rulebook: Rulebook): Changes {
  const added = new Set(report.findings);
  const gone = new Set(earlier.findings);
  const pair = (current: Set<Finding>) => KEYS.flatMap((key) => takePairs(current, gone, (now) => [key(now)], key));

  // As in a change, a risen severity is new.
  const risen = pair(added).flatMap(([now, before]) => (rank(now.severity) > rank(before.severity) ? [now] : []));
  const waived = pair(new Set(report.waived)).map(([, before]) => ({ ...before, why: "it is waived" }));
  const others = [...gone].map((finding) => ({ finding, why: whyHidden(finding, earlier, report, rulebook) }));
  return {
    commit: earlier.commit,
    new: report.findings.filter((finding) => added.has(finding) || risen.includes(finding)),
    fixed: others.flatMap(({ finding, why }) => (why === undefined ? [finding] : [])),
    hidden: [...waived, ...others.flatMap(({ finding, why }) => (why === undefined ? [] : [{ ...finding, why }]))],
  };
}

function whyHidden(finding: Finding, earlier: Baseline, report: Report, rulebook: Rulebook): string | undefined {
  const { path, subject } = finding;
  const rule = rulebook.rules.find(({ id }) => id === finding.rule);
  if (!rule || !rulebook.isOnAt(rule, path)) return "its rule is off";
  if (rulebook.isExcluded(path)) return "its file is excluded";

  // What was skipped or unknown before did not hide the finding then.
  const skips = ({ skipped }: Pick<Report, "skipped">) => skipped.filter((skip) => skip.path === path).length;
  if (skips(report) > skips(earlier)) return "its file is skipped";
  const isUnknown = (entry: Checked) =>
    entry.state === "unknown" &&
    (entry.rule ?? rule.id) === rule.id &&
    (entry.subject === subject || entry.path === path);
  if (report.checked.filter(isUnknown).length > earlier.unknown.filter(isUnknown).length)
    return "its subject can no longer be checked";
  return undefined;
}
