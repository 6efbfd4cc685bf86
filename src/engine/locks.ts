import { isDeepStrictEqual } from "node:util";
import { rules } from "../../rules/index.js";
import { rank, type Config, type HouseRule, type IgnoredLoosening, type LayerEntry } from "../model/index.js";
import { houseRulesIn, LISTS_THAT_ADD_UP, settingsOf, splitKey, valueAt } from "./layer-keys.js";
import { familyKeyOf, isLowered, levelOf, type Level, type LevelledRule } from "./levels.js";

/** The value that a locked key may always be given. */
const STRICTEST: Readonly<Record<string, unknown>> = {
  mode: "enforce",
  waivers: "base",
  "pause.require": "all",
  "pause.switchesOnly": true,
};

interface Refusal {
  /** Completes the sentence "The policy locks KEY, so …". Absent if there is nothing to tell. */
  readonly why?: string;
  /** The part of the entry that loosens nothing. */
  readonly rest?: readonly LayerEntry[];
}

/**
 * Parts the entries of a repository's own config into those that count and those that would loosen a locked key.
 * @param floor The policy alone, at the same paths.
 */
export function applyLocks(entries: readonly LayerEntry[], locked: readonly string[], floor: Config) {
  const allowed: LayerEntry[] = [];
  const ignored: IgnoredLoosening[] = [];
  for (const entry of entries) {
    const lock = locksOn(entry).find((key) => locked.includes(key));
    const refusal = lock === undefined ? undefined : refusalOf(entry, lock, floor, entries);
    allowed.push(...(refusal ? (refusal.rest ?? []) : [entry]));
    if (refusal?.why === undefined) continue;
    const { path, line, key } = entry;
    ignored.push({ path, line, setting: key, why: `The policy locks ${lock}, so ${refusal.why}.` });
  }
  return { allowed, ignored };
}

/** To exclude a path is to turn every rule off there, and to replace a house rule may be to lower it. */
function locksOn({ key }: LayerEntry): string[] {
  return key === "exclude" || key === "house" ? [key, "rules"] : [splitKey(key)[0]];
}

function refusalOf(entry: LayerEntry, lock: string, floor: Config, all: readonly LayerEntry[]): Refusal | undefined {
  const { key, value } = entry;
  if (key === "house") return replacedHouseRule(value as HouseRule, lock, floor);
  if (lock === "rules") return key === "exclude" ? widerExclude(entry, floor) : lowerLevel(entry, floor, all);

  const fixed = valueAt(floor, key);
  if (LISTS_THAT_ADD_UP.includes(key)) {
    const isListed = (fixed as unknown[]).some((item) => isDeepStrictEqual(item, value));
    return isListed ? undefined : { why: `${key} can't gain ${JSON.stringify(value)}` };
  }
  if (isDeepStrictEqual(value, fixed) || value === STRICTEST[key]) return undefined;
  if (key === "pause.deletion" && isStricterDeletion(fixed, value)) return undefined;
  return { why: `${key} can't become ${JSON.stringify(value)}` };
}

/** Left unset, it means `block` for Cluster API's kinds and `any` for others. */
function isStricterDeletion(former: unknown, current: unknown): boolean {
  return former === "any" || (former === undefined && current === "block");
}

function replacedHouseRule(rule: HouseRule, lock: string, floor: Config): Refusal | undefined {
  const original = floor.house.find(({ id }) => id === rule.id);
  if (!original || isDeepStrictEqual(settingsOf(original), settingsOf(rule))) return undefined;
  if (lock === "house") return { why: `its rule house/${rule.id} can't be replaced` };
  return rank(rule.severity) < rank(original.severity) ? { why: `house/${rule.id} can't be lowered` } : undefined;
}

function widerExclude({ value }: LayerEntry, floor: Config): Refusal | undefined {
  const added = (value as string[]).filter((glob) => !floor.exclude.includes(glob));
  return added.length > 0 ? { why: `exclude can't gain ${added.join(", ")}` } : undefined;
}

function lowerLevel(entry: LayerEntry, floor: Config, all: readonly LayerEntry[]): Refusal | undefined {
  const name = splitKey(entry.key)[1] ?? "";
  const config = { rules: { [name]: entry.value as Level } };
  const asRule = (house: HouseRule): LevelledRule => ({ id: `house/${house.id}`, house });
  const isNamed = (rule: LevelledRule) => rule.id === name || familyKeyOf(rule) === name;
  const guarded = [...rules, ...floor.house.map(asRule)].filter(isNamed);
  const lowered = guarded.filter((rule) => isLowered(rule, levelOf(rule, floor), levelOf(rule, config)));
  if (lowered.length === 0) return undefined;

  // The repository's own house rules are its to lower.
  const rest = [...guarded, ...houseRulesIn(all).map(asRule).filter(isNamed)]
    .filter((rule) => !lowered.some(({ id }) => id === rule.id) && !rule.offByDefault)
    .map(({ id }) => ({ ...entry, key: `rules.${id}` }));
  // `{ prune/*: warning, prune/unscoped: error }` doesn't try to lower prune/unscoped.
  const later = new Set(all.slice(all.indexOf(entry) + 1).map(({ key }) => key));
  const ids = lowered.map(({ id }) => id).filter((id) => id === name || !later.has(`rules.${id}`));
  const why = ids.length > 0 ? `"${name}: ${config.rules[name]}" can't lower ${ids.join(", ")}` : undefined;
  return { why, rest };
}
