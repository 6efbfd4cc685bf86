import { rank, type Config, type HouseRule, type Severity } from "../model/index.js";

/** The edits that remove a house rule, lower it, or may make it ask less. */
export function* loosenedHouseRules(before: Config, after: Config) {
  for (const former of before.house) {
    const id = `house/${former.id}`;
    const index = after.house.findIndex((rule) => rule.id === former.id);
    const current = after.house[index];
    const formerLevel = levelOf(former, before);
    if (formerLevel === "off") continue;
    if (!current) {
      yield { route: ["house"], why: `removes ${id}` };
      continue;
    }

    const level = levelOf(current, after);
    if (level === "off" || rank(level) < rank(formerLevel)) {
      const key = before.rules[id] === after.rules[id] ? "house/*" : id;
      const route = current.severity === former.severity ? ["rules", key] : ["house", index, "severity"];
      yield { route, why: level === "off" ? `turns ${id} off` : `lowers ${id} to ${level}` };
    }
    // Nothing tells whether one expression asks less than another, but a rule without `when` applies to more.
    const rewritten = (["each", "when", "require"] as const).find(
      (key) => current[key] !== undefined && current[key].trim() !== former[key]?.trim(),
    );
    if (rewritten) {
      yield { route: ["house", index, rewritten], why: `rewrites \`${rewritten}\` of ${id}, which may weaken it` };
    }
  }
}

function levelOf({ id, severity }: HouseRule, { rules }: Config): Severity | "off" {
  const chosen = rules[`house/${id}`] ?? rules["house/*"] ?? severity;
  return severity === "note" && chosen !== "off" ? severity : chosen;
}
