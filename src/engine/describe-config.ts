import {
  DEFAULT_CONFIG,
  type Config,
  type ConfigDescription,
  type HouseRule,
  type LayerEntry,
  type SourcedValue,
} from "../model/index.js";
import { settingsOf } from "./layer-keys.js";
import { mergeLayers, pathLayersOf } from "./layers.js";
import { pathConfigsOf } from "./path-configs.js";

/** @param paths The repository's files, since a lock may refuse a value at some paths only. */
export async function describeConfig(config: Config, paths: Iterable<string>): Promise<ConfigDescription> {
  const { sources = {} } = config;
  const { inForce } = mergeLayers(sources);
  return {
    config: sources.own?.path ?? null,
    policy: sources.policy?.path ?? null,
    locked: sources.policy?.locked ?? [],
    values: Object.entries(DEFAULT_CONFIG).flatMap(([section, defaults]) => valuesIn(section, defaults, inForce)),
    overrides: pathLayersOf(sources).map((layer) => {
      const isOfLayer = ({ path, line }: LayerEntry) =>
        layer.entries.some((own) => own.path === path && own.line === line);
      return { paths: layer.paths ?? [], values: mergeLayers(sources, [layer]).inForce.filter(isOfLayer).map(sourced) };
    }),
    ignoredLoosenings: (await pathConfigsOf(config)).ignoredAt(paths),
  };
}

/** What the layers set under one top-level key, and the defaults that they leave. */
function valuesIn(section: string, defaults: unknown, inForce: readonly LayerEntry[]): SourcedValue[] {
  const set = inForce.filter(({ key }) => key === section || key.startsWith(`${section}.`)).map(sourced);
  if (set.some(({ setting }) => setting === section)) return set;

  const isMapping = typeof defaults === "object" && !Array.isArray(defaults);
  const inner = isMapping ? Object.entries(defaults as Record<string, unknown>) : [];
  const unset = inner
    .map(([name, value]) => ({ setting: `${section}.${name}`, value, source: "default" }))
    .filter(({ setting }) => !set.some((other) => other.setting === setting));
  if (set.length + unset.length === 0) return [{ setting: section, value: defaults, source: "default" }];
  return [...set, ...unset].sort((a, b) => a.setting.localeCompare(b.setting, "en"));
}

function sourced({ key, value, path, line }: LayerEntry): SourcedValue {
  return { setting: key, value: key === "house" ? settingsOf(value as HouseRule) : value, source: `${path}:${line}` };
}
