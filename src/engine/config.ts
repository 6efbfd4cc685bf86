import { DEFAULT_CONFIG, findConfigFile } from "../model/index.js";
import type { Config, RuleRemark, SourceFile, Tree } from "../model/index.js";

/** Its message names the file, the line and the cause, one problem to a line. */
export class ConfigError extends Error {}

/** Some mistakes in a house rule show only when it runs. */
export function refuseMistakes(mistakes: readonly RuleRemark[]): void {
  const problems = mistakes.map(({ path, line, rule, why }) => `${path}:${line}: ${rule}: ${why}.`);
  if (problems.length > 0) throw new ConfigError(problems.join("\n"));
}

export function findConfig(tree: Tree): SourceFile | undefined {
  return findConfigFile((path) => tree.files.get(path));
}

export async function loadConfig(file: SourceFile | undefined): Promise<Config> {
  if (!file) return DEFAULT_CONFIG;
  const { parseConfig } = await import("./config-parser.js");
  const parsed = parseConfig(file);
  if ("problems" in parsed) throw new ConfigError(parsed.problems.join("\n"));
  const { houseProblems } = await import("./house-config.js");
  const problems = await houseProblems(parsed.config.house);
  if (problems.length > 0) throw new ConfigError(problems.join("\n"));
  return parsed.config;
}

/**
 * The config that judges a change is the base branch's, so that a change can't relax its own review.
 * One that it edits must be valid too. If it repairs a broken one, the defaults judge it.
 */
export async function configForChange(files: {
  /** At the tip of the base branch. */
  readonly base: SourceFile | undefined;
  readonly head: SourceFile | undefined;
  /** Whether the head's differs from the merge-base's. */
  readonly changed: boolean;
}): Promise<Config> {
  if (!files.changed) return loadConfig(files.base);
  await loadConfig(files.head);
  return (await loadValidConfig(files.base)) ?? DEFAULT_CONFIG;
}

/** Like `loadConfig`, but undefined for a broken file. */
export async function loadValidConfig(file: SourceFile | undefined): Promise<Config | undefined> {
  try {
    return await loadConfig(file);
  } catch (error) {
    if (error instanceof ConfigError) return undefined;
    throw error;
  }
}

/** The line of a setting, or else of the nearest section around it that the file has. */
export async function lineOfSetting(file: SourceFile | undefined, route: readonly PropertyKey[]): Promise<number> {
  const { keyLine, parseYamlFile } = await import("../lang/yaml/index.js");
  const root = file && parseYamlFile(file).documents[0];
  return root ? keyLine(root, route) : 1;
}
