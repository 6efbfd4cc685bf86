import { configForChange, review } from "../engine/index.js";
import { readChange, readPull, readTip, sourceFileOf, Store, treesOf, type Repository } from "../github/index.js";
import type { Config, Report, Tree } from "../model/index.js";
import { openGitHub } from "./github-client.js";

const SHORT_FORM = /^(?<owner>[\w-]+)\/(?<repo>[\w.-]+)#(?<number>\d+)$/;
const URL_PATH = /^\/(?<owner>[\w-]+)\/(?<repo>[\w.-]+)\/pull\/(?<number>\d+)(\/|$)/;

/** The App's verdict on a pull request, read through the API. Nothing is posted. */
export async function checkPullRequest(
  target: string,
  config?: Config,
  { headSha, only }: { headSha?: string; only?: readonly string[] } = {},
): Promise<{ report: Report; head: Tree }> {
  const github = openGitHub();
  const { name, number } = parseTarget(target, github.apiUrl);
  const repository = { api: github.api, name };

  const store = new Store();
  const { change, blobs } = await github.read(`${name.owner}/${name.repo}#${number}`, () =>
    download(repository, store, number, headSha),
  );
  const { base, head } = treesOf(change, (entry) => sourceFileOf(entry, blobs.get(entry.sha)));
  const judgedBy = config ?? (await configForChange(change.configFiles));
  return { report: await review({ head, base, renames: change.renames, config: judgedBy, only }), head };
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

async function download(repository: Repository, store: Store, number: number, headSha?: string) {
  const pull = await readPull(repository, number);
  // Once it is merged, the tip holds the head, and the change would look empty.
  const tip = pull.isOpen ? await readTip(repository, pull.baseRef) : pull.baseSha;
  const head = headSha ?? pull.headSha;
  // The pull request's own list of files describes only its newest commit.
  const pullNumber = head === pull.headSha ? number : undefined;
  const change = await readChange(repository, store, { tip, head, pullNumber });
  return { change, blobs: await store.blobs(repository, change.base, change.head) };
}
