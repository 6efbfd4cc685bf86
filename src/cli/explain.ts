import { rules } from "../../rules/index.js";
import { didYouMean } from "../engine/spelling.js";
import { CONFIG_PATHS, type Rule } from "../model/index.js";
import { rulePage } from "../report/rule-page.js";

/** Prints one rule's page, or lists a family's rules or all of them. */
export function explain(name?: string): void {
  const rule = rules.find(({ id }) => id === name);
  process.stdout.write(rule ? rulePage(rule) + howToTurnOn(rule) : listRules(name));
}

function howToTurnOn({ id, offByDefault }: Rule): string {
  if (!offByDefault) return "";
  return `\nThis rule is off by default. Turn it on in ${CONFIG_PATHS[0]} with \`rules: { ${id}: warning }\`.\n`;
}

function listRules(family?: string): string {
  const prefix = family === undefined ? "" : `${family.replace(/\/\*?$/, "")}/`;
  const listed = rules.filter(({ id }) => id.startsWith(prefix));
  if (listed.length === 0) {
    const ids = rules.map(({ id }) => id);
    throw new Error(`${family} is not a rule.${didYouMean(family ?? "", ids)}`);
  }
  const width = Math.max(...listed.map(({ id }) => id.length));
  const rows = listed.map(
    ({ id, summary, offByDefault }) => `${id.padEnd(width)}  ${summary}${offByDefault ? " (off by default)" : ""}\n`,
  );
  return `${rows.join("")}\nRun \`ctrlvet explain RULE\` for why it matters, examples, and when to waive it.\n`;
}
