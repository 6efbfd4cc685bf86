import type { CheckedSubject, RuleRemark, Skipped, Tree } from "../model/index.js";
import { FactCollector } from "./facts.js";
import { toCandidates, type Candidate, type RuleViolation } from "./candidates.js";
import type { Rulebook } from "./rulebook.js";
import { RecordingScan } from "./scan.js";

type FamilySubject = CheckedSubject & { readonly family: string };

/** What the rules make of one tree. */
export interface Analysis {
  readonly tree: Tree;
  readonly candidates: readonly Candidate[];
  readonly subjects: readonly FamilySubject[];
  readonly skipped: readonly Skipped[];
  readonly idleRules: readonly RuleRemark[];
  /** The subjects of a house rule that has one are unknown. */
  readonly mistakes: readonly RuleRemark[];
}

export async function analyse(tree: Tree, rulebook: Rulebook): Promise<Analysis> {
  const { config, families, isExcluded, isOn, severityOf } = rulebook;
  const scan = new RecordingScan(tree, config, isExcluded);
  for (const path of tree.submodules) scan.skip(path, "is a submodule, whose content is not read");
  const collector = new FactCollector(scan);

  let violations: RuleViolation[] = [];
  let subjects: FamilySubject[] = [];
  const idleRules: RuleRemark[] = [];
  const mistakes: RuleRemark[] = [];
  for (const family of families) {
    const rules = family.rules.filter(isOn);
    if (rules.length === 0) continue;
    const needed = [...family.needs, ...rules.flatMap(({ needs = [] }) => needs)];
    const facts = await collector.collect(needed, family.installMarkers);
    const reported = rules.flatMap((rule) =>
      [...rule.check(facts, config)].map(({ severity, regression, ...violation }) => ({
        ...violation,
        rule: rule.id,
        severity: severityOf(rule, severity),
        regression: regression && { ...regression, severity: severityOf(rule, regression.severity) },
      })),
    );
    violations = violations.concat(reported);
    const accounted = [...family.account(facts, config, reported)];
    subjects = subjects.concat(accounted.map((subject) => ({ ...subject, family: family.name })));
    const { idle, mistake } = family.remark?.(facts) ?? {};
    if (idle) idleRules.push(idle);
    if (mistake) mistakes.push(mistake);
  }

  const included = violations.filter(({ at }) => !isExcluded(at.path));
  return {
    tree,
    candidates: toCandidates(included, tree),
    subjects: subjects.filter(({ path }) => !isExcluded(path)),
    skipped: scan.skipped,
    idleRules,
    mistakes,
  };
}
