import type { Config, Family, Rule, Severity } from "../model/index.js";
import { familiesOf } from "./families.js";

/** A config, ready to answer what the engine asks of it. */
export interface Rulebook {
  readonly config: Config;
  /** Equal for rulebooks that judge alike. */
  readonly key: string;
  readonly prefix: string;
  /** The built-in ones and the house rules, on or off. */
  readonly families: readonly Family[];
  readonly rules: readonly Rule[];
  isExcluded(this: void, path: string): boolean;
  isOn(this: void, rule: Rule): boolean;
  severityOf(this: void, rule: Rule, reported: Severity): Severity;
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
  const isSelected = (rule: Rule) => {
    const isConfigured = levelOf(rule, config) !== "off";
    if (!only) return isConfigured;
    if (only.includes(rule.id)) return true;
    // ctrlvet's own rules say when the selected ones could not see everything.
    if (familyKeyOf(rule) === "ctrlvet/*" && isConfigured) return true;
    return only.includes(familyKeyOf(rule)) && (isConfigured || !rule.offByDefault);
  };
  return {
    config,
    key: JSON.stringify([config, hasBase, prefix, only]),
    prefix,
    families,
    rules: families.flatMap(({ rules }) => rules),
    with: (other) => rulebookOf(other, hasBase, prefix, only),
    isExcluded: (path) => matches(prefix + path),
    isOn: (rule) => isSelected(rule) && (hasBase || !rule.needsBase),
    severityOf(rule, reported) {
      const chosen = levelOf(rule, config);
      // A note has no proof behind it, so no setting may let it gate.
      return reported === "note" || chosen === undefined || chosen === "off" ? reported : chosen;
    },
  };
}

/** The level that a config gives a rule. Undefined leaves the severity to the rule. */
export function levelOf(rule: Rule, config: Config): Severity | "off" | undefined {
  // `FAMILY/*` turns on no rule that is off by default, or an upgrade would bring rules that nobody chose.
  return config.rules[rule.id] ?? (rule.offByDefault ? "off" : config.rules[familyKeyOf(rule)]);
}

/** `FAMILY/*`, which stands for the rule and the others of its family. */
export function familyKeyOf({ id }: Rule): string {
  return id.replace(/\/.*/, "/*");
}

export async function globMatcher(globs: readonly string[]): Promise<(path: string) => boolean> {
  if (globs.length === 0) return () => false;
  const { default: picomatch } = await import("picomatch");
  // `legacy`, `legacy/` and `/legacy` all mean that folder, as people expect from .gitignore.
  const bare = globs.map((glob) => glob.replace(/^\.?\//, "").replace(/\/$/, "")).filter(Boolean);
  const isMatch = picomatch([...bare, ...bare.map((glob) => `${glob}/**`)], { dot: true, nonegate: true });
  return (path) => isMatch(path);
}
