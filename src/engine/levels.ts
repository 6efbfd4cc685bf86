import { rank, type Config, type Rule, type Severity } from "../model/index.js";

export type Level = Severity | "off";
export type LevelledRule = Pick<Rule, "id" | "gates" | "offByDefault" | "house">;

/** The level that a config gives a rule. Undefined leaves the severity to the rule. */
export function levelOf(rule: LevelledRule, config: Pick<Config, "rules">): Level | undefined {
  // `FAMILY/*` turns on no rule that is off by default, or an upgrade would bring rules that nobody chose.
  return config.rules[rule.id] ?? (rule.offByDefault ? "off" : config.rules[familyKeyOf(rule)]);
}

/** `FAMILY/*`, which stands for the rule and the others of its family. */
export function familyKeyOf({ id }: LevelledRule): string {
  return id.replace(/\/.*/, "/*");
}

/** Whether some finding of the rule is less severe under the second level than under the first. */
export function isLowered(rule: LevelledRule, former: Level | undefined, current: Level | undefined): boolean {
  const highest = (level: Level = rule.house?.severity ?? (rule.gates ? "error" : "warning")) =>
    level === "off" ? -1 : rank(level);
  // A rule that gates has warnings too, which `error` raised.
  return highest(current) < highest(former) || (former === "error" && current === undefined && !rule.house);
}
