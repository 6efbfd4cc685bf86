import { DEFAULT_CONFIG } from "../model/index.js";
import type {
  Config,
  ConfigSources,
  HouseRule,
  IgnoredLoosening,
  Layer,
  LayeredFile,
  LayerEntry,
} from "../model/index.js";
import { LISTS_THAT_ADD_UP, splitKey } from "./layer-keys.js";
import { applyLocks } from "./locks.js";

export interface Merged {
  readonly config: Config;
  /** The entries that no later one replaced. */
  readonly inForce: readonly LayerEntry[];
  readonly ignored: readonly IgnoredLoosening[];
}

/** The overrides that have `paths`, in the order in which they apply. */
export function pathLayersOf({ policy, own }: ConfigSources = {}): Layer[] {
  return [policy, own].flatMap((file) => file?.layers.filter(({ paths }) => paths) ?? []);
}

/**
 * Lays the policy over the defaults, and the repository's own config over that, as far as the locks let it.
 * @param matching Those of `pathLayersOf(sources)` that apply.
 */
export function mergeLayers(sources: ConfigSources, matching: readonly Layer[] = []): Merged {
  const entriesOf = (file?: LayeredFile) =>
    file?.layers.flatMap((layer) => (!layer.paths || matching.includes(layer) ? layer.entries : [])) ?? [];
  const fromPolicy = entriesOf(sources.policy);
  const floor = toConfig(withoutReplaced(fromPolicy));
  const { allowed, ignored } = applyLocks(entriesOf(sources.own), sources.policy?.locked ?? [], floor);
  const inForce = withoutReplaced([...fromPolicy, ...allowed]);
  return { config: { ...toConfig(inForce), sources }, inForce, ignored };
}

function withoutReplaced(entries: readonly LayerEntry[]): LayerEntry[] {
  const inForce = new Map<string, LayerEntry>();
  for (const entry of entries) {
    const prefix = prefixReplacedBy(entry.key);
    if (prefix) for (const key of inForce.keys()) if (key.startsWith(prefix)) inForce.delete(key);
    // A label's name ends an earlier `labels: false`.
    if (entry.key.startsWith("labels.")) inForce.delete("labels");
    inForce.set(identityOf(entry), entry);
  }
  return [...inForce.values()];
}

function prefixReplacedBy(key: string): string | undefined {
  if (key === "labels") return "labels.";
  return key.endsWith("/*") ? key.slice(0, -1) : undefined;
}

function identityOf({ key, value }: LayerEntry): string {
  if (!LISTS_THAT_ADD_UP.includes(key)) return key;
  return `${key} ${key === "house" ? (value as HouseRule).id : JSON.stringify(value)}`;
}

/** The schema has vouched for each entry's value. */
function toConfig(entries: readonly LayerEntry[]): Config {
  const config = structuredClone(DEFAULT_CONFIG) as Config & Record<string, unknown>;
  for (const { key, value } of entries) {
    const [section, name] = splitKey(key);
    const holder = name === undefined ? config : (config[section] as Record<string, unknown>);
    if (LISTS_THAT_ADD_UP.includes(key)) (holder[name ?? section] as unknown[]).push(value);
    else holder[name ?? section] = value;
  }
  return config;
}
