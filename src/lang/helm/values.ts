import { PastLimit, UNKNOWN, type Budget } from "../../model/index.js";
import type { Chart, Charts, Dependency } from "./chart.js";
import { valueFromYaml } from "./from-yaml.js";
import { copyDict, deepCopy, Dict, Unknown, chargedFor, type Value, type ValuePath } from "./value.js";

/** Aliases and links can multiply subcharts, or lead in a circle. */
const MAX_SUBCHARTS = 500;

/** A chart as one release installs it: under its alias, with its share of the values. */
export interface ChartInstance {
  readonly chart: Chart;
  readonly name: string;
  readonly values: Dict;
  readonly subcharts: readonly ChartInstance[];
}

export interface ValueSetting {
  readonly path: ValuePath;
  readonly value: Value;
  /** A string that the chart names nowhere. */
  readonly isInvented?: true;
}

export interface Release {
  readonly root: ChartInstance;
  /** The enabled dependencies that are not in the tree. */
  readonly missing: readonly { readonly parent: Chart; readonly name: string }[];
  /** For each dependency in the tree, by its folder, the values that would turn it on or off. */
  readonly toggles: readonly { readonly folder: string; readonly setting: ValueSetting }[];
}

/** Merges the values of a chart and its subcharts as Helm does, and picks the subcharts that they enable. */
export function planRelease(top: Chart, settings: readonly ValueSetting[], charts: Charts, budget: Budget): Release {
  const missing: Release["missing"][number][] = [];
  const toggles: Release["toggles"][number][] = [];
  const topValues = new Dict();
  let count = 0;

  function instanceOf(chart: Chart, name: string, values: Dict, path: ValuePath): ChartInstance {
    if (++count > MAX_SUBCHARTS) throw new PastLimit(`has more than ${MAX_SUBCHARTS} subcharts`);
    values.path = path;
    fillIn(values, defaultsOf(chart, path, budget));
    const subcharts = chart.dependencies.flatMap((dependency) => subchartOf(chart, dependency, values, path) ?? []);
    return { chart, name, values, subcharts };
  }

  function subchartOf(
    parent: Chart,
    dependency: Dependency,
    outer: Dict,
    outerPath: ValuePath,
  ): ChartInstance | undefined {
    const { name, folder } = dependency;
    const chart = folder === undefined ? undefined : charts.load(folder);
    const path = [...outerPath, name];
    const given = outer.get(name);
    const values = given instanceof Dict ? copyDict(chargedFor(given, budget)) : new Dict();

    // A condition sees the subchart's own defaults too.
    const preview = new Dict().fill(outer).set(name, deepCopy(values));
    if (chart) fillIn(preview, Dict.of({ [name]: defaultsOf(chart, path, budget) }));
    const { enabled, decidedBy } = decide(dependency, preview, outerPath, topValues);
    // Without its library, a chart would not render.
    if (chart && !chart.isLibrary && decidedBy)
      toggles.push({ folder: chart.folder, setting: { path: decidedBy, value: !enabled } });
    if (!enabled) return undefined;

    outer.set(name, values);
    values.set("global", withGlobals(values.get("global"), chargedFor(outer.get("global") ?? null, budget)));
    if (!chart) {
      missing.push({ parent, name });
      allowUnknownEntries(values);
      return undefined;
    }
    const instance = instanceOf(chart, name, values, path);
    if (dependency.imports.length > 0) fillIn(outer, importedValues(parent, dependency, chart, outerPath));
    return instance;
  }

  /** Helm imports before it reads the user's values, so only the parent's path can override what is imported. */
  function importedValues(parent: Chart, { name, imports }: Dependency, chart: Chart, parentPath: ValuePath): Dict {
    const given = defaultsOf(parent, parentPath, budget).get(name) ?? null;
    const { values } = planRelease(chart, [{ path: [], value: given }], charts, budget).root;
    const imported = new Dict();
    for (const { child, parent: target } of imports) {
      const exported = chargedFor(valueAt(values, child.split(".")) ?? null, budget);
      if (exported instanceof Dict) fillIn(imported, nested(target.split(".").filter(Boolean), deepCopy(exported)));
    }
    assignPaths(imported, parentPath);
    return imported;
  }

  for (const { path, value } of settings) fillIn(topValues, nested(path, value));
  assignPaths(topValues, []);
  const root = instanceOf(top, top.name, topValues, []);
  dropNulls(topValues);
  return { root, missing, toggles };
}

