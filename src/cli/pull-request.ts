import { setTimeout as sleep } from "node:timers/promises";
import { Octokit } from "@octokit/rest";
import { configForChange, review } from "../engine/index.js";
import { isRateLimit, readChange, readPull, readTip, sourceFileOf, statusOf, Store, treesOf } from "../github/index.js";
import { isOutage, rateLimitDelay, retryDelayMs, type Repository } from "../github/index.js";
import { useProxy } from "../github/proxy.js";
import type { Config, Report, Tree } from "../model/index.js";
import { version } from "./version.js";

const GITHUB_API = "https://api.github.com";
const TIMEOUT_MS = 180_000;
/** Someone is waiting, so the command gives up sooner than the App does. */
const MAX_ATTEMPTS = 5;
const MAX_RATE_LIMIT_WAIT_MS = 60_000;
const SHORT_FORM = /^(?<owner>[\w-]+)\/(?<repo>[\w.-]+)#(?<number>\d+)$/;
const URL_PATH = /^\/(?<owner>[\w-]+)\/(?<repo>[\w.-]+)\/pull\/(?<number>\d+)(\/|$)/;

/** The App's verdict on a pull request, read through the API. Nothing is posted. */
export async function checkPullRequest(
  target: string,
  config?: Config,
  { headSha, only }: { headSha?: string; only?: readonly string[] } = {},
): Promise<{ report: Report; head: Tree }> {
  const apiUrl = readApiUrl(process.env.GITHUB_API_URL || GITHUB_API);
  const { name, number } = parseTarget(target, apiUrl);
  const token = process.env.GITHUB_TOKEN || undefined;
  useProxy(process.env);
  const repository = { api: connect(apiUrl, token), name };

  const store = new Store();
  const { change, blobs } = await withRetries(() => download(repository, store, number, headSha)).catch(
    (error: unknown) => {
      const cause = explain(error, token !== undefined);
      throw cause ? new Error(`cannot read ${name.owner}/${name.repo}#${number} from ${apiUrl.host}: ${cause}`) : error;
    },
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

function readApiUrl(text: string): URL {
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text))
    throw new Error("GITHUB_API_URL must be a URL, such as https://github.example.com/api/v3.");
  return new URL(text);
}

function connect(apiUrl: URL, token: string | undefined): Octokit {
  const quiet = () => undefined;
  const fetchInTime: typeof fetch = (url, init) => fetch(url, { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) });
  return new Octokit({
    auth: token,
    baseUrl: apiUrl.href.replace(/\/$/, ""),
    userAgent: `ctrlvet/${version()}`,
    // A failure is explained once, by whoever catches it.
    log: { debug: quiet, info: quiet, warn: quiet, error: quiet },
    request: { fetch: fetchInTime },
  });
}

async function withRetries<Result>(read: () => Promise<Result>): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await read();
    } catch (error) {
      const delayMs = rateLimitDelay(error) ?? (isOutage(error) ? retryDelayMs(attempt) : undefined);
      if (delayMs === undefined || delayMs > MAX_RATE_LIMIT_WAIT_MS || attempt === MAX_ATTEMPTS) throw error;
      if (isRateLimit(error))
        process.stderr.write(`ctrlvet: waiting ${Math.ceil(delayMs / 1000)} s for a rate limit\n`);
      await sleep(delayMs);
    }
  }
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

function explain(error: unknown, hasToken: boolean): string | undefined {
  const status = statusOf(error);
  if (status === undefined || !(error instanceof Error)) return undefined;
  if (isRateLimit(error))
    return `the rate limit is used up. ${hasToken ? "Try again later." : "Set GITHUB_TOKEN for a higher one."}`;
  if (status === 401) return hasToken ? "GITHUB_TOKEN was rejected." : "it needs a token. Set GITHUB_TOKEN.";
  if (status === 404)
    return `it was not found. ${hasToken ? "Can GITHUB_TOKEN read the repository?" : "A private repository needs GITHUB_TOKEN."}`;
  return error.message || `status ${status}`;
}
