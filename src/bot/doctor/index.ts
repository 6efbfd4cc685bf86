import { list, parsedJson, statusOf, type Api } from "../../github/index.js";
import { createLog } from "../server/log.js";
import { createProbot } from "../server/probot.js";
import { InvalidSettings, readSettings, type Environment, type ServerSettings } from "../server/settings.js";
import { diagnoseGap, gapsIn, type Gap } from "./access.js";
import { causeOf, ok, problem, warning, type Diagnosis } from "./diagnosis.js";
import { checkRedis } from "./redis.js";
import { checkDeliveries, checkWebhook } from "./webhook.js";

/** Checks a deployment by reading alone. It doesn't even ask for an installation's token. */
export async function diagnose(environment: Environment): Promise<Diagnosis[]> {
  let settings: ServerSettings;
  try {
    settings = readSettings(environment);
  } catch (error) {
    if (!(error instanceof InvalidSettings)) throw error;
    const cure = "Set it in the environment or in .env. `ctrlvet setup` registers an App and writes its credentials.";
    return error.problems.map((text) => problem(`${text}.`, cure));
  }
  const [ofGitHub, ofRedis] = await Promise.all([
    checkGitHub(settings),
    settings.redisUrl ? checkRedis(settings.redisUrl) : [ok("REDIS_URL is not set, which is right for one replica.")],
  ]);
  return [...ofGitHub, ...ofRedis];
}

async function checkGitHub(settings: ServerSettings): Promise<Diagnosis[]> {
  const api = await (await createProbot(settings, createLog("silent"))).auth();
  let app;
  try {
    app = parsedJson((await api.rest.apps.getAuthenticated()).data);
    if (!app?.slug) throw new Error("its answer names no App");
  } catch (error) {
    return [diagnoseLogin(error, settings)];
  }

  const gaps = gapsIn(app);
  const addGap = `In the App's settings, under "Permissions & events", add it. Each installation's owner must then accept it.`;
  return [
    ok(`The key is that of App ${app.id}, ${app.slug}, at ${settings.github.api}.`),
    ...gaps.map((gap) => diagnoseGap("The App", gap, addGap)),
    ...(await checkInstallations(api, app.html_url, gaps).catch(unread("The installations"))),
    ...(await checkWebhook(api).catch(unread("The webhook's settings"))),
    ...(await checkDeliveries(api).catch(unread("The recent deliveries"))),
  ];
}

function diagnoseLogin(error: unknown, { appId, github }: ServerSettings): Diagnosis {
  const cause = causeOf(error);
  const addresses = "GHE_HOST or GITHUB_API_URL";
  if (/'(iat|exp)'/.test(cause)) return problem(`GitHub rejects this machine's time: ${cause}`, "Set its clock.");
  if (statusOf(error) === 401 || statusOf(error) === 404) {
    const cure = `Check APP_ID, and ${addresses}. If they are right, generate a private key in the App's settings, and set PRIVATE_KEY to it.`;
    return problem(`${github.api} rejects the key for App ${appId}: ${cause}`, cure);
  }
  const cure = `Check ${addresses}, HTTPS_PROXY and NO_PROXY. Name a private certificate authority in NODE_EXTRA_CA_CERTS.`;
  return problem(`${github.api} gave no usable answer: ${cause}`, cure);
}

/** @param appGaps What the App itself doesn't ask for, and so no installation can grant. */
async function checkInstallations(api: Api, appUrl: string, appGaps: readonly Gap[]): Promise<Diagnosis[]> {
  const installations = await list((page) => api.rest.apps.listInstallations(page));
  if (installations.length === 0)
    return [problem("The App is installed nowhere.", `Install it: ${appUrl}/installations/new`)];

  return installations.flatMap((installation) => {
    const subject = `The installation on ${installation.account?.login ?? installation.account?.slug ?? installation.id}`;
    if (installation.suspended_at)
      return [problem(`${subject} is suspended.`, `Its owner can unsuspend it: ${installation.html_url}`)];
    const gaps = gapsIn(installation).filter(({ name }) => !appGaps.some((gap) => gap.name === name));
    const cure = `Its owner must review and accept the App's request: ${installation.html_url}`;
    return gaps.length > 0
      ? gaps.map((gap) => diagnoseGap(subject, gap, cure))
      : [ok(`${subject} has granted all that the App asks for.`)];
  });
}

function unread(subject: string): (error: unknown) => Diagnosis[] {
  return (error) => [
    warning(`${subject} could not be read: ${causeOf(error)}`, "Run this again, or look in the App's settings."),
  ];
}
