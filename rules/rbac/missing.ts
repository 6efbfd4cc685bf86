import { listed, allows, defineRule, VERB_PHRASES, type Need } from "../../src/model/index.js";
import { explain, installsDo } from "./remedy.js";
import { shortfallsIn, type Shortfall } from "./shortfalls.js";

export default defineRule({
  id: "rbac/missing",
  summary: "The code makes a request that an install does not grant.",

  *check({ managerInstalls, generatedRoles }) {
    for (const shortfall of shortfallsIn(managerInstalls, ({ cause }) => cause !== "owner-reference")) {
      const { need } = shortfall.refusals[0];
      const { does, consequence, otherwise = "" } = wordsFor(need, shortfall.subject);
      const { remedy, ...placed } = explain(shortfall, generatedRoles, does);
      const message = `${need.caller.name} ${does}, but ${lackOf(shortfall)}. ${consequence} ${remedy}.${otherwise}`;
      yield { ...placed, severity: "warning", message };
    }
  },
});

function wordsFor({ cause, call, requests }: Need, subject: string) {
  if (cause === "event") {
    const consequence = call.verb === "patch" ? "An event that repeats is dropped." : "The events are dropped.";
    return { does: `records ${subject}`, consequence };
  }
  if (cause === "leader-election") {
    return {
      does: `elects a leader with ${subject}`,
      consequence: "It never becomes or stays leader, so no controller runs.",
    };
  }
  const does = `${VERB_PHRASES[call.verb]} ${subject}`;
  const fillsCache = call.client === "cached" && requests.length > 1;
  if (!fillsCache) return { does, consequence: "The API server refuses the request as Forbidden." };
  const consequence = "The cache can't be filled or kept current.";
  if (call.verb === "watch") return { does, consequence };
  const otherwise = ` Or put ${call.kind?.name} in the client's \`Cache.DisableFor\`, so that get is enough.`;
  return { does: `${does} through the cache`, consequence, ...(call.verb === "get" && { otherwise }) };
}

function lackOf(shortfall: Shortfall): string {
  const { refusals, grantedBy } = shortfall;
  const [{ workload, request }] = refusals;
  const verbs = listed([...new Set(refusals.map((each) => each.request.verb))]);
  const isNarrow = workload.grants.items.some((grant) => allows(grant, { ...request, clusterWide: false }));
  const scope = isNarrow ? " in all namespaces, which the manager serves" : "";
  return `${installsDo(shortfall)} not grant ${verbs}${scope}${grantedBy ? `, though ${grantedBy.name} does` : ""}`;
}
