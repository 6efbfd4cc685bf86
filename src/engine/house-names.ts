// Names of house rules that only the merged config can tell right from wrong.
import type { Config, RuleRemark } from "../model/index.js";
import { didYouMean } from "./spelling.js";

/** Throws if one of the names, which are rule ids or `FAMILY/*`, is of a house rule that the config lacks. */
export function requireHouseRules(names: readonly string[], config: Config): void {
  const name = names.find((each) => isUndefined(each, config));
  if (name === undefined) return;
  const hint = didYouMean(name, idsIn(config)) || " If a policy defines it, give that with --policy.";
  throw new Error(`${name} is not a rule.${hint}`);
}

/** A severity for an undefined house rule is no error, since a run may lack the policy that defines the rule. */
export function undefinedHouseRules(config: Config): RuleRemark[] {
  const { policy, own } = config.sources ?? {};
  const entries = [policy, own].flatMap((file) => file?.layers ?? []).flatMap(({ entries }) => entries);
  return entries.flatMap(({ key, path, line }) => {
    const rule = key.replace(/^rules\./, "");
    return isUndefined(rule, config) ? [{ rule, path, line, why: "is given a severity, but is not defined" }] : [];
  });
}

function isUndefined(name: string, config: Config): boolean {
  return name.startsWith("house/") && name !== "house/*" && !idsIn(config).includes(name);
}

function idsIn({ house }: Config): string[] {
  return house.map(({ id }) => `house/${id}`);
}
