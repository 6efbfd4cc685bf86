import { generateKeyPairSync, randomBytes, verify } from "node:crypto";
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
  "GET /app": ({ github }) => ({ id: APP.id, slug: github.appSlug }),
  "GET /users/*": ({ github }, login) => (login === `${github.appSlug}[bot]` ? user(APP.login) : undefined),
  "GET /app/installations": (request) =>
    page(
      request,
      request.github.repos.map(({ id }) => ({ id, suspended_at: null })),
    ),
  "POST /app/installations/#/access_tokens": ({ github }, id) => ({
    token: github.tokenFor(found(github.repos.find((repo) => repo.id === Number(id)))),
    expires_at: new Date(Date.now() + 3_600_000).toISOString(),
  }),
  "GET ~": ({ repo }) => repo.json(),
  "GET /installation/repositories": (request) => page(request, [request.repo.json()], "repositories"),
};
