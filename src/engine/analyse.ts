import rbac from "../../rules/rbac/index.js";
import type { AccessList, CheckedSubject, Rule, RuleRemark, Skipped, Tree, Violation } from "../model/index.js";
import { toCandidates, type Candidate, type RuleViolation } from "./candidates.js";
import { PathFacts } from "./path-facts.js";
import type { Rulebook } from "./rulebook.js";
import { RecordingScan } from "./scan.js";
import type { TaskResults } from "./task-results.js";

type FamilySubject = CheckedSubject & { readonly family: string };

/** What the rules make of one tree. */
export interface Analysis {
  readonly tree: Tree;
  readonly candidates: readonly Candidate[];
  readonly subjects: readonly FamilySubject[];
  readonly skipped: readonly Skipped[];
  /** Only a change has a use for these. */
  readonly accessLists?: readonly AccessList[];
  readonly idleRules: readonly RuleRemark[];
  /** The subjects of a house rule that has one are unknown. */
  readonly mistakes: readonly RuleRemark[];
}

/** @param results Where to find the results of tasks that need not be run again, and to keep those that are. */
export async function analyse(tree: Tree, rulebook: Rulebook, results?: TaskResults): Promise<Analysis> {
  const { config, families, isExcluded, isOn, isOnAt } = rulebook;
  const scan = new RecordingScan(tree, config, isExcluded, results);
  for (const path of tree.submodules) scan.skip(path, "is a submodule, whose content is not read");
  const pathFacts = new PathFacts(scan, rulebook);

  let violations: RuleViolation[] = [];
  let subjects: FamilySubject[] = [];
  const idleRules: RuleRemark[] = [];
  const mistakes: RuleRemark[] = [];
  for (const family of families) {
    const rules = family.rules.filter(isOn);
    if (rules.length === 0) continue;
    const needed = [...family.needs, ...rules.flatMap(({ needs = [] }) => needs)];
    for (const { facts, settings } of await pathFacts.inputsOf(family, needed)) {
      const reported = rules.flatMap((rule) => asConfigured(rule, [...rule.check(facts, settings)], rulebook));
      const accounted = [...family.account(facts, settings, reported)].filter(({ path }) =>
        rules.some((rule) => isOnAt(rule, path)),
      );
      violations = violations.concat(reported);
      subjects = subjects.concat(accounted.map((subject) => ({ ...subject, family: family.name })));
      const { idle, mistake } = family.remark?.(facts) ?? {};
      if (idle) idleRules.push(idle);
      if (mistake) mistakes.push(mistake);
    }
  }

  const showsAccess = rulebook.hasBase && rbac.rules.some(isOn);
  const [forAccess] = showsAccess ? await pathFacts.inputsOf(rbac, ["accessLists"]) : [];

  const included = violations.filter(({ at }) => !isExcluded(at.path));
  return {
    tree,
    candidates: toCandidates(included, tree),
    subjects: subjects.filter(({ path }) => !isExcluded(path)),
    skipped: scan.skipped,
    accessLists: forAccess?.facts.accessLists,
    idleRules,
    mistakes,
  };
}

/** The violations at paths where the rule is on, with the severity that it has there. */
function asConfigured(rule: Rule, violations: readonly Violation[], { isOnAt, severityOf }: Rulebook): RuleViolation[] {
  return violations
    .filter(({ at }) => isOnAt(rule, at.path))
    .map(({ severity, regression, ...violation }) => ({
      ...violation,
      rule: rule.id,
      severity: severityOf(rule, severity, violation.at.path),
      regression: regression && { ...regression, severity: severityOf(rule, regression.severity, violation.at.path) },
    }));
}
