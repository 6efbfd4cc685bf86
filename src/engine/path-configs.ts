import { remember, type Config, type IgnoredLoosening } from "../model/index.js";
import { bareGlob, globMatcher } from "./globs.js";
import { mergeLayers, pathLayersOf, type Merged } from "./layers.js";

/** A config as its overrides with `paths` make it for each file. */
export interface PathConfigs {
  /** Paths that match the same overrides get the same object, and those that match none the config itself. */
  at(this: void, path: string): Config;
  /** The config itself, and what each override alone makes of it. */
  readonly variants: readonly Config[];
  /** The overrides' globs, which stand in for the files that they will match one day. */
  readonly samplePaths: readonly string[];
  /** What the policy's locks refuse, at the top level or at any of these paths. */
  ignoredAt(this: void, paths: Iterable<string>): IgnoredLoosening[];
}

export async function pathConfigsOf(config: Config): Promise<PathConfigs> {
  const { sources = {} } = config;
  const layers = pathLayersOf(sources);
  const matchers = await Promise.all(layers.map(({ paths = [] }) => globMatcher(paths)));
  const samplePaths = layers.flatMap(({ paths = [] }) => paths.map(bareGlob));

  const merges = new Map<string, Merged>();
  function mergedFor(indexes: readonly number[]): Merged {
    const matching = layers.filter((_, index) => indexes.includes(index));
    return remember(merges, indexes.join(), () => mergeLayers(sources, matching));
  }
  const matchesOf = (path: string) => matchers.flatMap((isMatch, index) => (isMatch(path) ? [index] : []));

  return {
    at(path) {
      const indexes = matchesOf(path);
      return indexes.length === 0 ? config : mergedFor(indexes).config;
    },
    variants: [config, ...layers.map((_, index) => mergedFor([index]).config)],
    samplePaths,
    ignoredAt(paths) {
      if (!sources.own || !sources.policy?.locked.length) return [];
      const matches = layers.length === 0 ? [] : [...paths, ...samplePaths].map(matchesOf);
      const ignored = [...new Set([[], ...matches].map(mergedFor))].flatMap((merged) => merged.ignored);
      const distinct = new Map(ignored.map((entry) => [`${entry.line} ${entry.why}`, entry]));
      return [...distinct.values()].sort((a, b) => a.line - b.line);
    },
  };
}