/** Whether a dependency is enabled, and the value that says or could say so. */
function decide(
  { conditions, tags }: Dependency,
  values: Dict,
  path: ValuePath,
  topValues: Dict,
): { enabled: boolean; decidedBy?: ValuePath } {
  const conditionPaths = conditions.map((condition) => condition.split("."));
  const fromTop = (conditionPath: ValuePath) =>
    conditionPath[0] === "global" ? conditionPath : [...path, ...conditionPath];
  for (const conditionPath of conditionPaths) {
    const enabled = valueAt(values, conditionPath);
    if (typeof enabled === "boolean") return { enabled, decidedBy: fromTop(conditionPath) };
  }
  const states = tags.map((tag) => valueAt(topValues, ["tags", tag]));
  const enabled = states.includes(true) || !states.includes(false);
  const tag = tags[Math.max(0, states.indexOf(enabled))];
  return {
    enabled,
    decidedBy: conditionPaths[0] ? fromTop(conditionPaths[0]) : tag === undefined ? undefined : ["tags", tag],
  };
}

function defaultsOf(chart: Chart, path: ValuePath, budget: Budget): Dict {
  const parsed = chart.values && chargedFor(valueFromYaml(chart.values), budget);
  const values = parsed instanceof Dict ? parsed : new Dict();
  assignPaths(values, path);
  const globals = values.get("global");
  if (globals instanceof Dict) assignPaths(globals, ["global"]);
  return values;
}

/** Gives each entry the path by which a user would set it. */
function assignPaths(dict: Dict, path: ValuePath): void {
  dict.path = path;
  for (const [key, value] of dict) {
    const own = [...path, key];
    dict.sources.set(key, { at: dict.sources.get(key)?.at, path: own });
    if (value instanceof Dict) assignPaths(value, own);
  }
}

/** Adds the defaults that `values` doesn't override. */
function fillIn(values: Dict, defaults: Dict): void {
  for (const [key, fallback] of defaults) {
    const given = values.get(key);
    if (given === undefined) values.put(key, fallback, defaults.sources.get(key));
    // A parent's null deletes a subchart's default in some versions of Helm, and not in others.
    else if (given === null && fallback !== null) values.set(key, new Unknown(`${key}, which a parent sets to null,`));
    else if (given instanceof Dict && fallback instanceof Dict) fillIn(given, fallback);
  }
}

/** Their sources stay, to show that the chart declares them. */
function dropNulls(values: Dict): void {
  for (const [key, value] of values) {
    if (value === null) values.delete(key);
    else if (value instanceof Dict) dropNulls(value);
  }
}

/** A subchart's globals, among which its parent's win. */
function withGlobals(own: Value | undefined, inherited: Value): Dict {
  const globals = inherited instanceof Dict ? copyDict(inherited) : new Dict();
  globals.path = ["global"];
  if (own instanceof Dict) fillIn(globals, own);
  return globals;
}

/** The defaults of a subchart that we can't read may add any entry. */
function allowUnknownEntries(values: Dict): void {
  for (const value of values.values()) if (value instanceof Dict) allowUnknownEntries(value);
  values.set(UNKNOWN, new Unknown("a default of a subchart"));
}

function nested(path: ValuePath, value: Value): Dict {
  const whole = path.reduceRight((inner, key) => new Dict().set(key, inner), value);
  return whole instanceof Dict ? whole : new Dict();
}

function valueAt(values: Dict, path: ValuePath): Value | undefined {
  return path.reduce<Value | undefined>((value, key) => (value instanceof Dict ? value.get(key) : undefined), values);
}
