import {
  count,
  remember,
  type AuditedRepository,
  type Changes,
  type Report,
  type Revision,
} from "../../../model/index.js";
import type { RuleRemark, Severity } from "../../../model/index.js";
import { tallyChecked } from "../../tally.js";

/** How many findings there are of each severity, and how many more are waived. */
export type Counts = Record<Severity | "waived", number>;

/** What the tables need of a repository. */
export interface Summary extends Revision, Pick<Report, "config" | "policy" | "ignoredLoosenings"> {
  readonly name: string;
  readonly state: "checked" | "nothing checked" | "unread";
  /** What was checked, or why nothing was. */
  readonly coverage: string;
  readonly counts: Counts;
  readonly unknowns: number;
  readonly countsByRule: ReadonlyMap<string, Counts>;
  readonly rules: readonly string[];
  /** The house rules that could not be decided for some subject. */
  readonly undecidedRules: ReadonlySet<string>;
  readonly idleRules: readonly RuleRemark[];
  readonly since?: Changes;
}

export function summarise(repository: AuditedRepository): Summary {
  const { name, commit, url, prefix, modified } = repository;
  const identity = { name, commit, url, prefix, modified };
  if ("error" in repository) {
    const nothing = { counts: noCounts(), unknowns: 0, countsByRule: new Map(), rules: [], idleRules: [] };
    const unjudged = { undecidedRules: new Set<string>(), config: null, policy: null, ignoredLoosenings: [] };
    return { ...identity, ...nothing, ...unjudged, state: "unread", coverage: repository.error.replaceAll("\n", " ") };
  }

  const { report, rules, since } = repository;
  const { findings, waived, checked, config, policy, ignoredLoosenings, idleRules = [] } = report;
  const countsByRule = new Map<string, Counts>();
  for (const { rule, severity } of findings) remember(countsByRule, rule, noCounts)[severity]++;
  for (const { rule } of waived) remember(countsByRule, rule, noCounts).waived++;

  const unknown = checked.filter(({ state }) => state === "unknown");
  const isEmpty = checked.length === 0 && countsByRule.size === 0;
  const skippedFiles = new Set(report.skipped.map(({ path }) => path)).size;
  const skipped = skippedFiles > 0 ? `; skipped ${count(skippedFiles, "file")}` : "";
  return {
    ...identity,
    state: isEmpty ? "nothing checked" : "checked",
    coverage: (isEmpty ? "Nothing was checked" : tallyChecked(checked)) + skipped,
    counts: sumOf([...countsByRule.values()]),
    unknowns: unknown.length,
    undecidedRules: new Set(unknown.flatMap(({ rule }) => rule ?? [])),
    countsByRule,
    rules,
    idleRules,
    since,
    config,
    policy,
    ignoredLoosenings,
  };
}

export function sumOf(all: readonly Counts[]): Counts {
  const total = (key: keyof Counts) => all.reduce((sum, counts) => sum + counts[key], 0);
  return { error: total("error"), warning: total("warning"), note: total("note"), waived: total("waived") };
}

/** Such as "2 errors, 1 waived". */
export function describeCounts({ error, warning, note, waived }: Counts): string {
  const parts = [count(error, "error"), count(warning, "warning"), count(note, "note"), `${waived} waived`];
  return parts.filter((part) => !part.startsWith("0 ")).join(", ");
}

/** Puts the worse one first. */
export function byGravity(a: Counts, b: Counts): number {
  return b.error - a.error || b.warning - a.warning || b.note - a.note;
}

function noCounts(): Counts {
  return { error: 0, warning: 0, note: 0, waived: 0 };
}
