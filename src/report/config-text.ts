import type { ConfigDescription, SourcedValue } from "../model/index.js";
import { printable, withoutWorkflowCommands } from "./printable.js";
import { describeSources } from "./sources.js";

/** Longer values push their own source to the right, and no other line's. */
const SOURCE_COLUMN = 52;

/** One line for each value, with the file and line that set it. */
export function renderConfigText(description: ConfigDescription, repository: string): string {
  const { policy, locked, values, overrides, ignoredLoosenings } = description;
  const blocks = [
    [
      describeSources(description, (name) => name),
      ...(policy ? [`Repository: ${repository}. Locked: ${locked.join(", ") || "nothing"}.`] : []),
    ],
    values.map(row),
    ...overrides.map((override) => [
      `At ${override.paths.join(", ")}:`,
      ...(override.values.length > 0 ? override.values.map(row) : ["No value of this override is in force."]),
    ]),
    ignoredLoosenings.map(({ path, line, why }) => `${path}:${line}: ignored: ${why}`),
  ];
  const shown = blocks.filter((block) => block.length > 0).map((block) => block.map(printable).join("\n"));
  return withoutWorkflowCommands(`${shown.join("\n\n")}\n`);
}

function row({ setting, value, source }: SourcedValue): string {
  const text = typeof value === "string" ? value : JSON.stringify(value ?? null);
  return `${`${setting}: ${text}`.padEnd(SOURCE_COLUMN)} # ${source}`;
}
