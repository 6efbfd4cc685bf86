import { count, type AuditHeader, type Changes, type RuleRemark } from "../../../model/index.js";
import { byGravity, describeCounts, sumOf, type Counts, type Summary } from "./repository.js";

export interface RuleTotal {
  readonly rule: string;
  readonly counts: Counts;
  /** Those with a finding of the rule, waived or not. */
  readonly repositories: readonly Summary[];
}

export function titleOf({ owner }: AuditHeader): string {
  return owner === undefined ? "ctrlvet audit" : `ctrlvet audit of ${owner}`;
}

/** The rules that have a finding anywhere, the worst first. */
export function totalsByRule(summaries: readonly Summary[]): RuleTotal[] {
  const rules = [...new Set(summaries.flatMap(({ countsByRule }) => [...countsByRule.keys()]))].sort();
  const totals = rules.map((rule) => ({
    rule,
    counts: sumOf(summaries.flatMap(({ countsByRule }) => countsByRule.get(rule) ?? [])),
    repositories: summaries.filter(({ countsByRule }) => countsByRule.has(rule)),
  }));
  return totals.sort((a, b) => byGravity(a.counts, b.counts));
}

/** Such as "3 repositories: 2 errors, 1 warning. 1 could not be read." */
export function describeTotals(summaries: readonly Summary[]): string {
  const amount = (wanted: Summary["state"]) => summaries.filter(({ state }) => state === wanted).length;
  const findings = describeCounts(sumOf(summaries.map(({ counts }) => counts))) || "no findings";
  const isVoid = amount("checked") === 0;
  const sentences = [
    `${count(summaries.length, "repository", "repositories")}: ${isVoid ? "nothing was checked" : findings}.`,
    !isVoid && amount("nothing checked") > 0 && `Nothing was checked in ${amount("nothing checked")}.`,
    amount("unread") > 0 && `${amount("unread")} could not be read.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

/** Such as "Since 2026-01-05: 2 new, 3 fixed." It may quote the earlier audit. */
export function describeChanges({ date, dropped }: NonNullable<AuditHeader["since"]>, summaries: readonly Summary[]) {
  const total = (key: Exclude<keyof Changes, "commit">) => summaries.flatMap(({ since }) => since?.[key] ?? []).length;
  const hidden = total("hidden") > 0 ? `, ${total("hidden")} no longer reported` : "";
  const uncompared = summaries.filter(({ since }) => !since).map(({ name }) => name);
  const sentences = [
    `Since ${date}: ${total("new")} new, ${total("fixed")} fixed${hidden}.`,
    uncompared.length > 0 && `Not compared, as unread then or now: ${uncompared.join(", ")}.`,
    dropped.length > 0 && `No longer audited: ${dropped.join(", ")}.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

/** Names the policy, and the repositories that have a config. */
export function describeSettings(summaries: readonly Summary[]): string {
  const policy = summaries.find(({ policy }) => policy !== null)?.policy ?? "none";
  const configured = summaries.filter(({ config }) => config !== null).map(({ name }) => name);
  const configs =
    configured.length > 0 ? `These have a config: ${configured.join(", ")}` : "No repository has a config";
  return `Policy: ${policy}. ${configs}.`;
}

/** The house rules that were unknown or unmatched in every repository that has them, as a typo would make them. */
export function idleEverywhere(summaries: readonly Summary[]): RuleRemark[] {
  const checked = summaries.filter(({ state }) => state === "checked");
  const remarks = new Map(checked.flatMap(({ idleRules }) => idleRules.map((remark) => [remark.rule, remark])));
  const isBusyIn = ({ rules, idleRules }: Summary, rule: string) =>
    rules.includes(rule) && !idleRules.some((remark) => remark.rule === rule);
  return [...remarks.values()].filter(({ rule }) => !checked.some((summary) => isBusyIn(summary, rule)));
}

export function describeIdleRule({ rule, path, line }: RuleRemark): string {
  return `${rule} (${path}:${line}) was unknown or unmatched in every repository.`;
}
