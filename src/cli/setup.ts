import { randomBytes } from "node:crypto";
import { loadEnvironment, readGitHubUrls, SettingsError } from "../bot/server/settings.js";
import { checkEnvFile, writeEnvFile } from "../bot/setup/env-file.js";
import { type Registration, startFlow } from "../bot/setup/flow.js";
import { type Choices, manifestFor, publicUrlOf } from "../bot/setup/manifest.js";
import { useProxy } from "../github/proxy.js";

const ENV_FILE = ".env";

export interface SetupOptions extends Choices {
  readonly org?: string;
  readonly port: string;
}

export async function setup(options: SetupOptions): Promise<void> {
  const port = Number(options.port);
  if (!/^\d+$/.test(options.port) || port > 65535) throw new SettingsError("--port must be a number up to 65535");
  checkEnvFile(ENV_FILE);
  const environment = loadEnvironment(ENV_FILE);
  useProxy(environment);
  const { GHE_HOST, GHE_PROTOCOL, GITHUB_API_URL } = environment;

  const save = ({ appId, privateKey, webhookSecret }: Registration) =>
    writeEnvFile(ENV_FILE, {
      APP_ID: String(appId),
      PRIVATE_KEY: Buffer.from(privateKey).toString("base64"),
      WEBHOOK_SECRET: webhookSecret ?? randomBytes(32).toString("hex"),
      ...(options.url && { CTRLVET_PUBLIC_URL: publicUrlOf(options.url) }),
      ...(GHE_HOST && { GHE_HOST }),
      ...(GHE_PROTOCOL && { GHE_PROTOCOL }),
      ...(GITHUB_API_URL && { GITHUB_API_URL }),
    });
  const github = readGitHubUrls(environment);
  const flow = await startFlow({ manifest: manifestFor(options), github, org: options.org, port, save });
  console.log(`Open ${flow.url} in a browser that is signed in to ${github.web}.`);

  const { appId, webhookSecret, url } = await flow.registered;
  const steps = [
    !options.url && "In the App's settings, set the webhook to https://YOUR-HOST/api/github/webhooks and activate it.",
    !webhookSecret && `In the App's settings, set the webhook secret to WEBHOOK_SECRET from ${ENV_FILE}.`,
    "Run `ctrlvet serve` in this folder.",
    `Install the App: ${url}/installations/new`,
  ].filter(Boolean);
  console.log(`Registered App ${appId} and wrote its credentials to ${ENV_FILE}. Next:`);
  steps.forEach((step, index) => console.log(`${index + 1}. ${step}`));
}
