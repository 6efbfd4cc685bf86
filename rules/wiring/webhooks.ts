// What the two webhook rules share: which kind a webhook is for, and whether anything serves it.
import { CORE_GROUP, groupKindOf, hasPath, isBuiltInGroup, isResolved } from "../../src/model/index.js";
import type {
  AdmissionWebhook,
  Facts,
  Kind,
  OwnKind,
  Unresolved,
  WebhookRoute,
  WebhookRule,
  WebhookSource,
  WiredInstall,
} from "../../src/model/index.js";
import { doubtAboutFields, exempt, judgeInstalls, unknown, type Judgement, type Verdict } from "./verdict.js";

/** A webhook that calls a Service, with what the Go code says of its path. */
export interface Wiring {
  readonly webhook: AdmissionWebhook;
  readonly path: string;
  /** Those that give the path, whether they serve it or not. */
  readonly routes: readonly WebhookRoute[];
  /** What the path is for. There are several only where the path can't tell them apart. */
  readonly kinds: readonly Kind[];
  readonly serving: "served" | "unserved" | "not-ours" | Unresolved;
}

/** `/validate-GROUP-VERSION-KIND`, as the builder writes it. */
const USUAL_PATH = /^\/(?:mutate|validate)-(?:(.*)-)?v\d+(?:(?:alpha|beta)\d+)?-([a-z\d]+)$/;

export function judgeWebhooks(facts: Facts, judge: (wiring: Wiring, install: WiredInstall) => Judgement): Verdict[] {
  const judgeOne = (webhook: AdmissionWebhook, install: WiredInstall): Judgement => {
    const { name, path } = webhook;
    if (path === undefined) return exempt("it calls a URL");
    if (!isResolved(name + path)) return unknown("its name or its path can't be evaluated");
    const judgement = judge(wiringOf(webhook, path, facts), install);
    const doubt = judgement.state !== "exempt" && doubtAboutFields(install, webhook);
    return doubt ? unknown(doubt) : judgement;
  };
  return judgeInstalls(facts.wiredInstalls, (install) =>
    (install.isDeployed ? install.webhooks : []).map((webhook) => ({
      kind: "webhook",
      key: `${webhook.type} ${webhook.name}`,
      subject: webhook.name,
      at: webhook.markers[0]?.at ?? webhook.at,
      ...judgeOne(webhook, install),
    })),
  );
}

function wiringOf(webhook: AdmissionWebhook, path: string, { webhookRoutes, ownKinds }: Facts): Wiring {
  const routes = webhookRoutes.filter((route) => hasPath(route, path));
  const built = routes.flatMap(({ kind }) => kind ?? []);
  const [, group = "", name] = USUAL_PATH.exec(path) ?? [];
  const spells = (each: string) => each.replaceAll(".", "-") === group;
  // An own kind may share its name with Cluster API's Cluster, or with a Deployment.
  const isOfOthers = webhook.rules.some(({ groups }) => groups.some((each) => spells(each) && isWellKnown(each)));
  const named = ownKinds.filter((kind) => kind.name.toLowerCase() === name && (spells(kind.group) || !isOfOthers));
  const certain = built.length > 0 ? built : named.filter((kind) => spells(kind.group));
  const likely = certain.length > 0 ? certain : named;

  const wiring = { webhook, path, routes };
  if (routes.some(({ isReached, lacks }) => isReached && !lacks))
    return { ...wiring, kinds: certain, serving: "served" };
  const hasBuilder = (own: OwnKind) => webhookRoutes.some(({ kind }) => kind && groupKindOf(kind) === groupKindOf(own));
  const matched = ownKinds.filter((kind) => hasBuilder(kind) && webhook.rules.some((rule) => names(rule, kind)));
  if (likely.length + matched.length === 0) return { ...wiring, kinds: [], serving: "not-ours" };
  const doubt = webhook.mayBeServed([...likely, ...matched]);
  return { ...wiring, kinds: doubt ? certain : likely, serving: doubt ?? "unserved" };
}

function isWellKnown(group: string): boolean {
  return isBuiltInGroup(group) || group === CORE_GROUP;
}

/** A wildcard says nothing of whose webhook it is. */
function names(rule: WebhookRule, kind: OwnKind): boolean {
  return matches(rule, kind) && rule.resources.some((resource) => resource.split("/")[0] === kind.plural);
}

/** As the API server compares them. A subresource counts, and so does any version that the CRD lists. */
export function matches({ groups, versions, resources }: WebhookRule, kind: OwnKind): boolean {
  const has = (entries: readonly string[], wanted: string) => entries.includes(wanted) || entries.includes("*");
  const plurals = resources.map((resource) => resource.replace(/\/.*/, ""));
  return has(groups, kind.group) && has(plurals, kind.plural) && kind.versions.some(({ name }) => has(versions, name));
}

/** The own kinds that a webhook is for and never gets. Empty unless that holds for all that it may be for. */
export function missedKinds({ kinds }: Wiring, { rules }: WebhookSource, ownKinds: readonly OwnKind[]): OwnKind[] {
  const own = kinds.map((kind) => ownKinds.find((each) => groupKindOf(each) === groupKindOf(kind)));
  const isMissed = (kind: OwnKind | undefined): kind is OwnKind => !!kind && !rules.some((rule) => matches(rule, kind));
  return rules.length > 0 && own.every(isMissed) ? own : [];
}

/** The builder that would serve the path, if it were reached or had the handler. */
export function idleRouteOf({ routes, serving }: Wiring): WebhookRoute | undefined {
  return serving === "unserved" ? (routes.find(({ isReached }) => isReached) ?? routes[0]) : undefined;
}

/** Webhooks that wait for one setup function share a review comment, and so do the two findings on one webhook. */
export function causeOf(wiring: Wiring): string {
  const setup = idleRouteOf(wiring)?.setup;
  const { type, name } = wiring.webhook;
  return setup ? `webhooks of ${setup.name} in ${setup.at.path}` : `${type} webhook ${name}`;
}
