import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { Logger } from "pino";
import { htmlPageOf, RULES_PATH } from "../markdown/rule-pages.js";
import type { Metrics } from "./metrics.js";

export const WEBHOOK_PATH = "/api/github/webhooks";
/** GitHub sends nothing larger. */
export const MAX_WEBHOOK_BYTES = 25 * 1024 * 1024;

export interface Routes {
  /** Verifies and handles a delivery whose text is in `request.body`. */
  readonly receive: (request: IncomingMessage, response: ServerResponse) => Promise<unknown>;
  /** Why this replica should get no webhooks, if so. */
  readonly trouble: () => string | undefined;
  readonly metrics: Metrics;
  readonly log: Logger;
}

/** Probot's own server buffers a body of any size before any handler of ours could refuse it. */
export function createHttpServer(routes: Routes): Server {
  // The keep-alive outlasts a load balancer's, or it would send a delivery down a closing connection.
  const timeouts = { requestTimeout: 30_000, connectionsCheckingInterval: 5000, keepAliveTimeout: 65_000 };
  return createServer(timeouts, (request, response) => {
    route(request, response, routes).catch((err: unknown) => {
      routes.log.warn({ err }, "A request failed");
      if (!response.headersSent) answer(response, 500, "Internal error");
    });
  });
}

async function route(request: IncomingMessage, response: ServerResponse, routes: Routes): Promise<void> {
  const path = request.url?.split("?")[0]?.replace(/\/$/, "");
  const method = request.method === "HEAD" ? "GET" : request.method;
  if (method === "GET" && path?.startsWith(RULES_PATH)) return rulePage(response, path.slice(RULES_PATH.length));
  switch (`${method} ${path}`) {
    case `POST ${WEBHOOK_PATH}`:
      await webhook(request, response, routes);
      routes.metrics.webhooks.inc({ status: response.statusCode });
      return;
    case "GET /healthz": {
      const trouble = routes.trouble();
      return answer(response, trouble ? 503 : 200, trouble ?? "ok");
    }
    case "GET /metrics": {
      const { registry } = routes.metrics;
      const text = await registry.metrics();
      response.writeHead(200, { "content-type": registry.contentType }).end(text);
      return;
    }
    default:
      return answer(response, 404, "Not found");
  }
}

function rulePage(response: ServerResponse, rule: string): void {
  const html = htmlPageOf(rule);
  if (html === undefined) return answer(response, 404, "No such rule");
  const headers = {
    "content-type": "text/html; charset=utf-8",
    "content-security-policy": "default-src 'none'; style-src 'unsafe-inline'",
  };
  response.writeHead(200, headers).end(html);
}

async function webhook(request: IncomingMessage, response: ServerResponse, { receive }: Routes): Promise<void> {
  const body = await readCapped(request);
  if (body === undefined) return answer(response, 413, "A webhook holds at most 25 MB");
  if (body === "") return answer(response, 400, "The webhook has no body");
  await receive(Object.assign(request, { body }), response);
}

/** Undefined as soon as the body is known to be too large. The rest is then discarded as it arrives. */
function readCapped(request: IncomingMessage): Promise<string | undefined> {
  return new Promise((resolve, reject) => {
    if (Number(request.headers["content-length"]) > MAX_WEBHOOK_BYTES) return resolve(undefined);
    const chunks: Buffer[] = [];
    let size = 0;
    request.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= MAX_WEBHOOK_BYTES) return void chunks.push(chunk);
      chunks.length = 0;
      resolve(undefined);
    });
    request.on("end", () => resolve(Buffer.concat(chunks).toString()));
    request.on("error", reject);
  });
}

function answer(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { "content-type": "text/plain; charset=utf-8" }).end(`${text}\n`);
}
