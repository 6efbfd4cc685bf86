import type { Config, Family, Rule, Severity } from "../model/index.js";
import { familiesOf } from "./families.js";
import { globMatcher } from "./globs.js";
import { familyKeyOf, levelOf } from "./levels.js";
import { pathConfigsOf } from "./path-configs.js";

/** A config, ready to answer what the engine asks of it. */
export interface Rulebook {
  readonly config: Config;
  /** Equal for rulebooks that judge alike. */
  readonly key: string;
  readonly prefix: string;
  readonly hasBase: boolean;
  /**
   * The built-in ones and the house rules, on or off. Those that can't gate run after `ctrlvet/unchecked`,
   * so that a limit which only they run into fails no build.
   */
  readonly families: readonly Family[];
  readonly rules: readonly Rule[];
  /** The config with the overrides that match a path. */
  configAt(this: void, path: string): Config;
  isExcluded(this: void, path: string): boolean;
  /** Whether it is on for any path. */
  isOn(this: void, rule: Rule): boolean;
  isOnAt(this: void, rule: Rule, path: string): boolean;
  severityOf(this: void, rule: Rule, reported: Severity, path: string): Severity;
  /** The rulebook for the same run under another config. */
  with(config: Config): Promise<Rulebook>;
}

/**
 * @param prefix Where the tree lies below the folder that the config's globs are relative to.
 * @param only Rule ids and `FAMILY/*`. These run even if the config turns them off, and no others do.
 */
export async function rulebookOf(
  config: Config,
  hasBase: boolean,
  prefix = "",
  only?: readonly string[],
): Promise<Rulebook> {
  const matches = await globMatcher(config.exclude);
  const families = await familiesOf(config);
  const { at, variants } = await pathConfigsOf(config);
  const configAt = (path: string) => at(prefix + path);
  const isOnUnder = (rule: Rule, variant: Config) => {
    if (rule.needsBase && !hasBase) return false;
    const isConfigured = levelOf(rule, variant) !== "off";
    if (!only) return isConfigured;
    if (only.includes(rule.id)) return true;
    // ctrlvet's own rules say when the selected ones could not see everything.
    if (familyKeyOf(rule) === "ctrlvet/*" && isConfigured) return true;
    return only.includes(familyKeyOf(rule)) && (isConfigured || !rule.offByDefault);
  };
  const mayGate = (rule: Rule) =>
    rule.gates === true || variants.some((variant) => (levelOf(rule, variant) ?? rule.house?.severity) === "error");
  return {
    config,
    key: JSON.stringify([config, hasBase, prefix, only]),
    prefix,
    hasBase,
    families: families.toSorted((a, b) => Number(b.rules.some(mayGate)) - Number(a.rules.some(mayGate))),
    rules: families.flatMap(({ rules }) => rules),
    with: (other) => rulebookOf(other, hasBase, prefix, only),
    configAt,
    isExcluded: (path) => matches(prefix + path),
    isOn: (rule) => variants.some((variant) => isOnUnder(rule, variant)),
    isOnAt: (rule, path) => isOnUnder(rule, configAt(path)),
    severityOf(rule, reported, path) {
      const chosen = levelOf(rule, configAt(path));
      // A note has no proof behind it, so no setting may let it gate.
      return reported === "note" || chosen === undefined || chosen === "off" ? reported : chosen;
    },
  };
}
