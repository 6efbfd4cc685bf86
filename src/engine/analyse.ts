import { createHash } from "node:crypto";
import { families } from "../../rules/index.js";
import { rank } from "../model/index.js";
import type { CheckedSubject, Finding, Fix, RejectedWaiver, Skipped, Tree, Violation } from "../model/index.js";
import { FactCollector } from "./facts.js";
import type { Policy } from "./policy.js";
import { RecordingScan } from "./scan.js";
import { findWaiver, type Waiver } from "./waivers.js";

/** A finding with what the engine still needs to know about it. */
export interface Raised {
  readonly finding: Finding;
  readonly renamable?: boolean;
  /** The finding's identity, then those of the other faults that it stands for. */
  readonly identities: readonly string[];
  readonly widerIdentity?: string;
  readonly waiver?: Waiver;
  readonly rejectedWaivers: readonly RejectedWaiver[];
  readonly proposeFix?: () => Fix | undefined;
}

/** All that is wrong, right and unread in one tree. */
export interface Analysis {
  readonly tree: Tree;
  readonly raised: readonly Raised[];
  readonly accounts: readonly CheckedSubject[];
  readonly skipped: readonly Skipped[];
}

interface RuleViolation extends Violation {
  readonly rule: string;
}

export async function analyse(tree: Tree, policy: Policy): Promise<Analysis> {
  const { config, isExcluded, isOn } = policy;
  const active = families.filter((family) => family.rules.some(isOn));
  const scan = new RecordingScan(tree, config, isExcluded);
  for (const path of tree.submodules) scan.skip(path, "is a submodule, whose content is not read");
  const collector = new FactCollector(scan);

  const violations: RuleViolation[][] = [];
  const accounts: CheckedSubject[][] = [];
  for (const family of active) {
    const rules = family.rules.filter(isOn);
    const facts = await collector.collect([...family.needs, ...rules.flatMap(({ needs = [] }) => needs)]);
    const own = rules.flatMap((rule) =>
      [...rule.check(facts, config)].map((violation) => ({
        ...violation,
        rule: rule.id,
        severity: policy.severityOf(rule, violation.severity),
      })),
    );
    violations.push(own);
    accounts.push([...family.account(facts, config, own)]);
  }

  return {
    tree,
    raised: raise(distinct(violations.flat().filter(({ at }) => !isExcluded(at.path))), tree),
    accounts: accounts.flat().filter(({ path }) => !isExcluded(path)),
    skipped: scan.skipped,
  };
}

/** In the order of the source, and only the gravest where several units report one line. */
function distinct(violations: readonly RuleViolation[]): RuleViolation[] {
  const gravest = new Map<string, RuleViolation>();
  for (const violation of violations) {
    const place = [violation.rule, violation.key, violation.at.path, violation.at.line].join("\0");
    const rival = gravest.get(place);
    if (!rival || rank(violation.severity) > rank(rival.severity)) gravest.set(place, violation);
  }
  return [...gravest.values()].sort((a, b) => byPlace(a.at, b.at));
}

function raise(violations: readonly RuleViolation[], tree: Tree): Raised[] {
  const twins = new Map<string, number>();
  return violations.map((violation) => {
    const { rule, key, otherKeys = [], widerKey, renamable, severity, at, subject, message, related = [] } = violation;
    const identity = hash(rule, key);
    const ordinal = twins.get(identity + at.path) ?? 0;
    twins.set(identity + at.path, ordinal + 1);
    const finding: Finding = {
      rule,
      severity,
      path: at.path,
      line: at.line,
      endLine: at.endLine ?? at.line,
      subject,
      message,
      identity,
      fingerprint: hash(identity, at.path, String(ordinal)),
      related: related.map(({ at: { path, line }, note }) => ({ path, line, note })),
    };
    const identities = [identity, ...otherKeys.map((other) => hash(rule, other))];
    const widerIdentity = widerKey === undefined ? undefined : hash(rule, widerKey);
    return {
      finding,
      identities,
      widerIdentity,
      renamable,
      proposeFix: violation.fix,
      ...findWaiver(tree.files.get(at.path), at, rule),
    };
  });
}

/** Users store these hashes, in review comments and code scanning: the recipe must never change. */
function hash(...parts: string[]): string {
  return createHash("sha256").update(parts.join("\0")).digest("hex").slice(0, 20);
}

export function byPlace(a: { path: string; line?: number }, b: { path: string; line?: number }): number {
  return a.path === b.path ? (a.line ?? 0) - (b.line ?? 0) : a.path < b.path ? -1 : 1;
}
