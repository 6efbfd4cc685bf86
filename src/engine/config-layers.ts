import picomatch from "picomatch";
import type { HouseRule, Layer, LayeredFile, LayerEntry, Policy, SourceFile } from "../model/index.js";
import { isMapping, parseConfig, type ParsedFile, type Problems } from "./config-parser.js";
import { configSchema, policySchema } from "./config-schema.js";
import { houseProblems, withSources } from "./house-config.js";
import { houseRulesIn, LISTS_THAT_ADD_UP } from "./layer-keys.js";

type Route = readonly (string | number)[];

/** These say where a layer applies, or belong to the whole file. */
const STRUCTURE_KEYS = ["overrides", "locked", "repos", "paths"];

export async function readOwnConfig(file: SourceFile): Promise<LayeredFile | Problems> {
  const parsed = parseConfig(file, configSchema, "config");
  if ("problems" in parsed) return parsed;
  const overrides = parsed.values.overrides.map(({ paths }, index) => layerAt(parsed, ["overrides", index], paths));
  const layers = [layerAt(parsed, []), ...overrides];
  return (await problemsIn(layers)) ?? { path: file.path, layers };
}

/** @param repository A name without its owner. The overrides for others are checked, and then left out. */
export async function readPolicy(file: SourceFile, repository: string): Promise<Policy | Problems> {
  const parsed = parseConfig(file, policySchema, "policy");
  if ("problems" in parsed) return parsed;
  const all = [layerAt(parsed, [])];
  const layers = [...all];
  for (const [index, { repos, paths }] of parsed.values.overrides.entries()) {
    const layer = layerAt(parsed, ["overrides", index], paths);
    all.push(layer);
    // GitHub's names ignore case.
    if (!repos || picomatch.isMatch(repository, repos, { dot: true, nocase: true })) layers.push(layer);
  }
  return (await problemsIn(all)) ?? { path: file.path, locked: parsed.values.locked, layers };
}

/** What the schema can't tell: the mistakes in house rules. */
async function problemsIn(layers: readonly Layer[]): Promise<Problems | undefined> {
  const problems: string[] = [];
  for (const { entries } of layers) problems.push(...(await houseProblems(houseRulesIn(entries))));
  return problems.length > 0 ? { problems } : undefined;
}

function layerAt(file: ParsedFile<unknown>, route: Route, paths?: readonly string[]): Layer {
  const entries = writtenKeys(file, route)
    .filter((key) => !STRUCTURE_KEYS.includes(key))
    .flatMap((section) => {
      if (!isMapping(at(file.values, [...route, section]))) return entriesAt(file, route, [section]);
      // `FAMILY/*` replaces the rules that come before it, and those of its own layer must win.
      const names = writtenKeys(file, [...route, section]).sort((a, b) => +b.endsWith("/*") - +a.endsWith("/*"));
      return names.flatMap((name) => entriesAt(file, route, [section, name]));
    });
  return { ...(paths && { paths }), entries };
}

function entriesAt({ path, values, lineOf }: ParsedFile<unknown>, layer: Route, keys: readonly string[]): LayerEntry[] {
  const key = keys.join(".");
  const route = [...layer, ...keys];
  const value = at(values, route);
  if (!LISTS_THAT_ADD_UP.includes(key)) return [{ key, value, path, line: lineOf(route) }];

  const lineIn = (inner: readonly PropertyKey[]) => lineOf([...route, ...inner]);
  const items = key === "house" ? withSources(value as HouseRule[], path, lineIn) : (value as unknown[]);
  return items.map((item, index) => ({ key, value: item, path, line: lineIn([index]) }));
}

/** The schema fills in defaults, but a default must not replace what an earlier layer set. */
function writtenKeys({ written }: ParsedFile<unknown>, route: Route): string[] {
  return Object.keys(at(written, route) as object);
}

function at(root: unknown, route: Route): unknown {
  return route.reduce((value, step) => (value as Record<PropertyKey, unknown>)[step], root);
}
