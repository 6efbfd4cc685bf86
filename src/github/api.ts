import type { Octokit } from "@octokit/rest";

/** What Probot's Octokit and @octokit/rest have in common. */
export type Api = Pick<Octokit, "rest" | "graphql">;

/** A repository and a client that may read it. A pull request is always read through its base repository. */
export interface Repository {
  readonly api: Api;
  /** Spread into a request's parameters. */
  readonly name: { readonly owner: string; readonly repo: string };
}

export async function readRepositoryId({ api, name }: Repository): Promise<number> {
  return parsedJson((await api.rest.repos.get({ ...name })).data).id;
}

export async function readDefaultBranch({ api, name }: Repository): Promise<string> {
  return parsedJson((await api.rest.repos.get({ ...name })).data).default_branch;
}

/** A change that is past one of our limits. Unlike a failed request, trying again would not help. */
export class TooLarge extends Error {}

/** An answer that came with a good status, but not complete. */
export class BrokenAnswer extends Error {}

const REFUSALS = [403, 404, 410, 422];

type PageRequest<Data> = (page: {
  page: number;
  per_page: number;
}) => Promise<{ data: Data; headers: { link?: string } }>;

/** The HTTP status of a failed request. */
export function statusOf(error: unknown): number | undefined {
  return error instanceof Error && "status" in error && typeof error.status === "number" ? error.status : undefined;
}

/** How long GitHub asks us to wait, in milliseconds, if this error is a rate limit. */
export function rateLimitDelay(error: unknown): number | undefined {
  const status = statusOf(error);
  if (status !== 403 && status !== 422 && status !== 429) return undefined;
  const { message, response } = error as Error & { response?: { headers: Record<string, string | undefined> } };
  // GitHub reports this secondary limit as a failed validation.
  if (status === 422 && !/submitted too quickly/i.test(message)) return undefined;
  const header = (name: string) => Number.parseInt(response?.headers[name] ?? "", 10);

  if (header("retry-after") >= 0) return Math.max(1, header("retry-after")) * 1000;
  const isPrimary = header("x-ratelimit-remaining") === 0 || /API rate limit exceeded/i.test(message);
  if (isPrimary && header("x-ratelimit-reset") > 0)
    return Math.max(0, header("x-ratelimit-reset") * 1000 - Date.now()) + 1000;
  return isPrimary || status !== 403 || /rate limit|abuse/i.test(message) ? 60_000 : undefined;
}

/** After a rate limit, any further request would make it worse. */
export function isRateLimit(error: unknown): boolean {
  return rateLimitDelay(error) !== undefined;
}

/** Whether GitHub understood a write and turned it down, as it does on a locked conversation or without a permission. */
export function isRefusedWrite(error: unknown): boolean {
  if (!REFUSALS.includes(statusOf(error) ?? 0) || isRateLimit(error)) return false;
  return (error as { request?: { method: string } }).request?.method !== "GET";
}

/**
 * Every item of a list. Octokit's `paginate` takes an answer that was cut short for an empty page,
 * and a bot that sees no comments posts them all again.
 */
export async function listAll<Data, Item>(
  request: PageRequest<Data>,
  itemsOf: (data: Data) => Item[],
): Promise<Item[]> {
  const items: Item[] = [];
  for (let page = 1; ; page++) {
    const { data, headers } = await request({ page, per_page: 100 });
    items.push(...itemsOf(parsedJson(data)));
    if (!headers.link?.includes('rel="next"')) return items;
  }
}

/** `listAll` for a route that answers with a bare array. */
export function list<Item>(request: PageRequest<Item[]>): Promise<Item[]> {
  return listAll(request, (items) => items);
}

/** Octokit returns a body as a string if it can't parse it: one that was cut short, or that holds a very long text. */
export function parsedJson<Data>(data: Data): Data {
  try {
    return typeof data === "object" ? data : (JSON.parse(String(data)) as Data);
  } catch (cause) {
    throw new BrokenAnswer("GitHub's answer was cut short", { cause });
  }
}
