import type { Config, Rule, Severity } from "../model/index.js";

/** A config, ready to answer what the engine asks of it. */
export interface Policy {
  readonly config: Config;
  /** Equal for policies that judge alike. */
  readonly key: string;
  isExcluded(this: void, path: string): boolean;
  isOn(this: void, rule: Rule): boolean;
  severityOf(this: void, rule: Rule, reported: Severity): Severity;
}

/** @param prefix Where the tree lies below the folder that the config's globs are relative to. */
export async function policyOf(config: Config, hasBase: boolean, prefix = ""): Promise<Policy> {
  const matches = await matcher(config.exclude);
  // `FAMILY/*` turns on no rule that is off by default, or an upgrade would bring rules that nobody chose.
  const setting = ({ id, offByDefault }: Rule) =>
    config.rules[id] ?? (offByDefault ? "off" : config.rules[id.replace(/\/.*/, "/*")]);
  return {
    config,
    key: JSON.stringify([config, hasBase, prefix]),
    isExcluded: (path) => matches(prefix + path),
    isOn: (rule) => setting(rule) !== "off" && (hasBase || !rule.needsBase),
    severityOf(rule, reported) {
      const chosen = setting(rule);
      // A note has no proof behind it, so no setting may let it gate.
      return reported === "note" || chosen === undefined || chosen === "off" ? reported : chosen;
    },
  };
}

async function matcher(globs: readonly string[]): Promise<(path: string) => boolean> {
  if (globs.length === 0) return () => false;
  const { default: picomatch } = await import("picomatch");
  // `legacy`, `legacy/` and `/legacy` all mean that folder, as people expect from .gitignore.
  const bare = globs.map((glob) => glob.replace(/^\.?\//, "").replace(/\/$/, "")).filter(Boolean);
  const isMatch = picomatch([...bare, ...bare.map((glob) => `${glob}/**`)], { dot: true, nonegate: true });
  return (path) => isMatch(path);
}
