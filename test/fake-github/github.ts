import { createHmac, randomUUID } from "node:crypto";
import { APP, appRoutes, isSignedByApp } from "./app.js";
import { approvalRoutes } from "./approval-routes.js";
import { codeRoutes } from "./code-routes.js";
import type { Changes } from "./git.js";
import { labelRoutes } from "./label-routes.js";
import { reactionRoutes } from "./reaction-routes.js";
import { FakeRepo } from "./repo.js";
import { reviewRoutes } from "./review-routes.js";
import { found, Reply, type Request, type Routes } from "./wire.js";

/** The secondary limits on an installation's writes. */
const WRITE_LIMITS = [
  { windowMs: 60_000, most: 80 },
  { windowMs: 3_600_000, most: 500 },
];
const SHORTHAND = { "~": "/repos/[^/]+/[^/]+", "#": "(\\d+)", "*": "(.+)" };

/** A signed delivery, frozen when it was announced. */
interface Webhook {
  readonly id: string;
  readonly name: string;
  readonly payload: string;
  readonly signature: string;
}

/** Stands in for a route, to inject a fault. It may or may not let the request take effect. */
type Fault = (serve: () => Reply, request: Request) => Reply | Promise<Reply>;

/** A stateful GitHub that knows the routes that ctrlvet uses. It follows the API's description, not a recording. */
export class FakeGitHub {
  readonly repos: FakeRepo[] = [];
  /** Webhooks that have yet to be delivered. A test may drop, repeat or reorder them. */
  outbox: Webhook[] = [];
  /** Each request, as "METHOD /path". */
  calls: string[] = [];
  /** Changing it renames the App. Its login changes with it, on all that it ever wrote. */
  appSlug = APP.slug;
  /** The App's webhook settings, and its recent deliveries, newest first. */
  readonly hook = {
    config: {
      url: "https://ctrlvet.example.com/api/github/webhooks",
      content_type: "json",
      secret: "********",
      insecure_ssl: "0",
    },
    deliveries: [],
  };
  /** An Enterprise Server may have its rate limits off. */
  limitsWrites = true;
  /** The bytes of all its answers. */
  sentBytes = 0;
  readonly #lastAnswers = new Map<string, Reply>();
  #timers: { dueAt: number; act: () => void }[] = [];
  #skippedMs = 0;
  #faults: { pattern: RegExp; fault: Fault; times: number }[] = [];
  readonly #routes: [RegExp, Routes[string]][] = [];
  #lastId = 1000;
  #clock = Date.now();

  /** @param url Where it is served. The API is below /api/v3, as on GitHub Enterprise Server. */
  constructor(readonly url: string) {
    this.addRoutes({
      ...appRoutes,
      ...codeRoutes,
      ...reviewRoutes,
      ...labelRoutes,
      ...reactionRoutes,
      ...approvalRoutes,
    });
  }

  /** The settings that point `ctrlvet serve` at this GitHub. */
  get environment() {
    const credentials = { APP_ID: String(APP.id), PRIVATE_KEY: APP.privateKey, WEBHOOK_SECRET: APP.webhookSecret };
    return { ...credentials, GHE_HOST: new URL(this.url).host, GHE_PROTOCOL: "http", HOST: "127.0.0.1", PORT: "0" };
  }

