import { isDeepStrictEqual } from "node:util";
import { rules } from "../../rules/index.js";
import { rank, type Config, type Rule, type Severity } from "../model/index.js";
import { familyKeyOf, globMatcher, levelOf } from "./rulebook.js";

/** A setting that became less strict. */
export interface LoosenedSetting {
  /** The keys and list positions that lead to it in the config. */
  readonly route: readonly (string | number)[];
  /** Completes the sentence "This change …". */
  readonly why: string;
}

/** @param paths The files of the head, to tell a narrower `exclude` from a wider one. */
export async function findLoosenedSettings(
  before: Config,
  after: Config,
  paths: readonly string[],
): Promise<LoosenedSetting[]> {
  return [
    ...loweredRules(before, after),
    ...(await widerExcludes(before, after, paths)),
    ...otherSettings(before, after),
  ];
}

function loweredRules(before: Config, after: Config): LoosenedSetting[] {
  const whyByKey = new Map<string, string>();
  for (const rule of rules.filter((each) => isLowered(each, before, after))) {
    const key = decidingKey(rule, before, after);
    const level = levelOf(rule, after);
    if (level === undefined) whyByKey.set(key, `no longer raises ${key}`);
    else whyByKey.set(key, level === "off" ? `turns ${key} off` : `lowers ${key} to ${level}`);
  }
  return [...whyByKey].map(([key, why]) => ({ route: ["rules", key], why }));
}

function isLowered(rule: Rule, before: Config, after: Config): boolean {
  const highest = (level: Severity | "off" = rule.gates ? "error" : "warning") => (level === "off" ? -1 : rank(level));
  const former = levelOf(rule, before);
  const current = levelOf(rule, after);
  // A rule that gates has warnings too, which `error` raised.
  return highest(current) < highest(former) || (former === "error" && current === undefined);
}

/** The entry under `rules` whose edit changed a rule's level. */
function decidingKey(rule: Rule, before: Config, after: Config): string {
  return before.rules[rule.id] === after.rules[rule.id] ? familyKeyOf(rule) : rule.id;
}

async function widerExcludes(before: Config, after: Config, paths: readonly string[]): Promise<LoosenedSetting[]> {
  const wasExcluded = await globMatcher(before.exclude);
  const loosened: LoosenedSetting[] = [];
  for (const [index, glob] of after.exclude.entries()) {
    if (before.exclude.includes(glob)) continue;
    const matched = paths.filter(await globMatcher([glob]));
    const isNarrower = matched.length > 0 && matched.every(wasExcluded);
    if (!isNarrower) loosened.push({ route: ["exclude", index], why: `excludes ${glob}` });
  }
  return loosened;
}

function* otherSettings(before: Config, after: Config): Iterable<LoosenedSetting> {
  if (before.mode === "enforce" && after.mode === "advisory") {
    yield { route: ["mode"], why: "makes the check advisory, so that no error blocks a merge" };
  }
  if (before.waivers === "base" && after.waivers === "any") {
    yield { route: ["waivers"], why: "lets a pull request waive its own findings" };
  }
  if (rank(after.comments) > rank(before.comments) && after.comments === "error") {
    yield { route: ["comments"], why: "stops review comments on warnings" };
  }
  if (before.pause.require === "all" && after.pause.require !== "all") {
    yield { route: ["pause", "require"], why: "requires pause only of Cluster API's contract kinds" };
  }
  if (before.pause.deletion !== "any" && after.pause.deletion === "any") {
    yield { route: ["pause", "deletion"], why: "stops checking what pause does to deletion" };
  }
  if (before.pause.deletion && before.pause.deletion !== "any" && !after.pause.deletion) {
    yield { route: ["pause", "deletion"], why: "stops checking what pause does to deletion outside Cluster API" };
  }
  for (const list of ["switches", "helpers"] as const) {
    for (const [index, name] of after.pause[list].entries()) {
      if (before.pause[list].includes(name)) continue;
      yield { route: ["pause", list, index], why: `accepts a test of ${name} as a check for pause` };
    }
  }
  if (before.pause.switchesOnly && !after.pause.switchesOnly) {
    yield { route: ["pause", "switchesOnly"], why: "accepts any switch that is named like pause or suspend" };
  }
  if (before.certs.exclusive && !after.certs.exclusive) {
    yield { route: ["certs", "exclusive"], why: "allows cert-manager and wrangler in one install" };
  }
  for (const resource of before.prune.resources) {
    if (after.prune.resources.some((kept) => isDeepStrictEqual(kept, resource))) continue;
    yield { route: ["prune", "resources"], why: `stops checking ${resource.enabled} of ${resource.kind}` };
  }
  if (before.approval.enabled && !after.approval.enabled) {
    yield { route: ["approval", "enabled"], why: "turns the OWNERS approval workflow off" };
  }
}
