// Which of a chart's values are worth changing, and to what.
import type { Scan } from "../../model/index.js";
import { chartsOf, pathIn } from "./chart.js";
import type { Input } from "./inputs.js";
import { printedValues } from "./printed-values.js";
import type { Render, Setting } from "./render.js";
import type { TextSources } from "./text-sources.js";
import { Dict, isList, print, textOf, Unknown, type ValuePath } from "./value.js";

const ANOTHER_STRING = "<other>";

/** A setting worth trying, and the index of the first search that it decides on. */
interface Switch {
  readonly setting: Setting;
  readonly rank: number;
}

/** @param searches The text that matters, the most important first. */
export function switchesOf(scan: Scan, render: Render, searches: readonly TextSources[]): Switch[] {
  const found = new Map<string, Switch>();
  for (const [rank, search] of searches.entries()) {
    for (const setting of settingsFor(scan, render, search.index(render))) {
      const id = describeSetting(setting);
      if (!found.has(id)) found.set(id, { setting, rank });
    }
  }
  // A value that is merely empty is less likely to be a switch than a boolean or a compared string.
  const fills = ({ setting }: Switch) => Number(fillsIn(setting));
  return [...found.values()].sort((a, b) => a.rank - b.rank || fills(a) - fills(b));
}

function settingsFor(scan: Scan, { inputs, toggles }: Render, search: TextSources): Setting[] {
  const subcharts = toggles.filter(({ folder }) => chartMentions(scan, folder, search.pattern));
  const guards = [...inputs.guards].filter(([block]) => block.branches.some((branch) => search.mayWrite(branch)));
  const ternaries = inputs.ternaries.filter(({ options }) => search.isIn(options));
  const printed = [...printedValues(inputs, search.pattern)];
  const settingsOf = (groups: readonly (readonly Input[])[]) =>
    [...new Set(groups.flatMap(withoutParents))].flatMap(alternativesTo);
  return [
    ...subcharts.map(({ setting }) => setting),
    ...settingsOf(guards.map(([, tested]) => [...tested])),
    ...settingsOf([...ternaries, ...printed.filter(({ isBlank }) => isBlank)].map(({ inputs }) => inputs)),
    // Filling in a part of a name only makes the name unknown, which proves nothing.
    ...settingsOf(printed.map(({ inputs }) => inputs)).filter((setting) => !fillsIn(setting)),
  ];
}

/** `.Values.tls.enabled` reads an empty `tls` on its way, which is no switch of its own. */
function withoutParents(inputs: readonly Input[]): Input[] {
  const parents = new Set(inputs.map((input) => input.kind === "value" && input.path.slice(0, -1).join(".")));
  return inputs.filter((input) => input.kind !== "value" || !parents.has(input.path.join(".")));
}

export function alternativesTo(input: Input): Setting[] {
  if (input.kind === "assumption") {
    return input.holds === undefined ? [] : [{ question: input.name, holds: !input.holds }];
  }
  const { path, value, comparedWith } = input;
  if (typeof value === "boolean") return [{ path, value: !value }];
  if (value instanceof Dict || isList(value)) return [anyValueAt(path)];
  const others = [...comparedWith].filter((text) => text !== (textOf(value) ?? ""));
  if (others.length > 0) return others.map((text) => ({ path, value: text }));
  if (value === null || value === "") return [anyValueAt(path)];
  return comparedWith.size > 0 ? [{ path, value: ANOTHER_STRING, isInvented: true }] : [];
}

/** What would get a chart past a `fail` that this input led to. */
export function settingsToAvoidFailure(input: Input): Setting[] {
  if (input.kind === "assumption") return alternativesTo(input);
  return input.value === null || input.value === "" ? [anyValueAt(input.path)] : [];
}

function anyValueAt(path: ValuePath): Setting {
  return { path, value: new Unknown(path.join("."), true) };
}

function fillsIn(setting: Setting): boolean {
  return "path" in setting && setting.value instanceof Unknown;
}

function chartMentions(scan: Scan, folder: string, pattern: RegExp): boolean {
  const charts = chartsOf(scan);
  return [...charts.withDependencies(folder)].some((member) =>
    charts.load(member)?.files.some((path) => scan.tree.files.get(pathIn(member, path))?.mentions(pattern)),
  );
}

export function settingName(setting: Setting): string {
  return "path" in setting ? setting.path.join(".") : setting.question;
}

/** A value as it would follow `--set`, or an answer as a clause. */
export function describeSetting(setting: Setting): string {
  if ("question" in setting) return setting.holds ? setting.question : `it is false that ${setting.question}`;
  return `${settingName(setting)}=${setting.value instanceof Unknown ? "<any>" : print(setting.value)}`;
}
