import { defineRule, groupKindOf, isResolved } from "../../src/model/index.js";
import type { Facts, OwnKind, WebhookRule } from "../../src/model/index.js";
import { conforms, exempt, unknown, violates, violationsOf, type Judgement, type Verdict } from "./verdict.js";
import { causeOf, judgeWebhooks, missedKinds, type Wiring } from "./webhooks.js";

export default defineRule({
  id: "wiring/webhook-target",
  summary: "No rule of an admission webhook matches the kind that it is for, so it is never called for that kind.",
  check: (facts) => violationsOf(judgeTargets(facts)),
});

export function judgeTargets(facts: Facts): Verdict[] {
  return judgeWebhooks(facts, (wiring) => judge(wiring, facts.ownKinds));
}

function judge(wiring: Wiring, ownKinds: readonly OwnKind[]): Judgement {
  const { webhook, kinds, serving } = wiring;
  const own = ownKinds.find((each) => kinds.some((kind) => groupKindOf(kind) === groupKindOf(each)));
  if (!own) return exempt("its path is for no kind that has its type and its CRD here");
  if (webhook.rules.length === 0) return exempt("it has no rules");
  const [kind] = missedKinds(wiring, webhook, ownKinds);
  if (!kind) return conforms(`its rules match ${own.name}`);

  const written = webhook.rules.flatMap(({ groups, versions, resources }) => [...groups, ...versions, ...resources]);
  const versions = kind.versions.map(({ name }) => name);
  if (![...written, ...versions].every(isResolved))
    return unknown("its rules or the CRD's versions can't be evaluated");

  const marker = webhook.markers.find((each) => missedKinds(wiring, each, ownKinds).length > 0);
  const caution =
    serving === "unserved"
      ? "Nothing serves its path either, so mend that first, or the corrected rule will send writes to a dead end."
      : "That switches on a check which has never run, so test it first.";
  return violates(`no rule of it matches ${kind.name}`, {
    at: (marker ?? webhook).at,
    cause: causeOf(wiring),
    message:
      `The ${webhook.type} webhook ${webhook.name} is for ${kind.name}, but matches ${webhook.rules.map(describe).join(" and ")}, ` +
      `so it is never called for that kind. Match ${kind.plural} of ${kind.group} at ${versions.join(" or ")}. ${caution}`,
    related: [
      ...(marker ? [{ at: webhook.at, note: "the webhook as it is installed" }] : []),
      { at: kind.at, note: `the CRD of ${kind.name}` },
    ],
  });
}

function describe({ groups, versions, resources }: WebhookRule): string {
  return `${resources.join(", ")} of ${groups.join(", ") || "the core group"} at ${versions.join(", ")}`;
}
