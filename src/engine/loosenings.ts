import { isDeepStrictEqual } from "node:util";
import { rules } from "../../rules/index.js";
import { rank, remember, type Config, type Rule } from "../model/index.js";
import { globMatcher } from "./globs.js";
import { loosenedHouseRules } from "./house-loosenings.js";
import { familyKeyOf, isLowered, levelOf } from "./levels.js";
import { pathConfigsOf } from "./path-configs.js";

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
  const everywhere = [
    ...loweredRules(before, after),
    ...(await widerExcludes(before, after, paths)),
    ...otherSettings(before, after),
  ];
  const known = new Set(everywhere.map(({ why }) => why));
  return [...everywhere, ...(await loosenedAtPaths(before, after, paths, known))];
}

/** What only some paths lose, through overrides. Each is told once, with the first glob or file that shows it. */
async function loosenedAtPaths(before: Config, after: Config, paths: readonly string[], known: ReadonlySet<string>) {
  const former = await pathConfigsOf(before);
  const current = await pathConfigsOf(after);
  const compared = new Map([[before, new Set([after])]]);
  const loosened = new Map<string, LoosenedSetting>();
  for (const path of [...current.samplePaths, ...former.samplePaths, ...paths]) {
    const was = former.at(path);
    const is = current.at(path);
    const comparedWith = remember(compared, was, () => new Set<Config>());
    if (comparedWith.has(is)) continue;
    comparedWith.add(is);
    for (const { why } of [...loweredRules(was, is), ...otherSettings(was, is)]) {
      if (!known.has(why)) remember(loosened, why, () => ({ route: ["overrides"], why: `${why} at ${path}` }));
    }
  }
  return [...loosened.values()];
}

function loweredRules(before: Config, after: Config): LoosenedSetting[] {
  const whyByKey = new Map<string, string>();
  for (const rule of rules.filter((each) => isLowered(each, levelOf(each, before), levelOf(each, after)))) {
    const key = decidingKey(rule, before, after);
    const level = levelOf(rule, after);
    if (level === undefined) whyByKey.set(key, `no longer raises ${key}`);
    else whyByKey.set(key, level === "off" ? `turns ${key} off` : `lowers ${key} to ${level}`);
  }
  return [...whyByKey].map(([key, why]) => ({ route: ["rules", key], why }));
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
  yield* loosenedHouseRules(before, after);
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
