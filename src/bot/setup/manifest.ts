import { readFileSync } from "node:fs";
import { load } from "js-yaml";
import { z } from "zod";
import { packageFile } from "../../model/index.js";
import { WEBHOOK_PATH } from "../server/http.js";
import { SettingsError } from "../server/settings.js";

/** GitHub makes a webhook secret only for an App that has a webhook address. */
export const PLACEHOLDER_URL = "https://example.com";

const AppFile = z.looseObject({
  name: z.string(),
  url: z.string().optional(),
  default_permissions: z.record(z.string(), z.string()),
  default_events: z.array(z.string()),
});

export interface Choices {
  /** Where GitHub will reach the server. Without it, the App is registered with its webhook switched off. */
  readonly url?: string;
  readonly name?: string;
  readonly actions?: boolean;
}

export function readAppFile() {
  return AppFile.parse(load(readFileSync(packageFile("app.yml"), "utf8")));
}

/** app.yml with the operator's choices, as GitHub's manifest flow takes it. */
export function manifestFor({ url, name, actions }: Choices) {
  const app = readAppFile();
  const hookUrl = webhookUrl(url ?? PLACEHOLDER_URL);
  return {
    public: false,
    ...app,
    name: name ?? app.name,
    url: app.url ?? new URL(hookUrl).origin,
    hook_attributes: { url: hookUrl, active: url !== undefined },
    default_permissions: { ...app.default_permissions, ...(actions && { actions: "write" }) },
  };
}

/** The server's address as comments may show it: without the webhook's path, a password or a query. */
export function publicUrlOf(address: string): string {
  const { origin, pathname } = new URL(webhookUrl(address));
  return origin + pathname.replace(WEBHOOK_PATH, "").replace(/\/+$/, "");
}

function webhookUrl(address: string): string {
  if (!/^https?:\/\//.test(address) || !URL.canParse(address))
    throw new SettingsError("--url must be an address such as https://ctrlvet.example.com");
  const base = address.replace(/\/+$/, "");
  return base.endsWith(WEBHOOK_PATH) ? base : base + WEBHOOK_PATH;
}
