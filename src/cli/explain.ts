import { rules } from "../../rules/index.js";
import { requireHouseRules } from "../engine/index.js";
import { CONFIG_PATHS, type Rule } from "../model/index.js";
import { listHouseRules, renderHouseRule } from "../report/house-rule.js";
import { rulePage } from "../report/rule-page.js";
import { renderForTerminal } from "../report/terminal-page.js";
import { givenFiles, readLocalChange } from "./local-change.js";
import { print, wantsColour } from "./output.js";
import { ruleSelector } from "./rule-names.js";

const DEFAULT_WIDTH = 80;
const MAX_WIDTH = 100;

/** Prints one rule's page, or lists a family's rules or all of them. */
export async function explain(name: string | undefined, files: Parameters<typeof givenFiles>[0]): Promise<void> {
  const selector = name === undefined ? "" : ruleSelector(name);
  if (selector.startsWith("house/")) {
    const { config } = (await readLocalChange(".", givenFiles(files))).change;
    requireHouseRules([selector], config);
    const rule = config.house.find(({ id }) => `house/${id}` === selector);
    return print(rule ? renderHouseRule(rule) : listHouseRules(config.house));
  }
  const width = Math.min(process.stdout.columns || DEFAULT_WIDTH, MAX_WIDTH);
  await print(explanation(name, { width, colour: wantsColour() }));
}

export function explanation(name: string | undefined, layout: { width: number; colour: boolean }): string {
  const selector = name === undefined ? "" : ruleSelector(name);
  const rule = rules.find(({ id }) => id === selector);
  if (rule) return renderForTerminal(rulePage(rule) + howToTurnOn(rule), layout);
  return listRules(rules.filter(({ id }) => id.startsWith(selector.replace(/\*$/, ""))));
}

function howToTurnOn({ id, offByDefault }: Rule): string {
  if (!offByDefault) return "";
  return `\nThis rule is off by default. Turn it on in ${CONFIG_PATHS[0]}:\n\n    rules: { ${id}: warning }\n`;
}

function listRules(listed: readonly Rule[]): string {
  const width = Math.max(...listed.map(({ id }) => id.length));
  const rows = listed.map(
    ({ id, summary, offByDefault }) => `${id.padEnd(width)}  ${summary}${offByDefault ? " (off by default)" : ""}\n`,
  );
  return `${rows.join("")}\nRun \`ctrlvet explain RULE\` for why it matters, examples, and when to waive it.\n\`ctrlvet explain house\` lists the rules of your own config.\n`;
}
