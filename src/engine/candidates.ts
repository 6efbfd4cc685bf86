import { createHash } from "node:crypto";
import {
  rank,
  type Finding,
  type Fix,
  type Regression,
  type RejectedWaiver,
  type Tree,
  type Violation,
} from "../model/index.js";
import { findWaiver, type Waiver } from "./waivers.js";

export interface RuleViolation extends Violation {
  readonly rule: string;
}

/** A finding that may yet turn out to be waived or old, with what the engine needs to decide that. */
export interface Candidate {
  readonly finding: Finding;
  /** The finding's identity, then those of the other faults that it stands for. */
  readonly identities: readonly string[];
  readonly widerIdentity?: string;
  readonly renamable?: boolean;
  readonly regression?: Regression;
  readonly waiver?: Waiver;
  readonly rejectedWaivers: readonly RejectedWaiver[];
  readonly proposeFix?: () => Fix | undefined;
}

/** Gives each violation its identity, fingerprint and waiver, in the order of the source. */
export function toCandidates(violations: readonly RuleViolation[], tree: Tree): Candidate[] {
  const ordinals = new Map<string, number>();
  return withoutDuplicates(violations).map((violation) => {
    const { rule, key, otherKeys = [], widerKey, severity, at, subject, message, cause, related = [] } = violation;
    const identity = hash(rule, key);
    const ordinal = ordinals.get(identity + at.path) ?? 0;
    ordinals.set(identity + at.path, ordinal + 1);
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
      ...(cause !== undefined && { cause }),
      ...(violation.url !== undefined && { url: violation.url }),
      related: related.map(({ at: { path, line }, note }) => ({ path, line, note })),
    };
    return {
      finding,
      identities: [identity, ...otherKeys.map((other) => hash(rule, other))],
      widerIdentity: widerKey === undefined ? undefined : hash(rule, widerKey),
      renamable: violation.renamable,
      regression: violation.regression,
      proposeFix: violation.fix,
      ...findWaiver(tree.files.get(at.path), at, rule),
    };
  });
}

/** Several installs may report the same line of a file that they share. The most severe report stays. */
function withoutDuplicates(violations: readonly RuleViolation[]): RuleViolation[] {
  const mostSevere = new Map<string, RuleViolation>();
  for (const violation of violations) {
    const subject = violation.isPerSubject ? violation.subject : "";
    const key = [violation.rule, violation.key, subject, violation.at.path, violation.at.line].join("\0");
    const earlier = mostSevere.get(key);
    if (!earlier || rank(violation.severity) > rank(earlier.severity)) mostSevere.set(key, violation);
  }
  return [...mostSevere.values()].sort((a, b) => byLocation(a.at, b.at));
}

/** Users store these hashes, in review comments and code scanning: the recipe must never change. */
function hash(...parts: string[]): string {
  return createHash("sha256").update(parts.join("\0")).digest("hex").slice(0, 20);
}

export function byLocation(a: { path: string; line?: number }, b: { path: string; line?: number }): number {
  if (a.path === b.path) return (a.line ?? 0) - (b.line ?? 0);
  return a.path < b.path ? -1 : 1;
}

export function mostSevereFirst(findings: readonly Finding[]): Finding[] {
  return findings.toSorted((a, b) => rank(b.severity) - rank(a.severity) || byLocation(a, b));
}
