import type { HouseRule } from "../model/index.js";
import { printable, withoutWorkflowCommands } from "./printable.js";

export function listHouseRules(rules: readonly HouseRule[]): string {
  if (rules.length === 0) return "The config has no house rules. If a policy has some, give it with --policy.\n";
  const width = Math.max(...rules.map(({ id }) => id.length));
  const rows = rules.map(({ id, message }) => `house/${id.padEnd(width)}  ${printable(message)}\n`);
  return withoutWorkflowCommands(rows.join(""));
}

/** A house rule for the terminal. All of it is someone else's text, so none is read as Markdown. */
export function renderHouseRule({ id, each, when, require, message, severity, url, source }: HouseRule): string {
  const rows = Object.entries({ each, when, require, severity, url, from: `${source.path}:${source.line}` });
  const table = rows.flatMap(([name, value]) =>
    (value?.trim().split("\n") ?? []).map((line, index) => `  ${(index === 0 ? name : "").padEnd(10)}${line}`),
  );
  const waiver = `To waive a finding, put the comment \`ctrlvet:ignore house/${id} REASON\` above it.`;
  return withoutWorkflowCommands([`house/${id}`, "", message, "", ...table, "", waiver, ""].map(printable).join("\n"));
}
