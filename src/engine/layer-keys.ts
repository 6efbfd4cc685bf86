import type { Config, HouseRule, LayerEntry } from "../model/index.js";

/** A later layer adds to these lists, and replaces any other. */
export const LISTS_THAT_ADD_UP: readonly string[] = ["house", "pause.switches", "pause.helpers", "prune.resources"];

/** `pause.require` as its top-level key and the name within. */
export function splitKey(key: string): [section: string, name?: string] {
  const dot = key.indexOf(".");
  return dot === -1 ? [key] : [key.slice(0, dot), key.slice(dot + 1)];
}

export function valueAt(config: Config, key: string): unknown {
  const [section, name] = splitKey(key);
  const value: unknown = config[section as keyof Config];
  return name === undefined ? value : (value as Record<string, unknown>)[name];
}

export function houseRulesIn(entries: readonly LayerEntry[]): HouseRule[] {
  return entries.flatMap(({ key, value }) => (key === "house" ? [value as HouseRule] : []));
}

/** A house rule without the lines that state it. */
export function settingsOf(rule: HouseRule): object {
  return { ...rule, source: undefined };
}
