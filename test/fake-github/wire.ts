import type { FakeGitHub } from "./github.js";
import type { FakeRepo } from "./repo.js";

export interface Request {
  readonly github: FakeGitHub;
  /** The repository that the token opens. */
  readonly repo: FakeRepo;
  readonly method: string;
  /** Below the API's root, decoded. */
  readonly path: string;
  readonly query: URLSearchParams;
  readonly headers: Record<string, string>;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- each route knows its own JSON
  readonly body: any;
}

/** An answer that a route may return or throw. A text body is GitHub's error message. */
export class Reply {
  readonly body: Buffer;
  readonly headers: Record<string, string>;

  constructor(
    readonly status: number,
    body: unknown = Buffer.alloc(0),
    headers: Record<string, string> = {},
  ) {
    const json = typeof body === "string" ? { message: body } : body;
    this.body = Buffer.isBuffer(body) ? body : Buffer.from(JSON.stringify(json));
    this.headers = { "content-type": "application/json; charset=utf-8", ...headers };
  }
}

/**
 * Keyed by method and path, where `~` is the repository's root, `#` a number and `*` any text.
 * A route gets what those two matched. It returns JSON or a `Reply`; `undefined` is a 404.
 */
export type Routes = Record<string, (request: Request, ...parts: string[]) => unknown>;

export function need(condition: unknown, problem: string): void {
  if (!condition) throw new Reply(422, { message: "Validation Failed", errors: [problem] });
}

export function found<T>(item: T | undefined): T {
  if (item === undefined) throw new Reply(404, "Not Found");
  return item;
}

/** One page of a list. `key` wraps it in an object, as some routes do. */
export function page({ query }: Request, items: readonly unknown[], key?: string): Reply {
  const size = Math.min(100, Number(query.get("per_page") ?? 30));
  const number = Number(query.get("page") ?? 1);
  const part = items.slice((number - 1) * size, number * size);
  const links = number * size < items.length ? { link: `<?page=${number + 1}>; rel="next"` } : {};
  return new Reply(200, key ? { total_count: items.length, [key]: part } : part, links);
}
