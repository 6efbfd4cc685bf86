import { configFor, findConfig, type Change } from "../../engine/index.js";
import {
  listActiveRepositories,
  readPolicyFile,
  readTipUnlessEmpty,
  sourceFileOf,
  Store,
  treesOf,
  type ListedRepository,
  type Snapshot,
} from "../../github/index.js";
import type { Revision, SourceFile } from "../../model/index.js";
import { openGitHub } from "../github-client.js";
import type { Target } from "./task.js";

const NO_FILES: Snapshot = { commit: "", files: [], links: [], otherPaths: [], vendoredOwners: [], submodules: [] };

/** An owner's repositories, and its policy unless one is given. */
export async function readOwner(
  owner: string,
  givenPolicy: SourceFile | undefined,
): Promise<{ targets: Target[]; policy: SourceFile | undefined }> {
  if (!/^[\w-]+$/.test(owner)) throw new Error(`--org takes the name of an organisation or a user, not "${owner}".`);
  const github = openGitHub();
  const listed = await github.read(`the repositories of ${owner}`, () => listActiveRepositories(github.api, owner));
  const [first] = listed;
  if (!first) throw new Error(`${owner} has no repository to audit. Can GITHUB_TOKEN read its private ones?`);

  // GitHub's spelling of the name, as the App has it.
  const login = first.name.owner;
  const policy = givenPolicy ?? (await github.read(`the policy of ${login}`, () => readPolicyFile(github.api, login)));
  return { targets: listed.map((remote) => ({ name: `${login}/${remote.name.repo}`, remote })), policy };
}

export async function readDefaultBranch(
  { name, url, defaultBranch }: ListedRepository,
  policy: SourceFile | undefined,
): Promise<{ change: Change; revision: Revision }> {
  const github = openGitHub();
  const repository = { api: github.api, name };
  const store = new Store();
  const { commit, head } = await github.read(`${name.owner}/${name.repo}`, async () => {
    const commit = await readTipUnlessEmpty(repository, defaultBranch);
    const snapshot = commit === null ? NO_FILES : await store.snapshot(repository, commit);
    // Against nothing, every file is wanted, as it is in a folder.
    const blobs = await store.blobs(repository, NO_FILES, snapshot);
    const sides = { base: NO_FILES, head: snapshot };
    return { commit, head: treesOf(sides, (entry) => sourceFileOf(entry, blobs.get(entry.sha))).head };
  });
  const config = await configFor({ config: findConfig(head), policy, repository: name.repo });
  return { change: { head, config }, revision: { commit, url } };
}
