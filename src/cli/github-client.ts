import { setTimeout as sleep } from "node:timers/promises";
import { Octokit } from "@octokit/rest";
import {
  isOutage,
  isRateLimit,
  rateLimitDelay,
  retryDelayMs,
  statusOf,
  UnreadablePolicy,
  type Api,
} from "../github/index.js";
import { useProxy } from "../github/proxy.js";
import { version } from "./version.js";

const GITHUB_API = "https://api.github.com";
const TIMEOUT_MS = 180_000;
/** Someone is waiting, so the command gives up sooner than the App does. */
const MAX_ATTEMPTS = 5;
const MAX_RATE_LIMIT_WAIT_MS = 60_000;

export interface GitHubClient {
  readonly apiUrl: URL;
  readonly api: Api;
  /** Repeats `read` through outages and short rate limits. A failure names `what`, and says what to do. */
  read<Result>(what: string, read: () => Promise<Result>): Promise<Result>;
}

/** The API at GITHUB_API_URL, as GITHUB_TOKEN sees it. */
export function openGitHub(): GitHubClient {
  const apiUrl = readApiUrl(process.env.GITHUB_API_URL || GITHUB_API);
  const token = process.env.GITHUB_TOKEN || undefined;
  useProxy(process.env);
  return {
    apiUrl,
    api: connect(apiUrl, token),
    read: (what, read) =>
      withRetries(read).catch((error: unknown) => {
        const cause = explain(error, token !== undefined);
        throw cause ? new Error(`cannot read ${what} from ${apiUrl.host}: ${cause}`) : error;
      }),
  };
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
      const mayPass = isOutage(error) || error instanceof UnreadablePolicy;
      const delayMs = rateLimitDelay(error) ?? (mayPass ? retryDelayMs(attempt) : undefined);
      if (delayMs === undefined || delayMs > MAX_RATE_LIMIT_WAIT_MS || attempt === MAX_ATTEMPTS) throw error;
      if (isRateLimit(error))
        process.stderr.write(`ctrlvet: waiting ${Math.ceil(delayMs / 1000)} s for a rate limit\n`);
      await sleep(delayMs);
    }
  }
}

function explain(error: unknown, hasToken: boolean): string | undefined {
  if (error instanceof UnreadablePolicy) return error.message;
  const status = statusOf(error);
  if (status === undefined || !(error instanceof Error)) return undefined;
  if (isRateLimit(error))
    return `the rate limit is used up. ${hasToken ? "Try again later." : "Set GITHUB_TOKEN for a higher one."}`;
  if (status === 401) return hasToken ? "GITHUB_TOKEN was rejected." : "it needs a token. Set GITHUB_TOKEN.";
  if (status === 404)
    return `it was not found. ${hasToken ? "Can GITHUB_TOKEN read the repository?" : "A private repository needs GITHUB_TOKEN."}`;
  return error.message || `status ${status}`;
}