  get writes(): string[] {
    return this.calls.filter((call) => /^(?!GET)\w+ \/repos\//.test(call));
  }

  /** Later routes win over earlier ones. */
  addRoutes(routes: Routes): void {
    for (const [spec, route] of Object.entries(routes))
      this.#routes.unshift([new RegExp(`^${spec.replace(/[~#*]/g, (sign) => SHORTHAND[sign])}$`), route]);
  }

  createRepo(
    files: Changes = { "README.md": "# widgets\n" },
    fullName = `org${this.repos.length + 1}/widgets`,
  ): FakeRepo {
    this.repos.push(new FakeRepo(this, fullName, files));
    return this.repos.at(-1);
  }

  /** Hands the next requests whose "METHOD /path" matches to a fault. Gives a function that ends it early. */
  sabotage(pattern: RegExp, fault: Fault, times = 1): () => void {
    const sabotage = { pattern, fault, times };
    this.#faults.unshift(sabotage);
    return () => void (sabotage.times = 0);
  }

  /** Has the next matching reads give the answer that they last gave, as a lagging replica does. */
  lag(pattern: RegExp, times = 1): () => void {
    return this.sabotage(pattern, (serve, { path }) => this.#lastAnswers.get(`GET ${path}`) ?? serve(), times);
  }

  /** Answers the next matching write with a 502, and carries it out later all the same. */
  landLate(pattern: RegExp, delayMs: number): void {
    this.sabotage(pattern, (serve) => {
      this.#timers.push({ dueAt: this.timeMs() + delayMs, act: serve });
      return new Reply(502, "Bad Gateway");
    });
  }

  /** The real time, and all that was skipped. Rate limits and late writes go by it. */
  timeMs(): number {
    return Date.now() + this.#skippedMs;
  }

  skipTime(durationMs: number): void {
    this.#skippedMs += durationMs;
    const due = this.#timers.filter(({ dueAt }) => dueAt <= this.timeMs());
    this.#timers = this.#timers.filter((timer) => !due.includes(timer));
    for (const { act } of due) act();
  }

  heal(): void {
    this.#faults = [];
  }

  tokenFor(repo: FakeRepo): string {
    return `token-${repo.id}-${repo.tokenSerial}`;
  }

  nextId(): number {
    return ++this.#lastId;
  }

  /** Each reading is a second later than the last, since GitHub's timestamps are whole seconds. */
  now(): string {
    return new Date((this.#clock += 1000)).toISOString().replace(/\.\d+/, "");
  }

  announce(name: string, event: object): void {
    const payload = this.#withAppLogin(JSON.stringify(event));
    const signature = `sha256=${createHmac("sha256", APP.webhookSecret).update(payload).digest("hex")}`;
    this.outbox.push({ id: randomUUID(), name, payload, signature });
  }

  async answer(method: string, target: string, headers: Record<string, string>, body: string): Promise<Reply> {
    const url = new URL(target, this.url);
    const path = decodeURIComponent(url.pathname.replace(/^\/api(\/v3)?/, ""));
    const token = url.searchParams.get("token") ?? headers.authorization?.split(" ")[1] ?? "";
    const installed = this.repos.find((repo) => this.tokenFor(repo) === token);
    const call = `${method} ${path}`;
    this.calls.push(call);

    if (path.startsWith("/app") ? !isSignedByApp(token) : !installed) return new Reply(401, "Bad credentials");
    const named = /^\/repos\/([^/]+\/[^/]+)/.exec(path)?.[1];
    const repo =
      installed?.installation.find(({ fullName, formerNames }) => [fullName, ...formerNames].includes(named)) ??
      installed;
    if (repo?.formerNames.includes(named)) {
      const location = url.href.replace(named, repo.fullName);
      return new Reply(method === "GET" ? 301 : 307, "Moved Permanently", { location });
    }
    if (named && named !== repo.fullName) return new Reply(404, "Not Found");
    if (named && method !== "GET" && !this.#admitsWrite(repo))
      return new Reply(403, "You have exceeded a secondary rate limit.");

    const request = {
      github: this,
      repo,
      method,
      path,
      query: url.searchParams,
      headers,
      body: JSON.parse(body || "{}"),
    };
    const serve = () => {
      const reply = this.#route(call, request);
      this.#lastAnswers.set(call, reply);
      this.sentBytes += reply.body.length;
      return reply;
    };
    const sabotage = this.#faults.find(({ pattern, times }) => times > 0 && pattern.test(call));
    if (!sabotage) return serve();
    sabotage.times--;
    return sabotage.fault(serve, request);
  }

  #admitsWrite({ writeTimes }: FakeRepo): boolean {
    const now = this.timeMs();
    const isWithin = ({ windowMs, most }) => (writeTimes.at(-most) ?? -Infinity) <= now - windowMs;
    if (this.limitsWrites && !WRITE_LIMITS.every(isWithin)) return false;
    writeTimes.push(now);
    return true;
  }

  #withAppLogin(json: string): string {
    return json.replaceAll(`"login":"${APP.login}"`, `"login":"${this.appSlug}[bot]"`);
  }

  #route(call: string, request: Request): Reply {
    const [pattern, route] = this.#routes.find(([pattern]) => pattern.test(call)) ?? [];
    if (!route) return new Reply(501, `The fake GitHub has no route for ${call}`);
    try {
      const result = found(route(request, ...pattern.exec(call).slice(1)));
      const reply = result instanceof Reply ? result : new Reply(request.method === "POST" ? 201 : 200, result);
      if (!reply.body.includes(APP.login)) return reply;
      return new Reply(reply.status, Buffer.from(this.#withAppLogin(reply.body.toString())), reply.headers);
    } catch (error) {
      if (error instanceof Reply) return error;
      throw error;
    }
  }
}
