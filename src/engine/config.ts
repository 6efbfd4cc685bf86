import { DEFAULT_CONFIG, findConfigFile } from "../model/index.js";
import type { Config, Policy, RuleRemark, SourceFile, Tree } from "../model/index.js";
import { findConflicts } from "./conflicts.js";
import { mergeLayers } from "./layers.js";

/** Its message names the file, the line and the cause, one problem to a line. */
export class ConfigError extends Error {}

/** A `ConfigError` in the policy. */
export class PolicyError extends ConfigError {}

/** Some mistakes in a house rule show only when it runs. */
export function refuseMistakes(mistakes: readonly RuleRemark[]): void {
  const problems = mistakes.map(({ path, line, rule, why }) => `${path}:${line}: ${rule}: ${why}.`);
  if (problems.length > 0) throw new ConfigError(problems.join("\n"));
}

/** The files that decide one repository's config. Either may be absent. */
export interface ConfigInputs {
  readonly config: SourceFile | undefined;
  readonly policy: SourceFile | undefined;
  /** Its name without the owner, for the policy's overrides. */
  readonly repository: string;
}

export function findConfig(tree: Tree): SourceFile | undefined {
  return findConfigFile((path) => tree.files.get(path));
}

/** A repository's merged config. Throws a `ConfigError` if either file is broken. */
export async function configFor({ config, policy, repository }: ConfigInputs): Promise<Config> {
  return loadConfig(config, await loadPolicy(policy, repository));
}

/** The config of whichever files are valid. A check that could not run still needs a mode and its labels' names. */
export async function configOfValidFiles({ config, policy, repository }: ConfigInputs): Promise<Config> {
  const valid = await loadPolicy(policy, repository).catch(unlessBroken);
  return (await loadValidConfig(config, valid)) ?? configUnder(valid);
}

async function loadPolicy(file: SourceFile | undefined, repository: string): Promise<Policy | undefined> {
  if (!file) return undefined;
  const parsed = await (await import("./config-layers.js")).readPolicy(file, repository);
  if ("problems" in parsed) throw new PolicyError(parsed.problems.join("\n"));
  return parsed;
}

export async function loadConfig(file: SourceFile | undefined, policy?: Policy): Promise<Config> {
  if (!file && !policy) return DEFAULT_CONFIG;
  const own = file && (await (await import("./config-layers.js")).readOwnConfig(file));
  if (own && "problems" in own) throw new ConfigError(own.problems.join("\n"));
  const conflicts = findConflicts({ policy, own });
  if (conflicts.length > 0) throw new ConfigError(conflicts.join("\n"));
  return mergeLayers({ policy, own }).config;
}

/** The config of a repository that has no valid one of its own. */
export function configUnder(policy: Policy | undefined): Config {
  return policy ? mergeLayers({ policy }).config : DEFAULT_CONFIG;
}

/** A config or a policy, as a change finds it and leaves it. */
interface FileVersions {
  /** At the tip of the base branch. For a policy, of its repository's default branch. */
  readonly base: SourceFile | undefined;
  readonly head?: SourceFile | undefined;
  /** Whether the head's differs from the merge-base's. */
  readonly changed: boolean;
}

/**
 * The config that judges a change is the base branch's, so that a change can't relax its own review.
 * A config or policy that it edits must be valid too. If it repairs a broken one, it is judged without that.
 */
export async function configForChange(
  config: FileVersions,
  policy: FileVersions = { base: undefined, changed: false },
  repository = "",
): Promise<Config> {
  const onceMerged = ({ base, head, changed }: FileVersions) => (changed ? head : base);
  const merged = await configFor({ config: onceMerged(config), policy: onceMerged(policy), repository });
  if (!config.changed && !policy.changed) return merged;
  return configOfValidFiles({ config: config.base, policy: policy.base, repository });
}

/** Like `loadConfig`, but undefined for a broken file. */
export function loadValidConfig(file: SourceFile | undefined, policy?: Policy): Promise<Config | undefined> {
  return loadConfig(file, policy).catch(unlessBroken);
}

function unlessBroken(error: unknown): undefined {
  if (!(error instanceof ConfigError)) throw error;
}

/** The line of a setting, or else of the nearest section around it that the file has. */
export async function lineOfSetting(file: SourceFile | undefined, route: readonly PropertyKey[]): Promise<number> {
  const { keyLine, parseYamlFile } = await import("../lang/yaml/index.js");
  const root = file && parseYamlFile(file).documents[0];
  return root ? keyLine(root, route) : 1;
}
