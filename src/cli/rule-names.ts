import { families, rules } from "../../rules/index.js";
import { didYouMean } from "../engine/spelling.js";

/** A rule's id or `FAMILY/*`, from what the user typed. A family's bare name needs no quotes in a shell. */
export function ruleSelector(typed: string): string {
  if (rules.some(({ id }) => id === typed)) return typed;
  const family = typed.replace(/\/\*?$/, "");
  if (family === "house" || families.some(({ name }) => name === family)) return `${family}/*`;
  // Only the config can tell whether there is such a rule.
  if (typed.startsWith("house/")) return typed;

  const names = [...rules.map(({ id }) => id), ...families.map(({ name }) => name)];
  throw new Error(`${typed} is not a rule.${didYouMean(family, names) || " `ctrlvet explain` lists the rules."}`);
}
