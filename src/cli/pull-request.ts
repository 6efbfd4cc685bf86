import { configForChange, review } from "../engine/index.js";
import { readChange, readPolicyFile, readPull, readTip, sourceFileOf, Store, treesOf } from "../github/index.js";
import type { Repository } from "../github/index.js";
import type { Report, Tree } from "../model/index.js";
import { openGitHub } from "./github-client.js";
import type { GivenFiles } from "./local-change.js";

const SHORT_FORM = /^(?<owner>[\w-]+)\/(?<repo>[\w.-]+)#(?<number>\d+)$/;
const URL_PATH = /^\/(?<owner>[\w-]+)\/(?<repo>[\w.-]+)\/pull\/(?<number>\d+)(\/|$)/;

interface PullRequestOptions extends GivenFiles {
  readonly headSha?: string;
  readonly only?: readonly string[];
}

/** The App's verdict on a pull request, read through the API. Nothing is posted. */
export async function checkPullRequest(
  target: string,
  options: PullRequestOptions = {},
): Promise<{ report: Report; head: Tree }> {
  const github = openGitHub();
  const { name, number } = parseTarget(target, github.apiUrl);
  const repository = { api: github.api, name };

  const store = new Store();
  const { change, blobs, policy, repo } = await github.read(`${name.owner}/${name.repo}#${number}`, () =>
    download(repository, store, number, options),
  );
  const { base, head } = treesOf(change, (entry) => sourceFileOf(entry, blobs.get(entry.sha)));
  const { configFile, only } = options;
  const configFiles = configFile ? { base: configFile, changed: false } : change.configFiles;
  // A policy that the user gave is not the one that the change edits.
  const policyFiles = { ...change.policyEdit, base: policy, ...(options.policyFile && { changed: false }) };
  const config = await configForChange(configFiles, policyFiles, repo);
  return { report: await review({ head, base, renames: change.renames, config, only, isOnlyChange: true }), head };
}

/** The token only ever goes to GITHUB_API_URL. A URL's host is compared with it, never contacted. */
export function parseTarget(target: string, apiUrl: URL): { name: Repository["name"]; number: number } {
  const url = /^https?:\/\//i.test(target) && URL.canParse(target) ? new URL(target) : undefined;
  const { owner, repo, number } = (url ? URL_PATH.exec(url.pathname) : SHORT_FORM.exec(target))?.groups ?? {};
  if (!owner || !repo || !number || /^\.+$/.test(repo))
    throw new Error(`--pr takes OWNER/REPO#NUMBER or a pull request's URL, not "${target}".`);

  const site = (host: string) => host.replace(/^(api|www)\./, "");
  if (url && site(url.host) !== site(apiUrl.host))
    throw new Error(
      `that pull request is on ${url.host}, but the API in use is ${apiUrl.host}. Set GITHUB_API_URL to its server's API.`,
    );
  return { name: { owner, repo }, number: Number(number) };
}

async function download(
  asNamed: Repository,
  store: Store,
  number: number,
  { headSha, policyFile }: PullRequestOptions,
) {
  const pull = await readPull(asNamed, number);
  // The policy goes by the repository's present name and owner, as it does in the App.
  const repository = { ...asNamed, name: pull.repositoryName };
  const policy = policyFile ?? (await readPolicyFile(repository.api, repository.name.owner));
  // Once it is merged, the tip holds the head, and the change would look empty.
  const tip = pull.isOpen ? await readTip(repository, pull.baseRef) : pull.baseSha;
  const head = headSha ?? pull.headSha;
  // The pull request's own list of files describes only its newest commit.
  const pullNumber = head === pull.headSha ? number : undefined;
  const change = await readChange(repository, store, { tip, head, pullNumber });
  return { change, blobs: await store.blobs(repository, change.base, change.head), policy, repo: repository.name.repo };
}
