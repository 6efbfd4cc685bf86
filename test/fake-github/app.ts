import { generateKeyPairSync, randomBytes, verify } from "node:crypto";
import { MANIFEST } from "./manifest.js";
import { user } from "./repo.js";
import { found, page, type Routes } from "./wire.js";

const { privateKey, publicKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });

/** The App that is registered with the fake. Its credentials are made anew in each process. */
export const APP = {
  id: 4242,
  slug: "ctrlvet",
  login: "ctrlvet[bot]",
  privateKey: privateKey.export({ type: "pkcs8", format: "pem" }).toString(),
  webhookSecret: randomBytes(16).toString("hex"),
};

export function isSignedByApp(jwt: string): boolean {
  const [header, claims, signature = ""] = jwt.split(".");
  return verify("sha256", Buffer.from(`${header}.${claims}`), publicKey, Buffer.from(signature, "base64url"));
}

/** The App and its installations. */
export const appRoutes: Routes = {
  "GET /app": ({ github }) => ({
    id: APP.id,
    slug: github.appSlug,
    html_url: `${github.url}/apps/${github.appSlug}`,
    permissions: MANIFEST.default_permissions,
    events: MANIFEST.default_events,
  }),
  "GET /app/hook/config": ({ github }) => github.hook.config,
  "GET /app/hook/deliveries": (request) => page(request, request.github.hook.deliveries),
  "GET /users/*": ({ github }, login) => (login === `${github.appSlug}[bot]` ? user(APP.login) : undefined),
  "GET /app/installations": (request) =>
    page(
      request,
      request.github.repos.map((repo) => ({
        id: repo.id,
        account: repo.json().owner,
        html_url: `${request.github.url}/settings/installations/${repo.id}`,
        permissions: repo.permissions,
        events: repo.events,
        suspended_at: repo.suspendedAt,
      })),
    ),
  "POST /app/installations/#/access_tokens": ({ github }, id) => ({
    token: github.tokenFor(found(github.repos.find((repo) => repo.id === Number(id)))),
    expires_at: new Date(Date.now() + 3_600_000).toISOString(),
  }),
  "GET ~": ({ repo }) => repo.json(),
  "GET /installation/repositories": (request) =>
    page(
      request,
      request.repo.installation.map((repo) => repo.json()),
      "repositories",
    ),
};
