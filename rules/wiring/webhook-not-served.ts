import { defineRule, groupKindOf } from "../../src/model/index.js";
import type { Facts, WebhookRoute } from "../../src/model/index.js";
import { conforms, describeDoubt, exempt, unknown, violates, violationsOf } from "./verdict.js";
import type { Judgement, Verdict } from "./verdict.js";
import { causeOf, idleRouteOf, judgeWebhooks, missedKinds, type Wiring } from "./webhooks.js";

export default defineRule({
  id: "wiring/webhook-not-served",
  summary: "No program serves the path of an installed admission webhook.",
  check: (facts) => violationsOf(judgeServing(facts)),
});

export function judgeServing(facts: Facts): Verdict[] {
  return judgeWebhooks(facts, (wiring) => judge(wiring, facts));
}

function judge(wiring: Wiring, { ownKinds, webhookRoutes }: Facts): Judgement {
  const { webhook, path, serving } = wiring;
  if (serving === "served") return conforms(`${path} is served`);
  if (serving === "not-ours") return exempt("neither its path nor its rules tie it to this repository's code");
  if (serving !== "unserved") return unknown(describeDoubt(serving));

  const idle = idleRouteOf(wiring);
  const marker = webhook.markers.find((each) => each.path === path);
  const nearest = idle ? undefined : nearestRoute(wiring, webhookRoutes);
  const at = idle?.setup.at ?? (marker ?? webhook).at;
  const consequence = webhook.failsOpen ? "is silently skipped" : "refuses every write that it matches";
  const isHidden = missedKinds(wiring, webhook, ownKinds).length > 0;
  return violates(`nothing serves ${path}`, {
    at,
    cause: causeOf(wiring),
    message:
      `No program serves ${path}, so the ${webhook.type} webhook ${webhook.name} ${consequence}. ` +
      `${remedyFor(idle, nearest)}${isHidden ? " Its rules miss its kind too, which hides this for now." : ""}`,
    related: [
      ...(at === webhook.at ? [] : [{ at: webhook.at, note: "the webhook as it is installed" }]),
      ...(nearest ? [{ at: nearest.at, note: `gives ${nearest.path}` }] : []),
    ],
  });
}

function remedyFor(idle: WebhookRoute | undefined, nearest: WebhookRoute | undefined): string {
  if (idle?.lacks) {
    const call = idle.lacks === "defaulter" ? "WithDefaulter" : "WithValidator";
    const rest = idle.isReached ? "" : ", and call that function from a program";
    return `Give the builder in ${idle.setup.name} a ${idle.lacks} through ${call}${rest}.`;
  }
  if (idle) return `No program calls ${idle.setup.name}: call it, or stop installing the webhook.`;
  if (nearest) return `The builder never reads the marker, and gives ${nearest.path}: use that path.`;
  return "Set up a webhook for that path, or stop installing it.";
}

/** The path that a builder gives to the same kind, for the same type of webhook. */
function nearestRoute({ webhook, kinds }: Wiring, routes: readonly WebhookRoute[]): WebhookRoute | undefined {
  const other = webhook.type === "mutating" ? "/validate" : "/mutate";
  return routes.find(
    ({ kind, path, lacks, isReached }) =>
      isReached &&
      !lacks &&
      !path.startsWith(other) &&
      kinds.some((each) => kind && groupKindOf(each) === groupKindOf(kind)),
  );
}
