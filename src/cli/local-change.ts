import { statSync } from "node:fs";
import { posix } from "node:path";
import { configFor, configForChange, findConfig, type Change, type ConfigInputs } from "../engine/index.js";
import { findConfigFile, POLICY_PATH, POLICY_REPOSITORY, SourceFile, type Tree } from "../model/index.js";
import {
  findBaseCommits,
  findRepository,
  readBase,
  readCommittedFile,
  readFolder,
  readWorkTreeFile,
  repositoryNameOf,
  SourceError,
  sourceFileAt,
  type BaseCommits,
  type Repository,
} from "../source/index.js";
import { warn } from "./output.js";

interface LocalChange {
  readonly change: Change;
  /** The way from the top of the repository to the folder. */
  readonly prefix: string;
  readonly repository: Repository | undefined;
}

/** The files that `--config` and `--policy` name. */
export interface GivenFiles {
  readonly configFile?: SourceFile;
  readonly policyFile?: SourceFile;
}

interface LocalOptions extends GivenFiles {
  /** The git ref to compare with. */
  readonly ref?: string;
  /** Whether to read files that git does not track. */
  readonly untracked?: boolean;
  /** Takes what would be said on standard error. */
  readonly onWarning?: (text: string) => void;
}

type ChosenConfig = Pick<Change, "config" | "prefix" | "configFiles">;
type PolicyInputs = Omit<ConfigInputs, "config">;

export function givenFiles({ config, policy }: { readonly config?: string; readonly policy?: string }): GivenFiles {
  const open = (path?: string) => (path === undefined ? undefined : sourceFileAt(path, path));
  return { configFile: open(config), policyFile: open(policy) };
}

/** Reads a folder, its base if a ref is given, and the config that judges them. */
export async function readLocalChange(
  folder: string,
  { ref, configFile, policyFile, untracked, onWarning }: LocalOptions,
): Promise<LocalChange> {
  const repository = openRepository(folder, ref !== undefined, onWarning);
  // Only a policy asks for the name, which takes a run of git.
  const under = { policy: policyFile, repository: policyFile ? repositoryNameOf(folder, repository) : "" };
  const given = configFile && {
    config: await configFor({ ...under, config: configFile }),
    configFiles: { head: configFile, base: configFile },
  };
  const head = readFolder(folder, repository, { untracked });
  const prefix = repository?.prefix ?? "";
  const commits = repository && ref !== undefined ? findBaseCommits(repository, ref) : undefined;
  if (!repository || !commits) {
    return { change: { head, ...(given ?? (await workTreeConfig(head, under, repository))) }, prefix, repository };
  }

  const { tree: base, renames } = readBase(repository, commits.mergeBase, head);
  await validatePolicyEdit(repository, head, base);
  const otherBases = commits.others.map((commit) => readBase(repository, commit, head));
  return {
    change: { head, base, renames, otherBases, ...(given ?? (await baseConfig(repository, commits, under))) },
    prefix,
    repository,
  };
}

export function openRepository(folder: string, isRequired = false, onWarning = warn): Repository | undefined {
  const stats = statSync(folder, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) throw new SourceError(`${folder} ${stats ? "is not a folder" : "does not exist"}.`);

  const found = findRepository(folder);
  if (!("whyNot" in found)) return found;
  const { whyNot, isUnreadable } = found;
  if (isRequired) {
    const problem = isUnreadable ? `git can't read the one at ${folder}` : `${folder} is not part of one`;
    throw new SourceError(`--base needs a git repository, and ${problem}: ${whyNot}`);
  }
  if (isUnreadable)
    onWarning(`git can't read the repository at ${folder}, so files that it ignores are checked too: ${whyNot}`);
  return undefined;
}

/** As in the App, a change to an owner's `.github` repository must leave the policy valid. */
async function validatePolicyEdit(repository: Repository, head: Tree, base: Tree): Promise<void> {
  const policy = head.files.get(POLICY_PATH);
  if (!policy || policy === base.files.get(POLICY_PATH) || repository.prefix !== "") return;
  const name = repositoryNameOf(repository.folder, repository);
  if (name === POLICY_REPOSITORY) await configFor({ config: findConfig(head), policy, repository: name });
}

/** The folder's own config, or else that of the repository around it. */
async function workTreeConfig(head: Tree, under: PolicyInputs, repository?: Repository): Promise<ChosenConfig> {
  const own = findConfig(head);
  if (own || !repository?.prefix) return { config: await configFor({ ...under, config: own }) };
  const outer = findConfigFile((path) => readWorkTreeFile(repository, path));
  return { config: await configFor({ ...under, config: outer }), prefix: repository.prefix };
}

async function baseConfig(
  repository: Repository,
  { tip, mergeBase }: BaseCommits,
  under: PolicyInputs,
): Promise<ChosenConfig> {
  const { prefix } = repository;
  const configAt = (commit: string, folder: string) =>
    findConfigFile((path) => readCommittedFile(repository, commit, folder + path));

  const configFolder = prefix !== "" && configAt(tip, prefix) ? prefix : "";
  const head = findConfigFile((path) => readWorkTreeFile(repository, configFolder + path));
  const base = configAt(mergeBase, configFolder);
  const atTip = tip === mergeBase ? base : configAt(tip, configFolder);
  const config = await configForChange(
    { base: atTip, head, changed: head?.text !== base?.text },
    { base: under.policy, changed: false },
    under.repository,
  );

  // A report's paths are relative to the checked folder.
  const fromFolder = (file?: SourceFile) =>
    file && new SourceFile(posix.relative(`/${prefix}`, `/${file.path}`), file.load);
  const configFiles = { head: fromFolder(head), base: fromFolder(base) };
  return { config, configFiles, prefix: prefix.slice(configFolder.length) };
}
