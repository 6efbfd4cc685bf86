import type { Logger } from "pino";
import { Probot, ProbotOctokit } from "probot";
import { z } from "zod";
import { BrokenAnswer } from "../../github/index.js";
import { WEBHOOK_PATH } from "./http.js";
import type { Metrics } from "./metrics.js";
import type { ServerSettings } from "./settings.js";
import { TokenCache } from "./token-cache.js";

/** GitHub gives up on a request after 10 s. Silence for twice that is a dead connection, which would hold a worker. */
const ANSWER_TIMEOUT_MS = 20_000;
/** For the whole of an answer, which may be a repository's archive. */
const DOWNLOAD_TIMEOUT_MS = 180_000;

const TokenAnswer = z.object({ token: z.string(), expires_at: z.string() });

export function createProbot(
  settings: ServerSettings,
  log: Logger,
  metrics?: Metrics,
  beforeRequest = () => Promise.resolve(),
): Promise<Probot> {
  const tokens = new TokenCache();
  return new Probot({
    appId: settings.appId,
    privateKey: settings.privateKey,
    secret: settings.webhookSecret,
    baseUrl: settings.github.api,
    webhookPath: WEBHOOK_PATH,
    log,
    request: { fetch: measuredFetch(metrics, tokens, beforeRequest) },
    // The queue retries whole jobs and waits out rate limits. Octokit's own retries would repeat a write that
    // succeeded, and its throttle would sleep in a worker's place.
    Octokit: ProbotOctokit.defaults((options: { auth?: object }) => ({
      ...options,
      auth: { ...options.auth, cache: tokens },
      retry: { enabled: false },
      throttle: { enabled: false },
    })),
  }).ready();
}

function measuredFetch(
  metrics: Metrics | undefined,
  tokens: TokenCache,
  beforeRequest: () => Promise<void>,
): typeof fetch {
  return async (url, init) => {
    await beforeRequest();
    const request = new AbortController();
    const giveUp = () => request.abort(new Error("GitHub did not answer in time"));
    const timer = setTimeout(giveUp, ANSWER_TIMEOUT_MS);
    setTimeout(giveUp, DOWNLOAD_TIMEOUT_MS).unref();
    let status = 0;
    try {
      const response = await fetch(url, { ...init, signal: request.signal });
      status = response.status;
      if (status === 401) tokens.forget(init?.headers);
      if (response.ok && typeof url === "string" && url.endsWith("/access_tokens")) await checkToken(response.clone());
      return response;
    } finally {
      clearTimeout(timer);
      metrics?.apiCalls.inc({ method: init?.method ?? "GET", status });
    }
  };
}

/** Octokit takes an answer that was cut short for one without a token, and would cache that for an hour. */
async function checkToken(response: Response): Promise<void> {
  const answer: unknown = await response.json().catch(() => undefined);
  if (!TokenAnswer.safeParse(answer).success) throw new BrokenAnswer("GitHub's answer held no token");
}
