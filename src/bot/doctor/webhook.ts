import { parsedJson, type Api } from "../../github/index.js";
import { count } from "../../model/index.js";
import { WEBHOOK_PATH } from "../server/http.js";
import { PLACEHOLDER_URL } from "../setup/manifest.js";
import { ok, problem, warning, type Diagnosis } from "./diagnosis.js";

const IN_SETTINGS = "In the App's settings, under General,";
const LOCAL_HOST = /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])$/;

/** Judges the URL by its form. Only GitHub's deliveries can show whether GitHub reaches it. */
export async function checkWebhook(api: Api): Promise<Diagnosis[]> {
  const config = parsedJson((await api.rest.apps.getWebhookConfigForApp()).data);
  const setUrl = `${IN_SETTINGS} set the webhook's URL to https://YOUR-HOST${WEBHOOK_PATH} and tick Active.`;
  const url = URL.canParse(config.url ?? "") ? new URL(config.url ?? "") : undefined;
  if (!url || url.origin === PLACEHOLDER_URL) return [problem("The webhook has no URL of yours.", setUrl)];

  // A password or a query may be a secret of the operator's.
  const shown = url.origin + url.pathname;
  const found = [
    !url.pathname.replace(/\/$/, "").endsWith(WEBHOOK_PATH) &&
      problem(`The webhook's URL, ${shown}, doesn't end in ${WEBHOOK_PATH}.`, setUrl),
    LOCAL_HOST.test(url.hostname) && warning(`The webhook's URL, ${shown}, leads GitHub to itself.`, setUrl),
    url.protocol !== "https:" && warning(`Deliveries to ${shown} are not encrypted.`, setUrl),
    String(config.insecure_ssl) === "1" &&
      warning("GitHub doesn't verify the webhook's certificate.", `${IN_SETTINGS} enable SSL verification.`),
    config.content_type === "form" &&
      problem(
        "Deliveries are sent as forms, which the server refuses.",
        'Set content_type to "json" with PATCH /app/hook/config.',
      ),
    !config.secret &&
      problem(
        "The webhook has no secret, so the server refuses every delivery.",
        `${IN_SETTINGS} set the webhook's secret to WEBHOOK_SECRET.`,
      ),
  ].filter((diagnosis) => diagnosis !== false);
  return found.length > 0 ? found : [ok(`The webhook goes to ${shown}.`)];
}

/** A failure is a problem until a later delivery has arrived. */
export async function checkDeliveries(api: Api): Promise<Diagnosis[]> {
  const listed = parsedJson((await api.rest.apps.listWebhookDeliveries({ per_page: 100 })).data);
  const deliveries = listed.toSorted((a, b) => Date.parse(b.delivered_at) - Date.parse(a.delivered_at));
  if (deliveries.length === 0)
    return [
      warning(
        "GitHub lists no recent delivery.",
        `${IN_SETTINGS} see that the webhook is Active. Then open a pull request, and run this again.`,
      ),
    ];

  const hasArrived = ({ status_code }: { status_code: number }) => status_code >= 200 && status_code < 300;
  const arrived = deliveries.filter(hasArrived);
  const lost = deliveries.filter(({ guid }) => !arrived.some((other) => other.guid === guid));
  const latestOfEach = lost.filter(
    (delivery) => delivery === lost.find((other) => other.status_code === delivery.status_code),
  );
  if (lost.length === 0) return [ok(`No delivery was lost among the last ${deliveries.length}.`)];

  return latestOfEach.map((latest) => {
    const alike = lost.filter((other) => other.status_code === latest.status_code);
    const isOver = arrived.some((other) => deliveries.indexOf(other) < deliveries.indexOf(latest));
    const answer = latest.status_code === 0 ? `"${latest.status}"` : `status ${latest.status_code}`;
    const text = `Of the last ${count(deliveries.length, "delivery attempt")}, ${alike.length} failed with ${answer}, most recently at ${latest.delivered_at}.`;
    const cure = cureFor(latest.status_code);
    return isOver
      ? warning(`${text} Later ones arrived.`, `A resync makes up for them. If it recurs: ${cure}`)
      : problem(text, cure);
  });
}

function cureFor(status: number): string {
  if (status === 400)
    return "The signature was refused. Make WEBHOOK_SECRET and the secret in the App's settings the same.";
  if (status === 401 || status === 403)
    return "Something in front of the server turns GitHub away. Let it pass deliveries without a login.";
  if (status === 413) return "Let the proxy in front of the server pass bodies of up to 25 MB.";
  if (status === 500) return "The server could not queue the work. Read its log, and see that Redis is up.";
  if (status >= 300 && status < 500)
    return `Have the webhook's URL lead to ${WEBHOOK_PATH} on the server, with no redirect.`;
  return "GitHub did not reach the server. See that it runs, and check the URL's DNS, certificate, firewall and proxy.";
}
