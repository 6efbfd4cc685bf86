import { rules } from "../../rules/index.js";
import {
  POLICY_PATH,
  remember,
  type Checked,
  type CheckedSubject,
  type Config,
  type RejectedWaiver,
  type Report,
  type Tree,
} from "../model/index.js";
import { compareAccess } from "./access.js";
import { analyse } from "./analyse.js";
import { byLocation, mostSevereFirst, type Candidate } from "./candidates.js";
import { Comparison } from "./compare.js";
import { NO_CONFIG_EDIT, reviewConfigEdit, type ConfigFiles } from "./config-edit.js";
import { findConfig, refuseMistakes } from "./config.js";
import { requireHouseRules, undefinedHouseRules } from "./house-names.js";
import { newToBoth } from "./merge.js";
import { rulebookOf } from "./rulebook.js";
import { pathConfigsOf } from "./path-configs.js";
import { proveFixes } from "./prove-fixes.js";
import type { Renames } from "./renames.js";
import { analyseChange, analyseOnlyChange } from "./reuse.js";
import { findUnusedExcludes } from "./unused-excludes.js";
import { findUnusedWaivers } from "./unused-waivers.js";

export interface Change {
  readonly head: Tree;
  /** The merge-base. A file that the change leaves alone must be the same `SourceFile` in both trees. */
  readonly base?: Tree;
  readonly renames?: Renames;
  /** For a merge commit, its other parents. What any of them has is not the change's own. */
  readonly otherBases?: readonly { readonly tree: Tree; readonly renames: Renames }[];
  readonly config: Config;
  /** Where the trees lie below the folder that the config belongs to, ending in `/`. */
  readonly prefix?: string;
  /** By default, those in the trees. */
  readonly configFiles?: ConfigFiles;
  /** Rule ids and `FAMILY/*` to run in place of those that the config turns on. */
  readonly only?: readonly string[];
  /** The process reviews no other, so nothing need be kept for one. */
  readonly isOnlyChange?: boolean;
}

/** Judges one tree, or what a change introduces. The CLI, the Action and the App all end here. */
export async function review(change: Change): Promise<Report> {
  requireHouseRules(change.only ?? [], change.config);
  let report = await reviewAgainstBase(change);
  for (const { tree, renames } of change.otherBases ?? []) {
    const other = await reviewAgainstBase({ ...change, base: tree, renames, configFiles: undefined });
    report = newToBoth(report, other);
  }
  return report;
}

async function reviewAgainstBase(change: Change): Promise<Report> {
  const { base, config } = change;
  const rulebook = await rulebookOf(config, base !== undefined, change.prefix, change.only);
  const analyseBoth = change.isOnlyChange ? analyseOnlyChange : analyseChange;
  const both = base && (await analyseBoth({ head: change.head, base }, rulebook));
  const alone = both?.head ?? (await analyse(change.head, rulebook));
  const comparison = both && new Comparison(alone, both.base, change.renames);
  const head = comparison?.head ?? alone;

  const newlyWaived = comparison?.newlyWaived() ?? new Set();
  const acceptedWaiver = (candidate: Candidate) =>
    config.waivers === "base" && newlyWaived.has(candidate) ? undefined : candidate.waiver;
  const unwaived = head.candidates.filter((candidate) => !acceptedWaiver(candidate));
  const introduced = comparison?.introduced(unwaived) ?? new Set(unwaived);
  const preexisting = unwaived.filter((candidate) => !introduced.has(candidate) && isDebt(candidate));

  const configFiles = change.configFiles ?? { head: findConfig(change.head), base: base && findConfig(base) };
  const isTouched = (path: string) => change.head.files.get(path) !== base?.files.get(path);
  // A change that edits the config or the policy may be the repair, so only what it makes of them must be sound.
  const mayRepair = base && (configFiles.base?.text !== configFiles.head?.text || isTouched(POLICY_PATH));
  if (!mayRepair) refuseMistakes(alone.mistakes);
  const edit = base ? await reviewConfigEdit(configFiles, alone, rulebook) : NO_CONFIG_EDIT;
  const paths = [...change.head.files.keys()].map((path) => rulebook.prefix + path);
  const ignoredLoosenings = edit.ignoredLoosenings ?? (await pathConfigsOf(config)).ignoredAt(paths);

  const unusedWaivers = findUnusedWaivers(head, rulebook, head.tree.files.keys());
  const rejectedWaivers = [
    ...rejectedBeside(unwaived),
    ...(comparison?.newlyUnused(unusedWaivers, rulebook) ??
      unusedWaivers.map(({ path, line, why }) => ({ path, line, why }))),
  ];
  // From a subfolder, the files that a glob is meant for may be out of sight.
  const unusedExcludes = change.prefix ? [] : await findUnusedExcludes(configFiles, change.head, base);

  const idleRules = [...head.idleRules, ...undefinedHouseRules(config)];

  const access = both?.base.accessLists && compareAccess(both.base.accessLists, alone.accessLists ?? []);

  const fixes = await proveFixes([...introduced], head, rulebook, both?.resultsAfter);
  const withFix = (candidate: Candidate) =>
    fixes.has(candidate) ? { ...candidate.finding, fix: fixes.get(candidate) } : candidate.finding;
  return {
    version: 1,
    config: config.sources?.own?.path ?? null,
    policy: config.sources?.policy?.path ?? null,
    ignoredLoosenings,
    findings: mostSevereFirst([...introduced].map(withFix)),
    preexisting: mostSevereFirst(preexisting.map(({ finding }) => finding)),
    waived: head.candidates.flatMap((candidate) => {
      const waiver = acceptedWaiver(candidate);
      if (!waiver) return [];
      return [{ ...candidate.finding, reason: waiver.reason, ...(base && { added: newlyWaived.has(candidate) }) }];
    }),
    rejectedWaivers: [...firstOnEachLine(rejectedWaivers), ...unusedExcludes].sort(byLocation),
    checked: head.subjects.map(toChecked).sort(byLocation),
    lapsed: comparison?.lapsed().sort(byLocation) ?? [],
    loosened: edit.loosened,
    hiddenByConfig: mostSevereFirst(edit.hiddenByConfig),
    skipped: head.skipped.map((skip) => (base ? { ...skip, touched: isTouched(skip.path) } : skip)).sort(byLocation),
    ...(access && { access }),
    ...(idleRules.length > 0 && { idleRules }),
  };
}

/** The comments that stand where they could waive these findings, and don't. */
function rejectedBeside(unwaived: readonly Candidate[]): RejectedWaiver[] {
  const why = "the change itself adds it, and the config says `waivers: base`.";
  return unwaived.flatMap(({ finding, waiver, rejectedWaivers }) =>
    waiver ? [{ path: finding.path, line: waiver.line, why, added: true }] : rejectedWaivers,
  );
}

function firstOnEachLine(rejected: readonly RejectedWaiver[]): RejectedWaiver[] {
  const byLine = new Map<string, RejectedWaiver>();
  for (const waiver of rejected) remember(byLine, `${waiver.path}:${waiver.line}`, () => waiver);
  return [...byLine.values()];
}

/** A rule about changes has nothing to say of what the base had too. */
function isDebt({ finding }: Candidate): boolean {
  return !rules.some((rule) => rule.id === finding.rule && rule.needsBase);
}

function toChecked({ kind, rule, subject, path, line, state, why }: CheckedSubject): Checked {
  return { kind, ...(rule && { rule }), subject, path, line, state, why };
}
