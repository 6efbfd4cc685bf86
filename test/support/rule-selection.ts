import { rules } from "../../src/engine/index.js";
import { RULE_GROUPS } from "./rule-groups.js";
import { changeOf, type Files } from "./trees.js";

/** This rule reports the limits that other rules ran into, so it has nothing to say when it runs alone. */
export const UNCHECKED = "ctrlvet/unchecked";

/** The rules that run on one rule's case or page: itself, its group, and those that the case names. */
export function selectRules(own: string, named: string[] = []) {
  const unlisted = [own, ...named].find((name) => !rules.some(({ id }) => id === name));
  if (unlisted) throw new Error(`${unlisted} is not a rule. Is it listed in rules/${unlisted.split("/")[0]}/index.ts?`);

  const group = RULE_GROUPS.find((ids) => ids.includes(own)) ?? [];
  const judged = [own, ...named, ...group, UNCHECKED];
  const running = own === UNCHECKED ? [...judged, ...RULE_GROUPS.flat()] : judged;

  return {
    isJudged: (finding) => judged.includes(finding.rule),

    /** The change, under its own config, with these rules on and the others off. */
    async changeOf(head: Files, base?: Files) {
      const change = await changeOf(head, base);
      const levels = { ...change.config.rules };
      for (const { id, offByDefault } of rules) {
        if (!running.includes(id)) levels[id] = "off";
        else if (offByDefault) levels[id] ??= "warning";
      }
      return { ...change, config: { ...change.config, rules: levels } };
    },
  };
}
