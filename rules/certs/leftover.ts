import { defineRule } from "../../src/model/index.js";
import type { Fix, CaInjection, CertSetup, ObjectSummary } from "../../src/model/index.js";
import { unlessMixed } from "./mixed.js";
import { compare, sourceOf } from "./names.js";
import { describe, siteOf, violationAt } from "./verdict.js";
import type { Evidence } from "./verdict.js";
import { wranglerServices } from "./wrangler.js";
import type { WranglerService } from "./wrangler.js";

export default defineRule({
  id: "certs/leftover",
  summary: "A Service has moved to wrangler, but a piece of cert-manager that served it remains.",

  check({ certSetups: units }, settings) {
    return unlessMixed(units, settings, (served) => {
      const evidence = [
        ...idleInjections(served).map((idle) => explainIdle(served, idle)),
        ...oldCertificates(served),
        ...idleIssuers(served),
      ];
      const violation = violationAt(served, evidence, "warning");
      return violation && { ...violation, fix: () => removeInjections(served, units) };
    });
  },
});

interface Idle {
  readonly object: ObjectSummary;
  readonly injection: CaInjection;
}

function idleInjections({ unit, service, references }: WranglerService): Idle[] {
  return [service, ...references.map(({ object }) => object)].flatMap((object) =>
    object.injections
      // The API server's CA is never missing, but cainjector does not look at Services.
      .filter((injection) =>
        injection.from === "apiserver" ? object === service : sourceOf(unit, injection) === "absent",
      )
      .map((injection) => ({ object, injection })),
  );
}

function explainIdle({ service }: WranglerService, { object, injection }: Idle): Evidence {
  const missing = {
    certificate: "No such Certificate is installed with it",
    secret: "No such Secret that allows direct injection is installed with it",
    apiserver: "cert-manager ignores it on a Service",
  };
  const risk = object === service ? "" : ", but one that survives in a cluster would overwrite wrangler's caBundle";
  return {
    certain: true,
    fault:
      `wrangler issues the certificate of ${describe(service)}, but ${object === service ? "it" : describe(object)} ` +
      `keeps ${injection.annotation}: ${injection.text}. ${missing[injection.from]}${risk}`,
    remedy: "Remove that annotation",
    related: [{ at: injection.at, note: `left on ${describe(object)}` }],
  };
}

function oldCertificates({ service, secret, namedBy }: WranglerService): Evidence[] {
  const own = { name: secret.text, namespace: service.namespace };
  return namedBy
    .filter(({ object }) => compare({ name: object.secretName.text, namespace: object.namespace }, own) === "different")
    .map(({ object, certain }) => ({
      certain,
      fault:
        `wrangler issues the certificate of ${describe(service)}, but ${describe(object)} still has cert-manager ` +
        `issue another one for it, which its callers will not trust`,
      remedy: `Remove the ${object.kind}, or this Service from its DNS names`,
      related: [{ at: object.at, note: `${describe(object)} names the Service` }],
    }));
}

function idleIssuers({ unit, service }: WranglerService): Evidence[] {
  if (unit.certificates.length > 0 || unit.incomplete) return [];
  return unit.issuers
    .filter((issuer) => !issuer.isNamed())
    .map((issuer) => ({
      certain: !issuer.uncertain,
      fault:
        `wrangler issues the certificate of ${describe(service)}, but ${describe(issuer)} remains with no ` +
        `Certificate to sign, so the install fails where cert-manager is absent`,
      remedy: `Remove the ${issuer.kind}`,
      related: [{ at: issuer.at, note: `${describe(issuer)} signs nothing` }],
    }));
}

/** Only if every object that gets an annotation can spare it: a base or a template serves other units too. */
function removeInjections(served: WranglerService, units: readonly CertSetup[]): Fix | undefined {
  const bySite = new Map(idleInjections(served).map(({ injection }) => [siteOf(injection.at), injection]));
  const spare = new Set(
    units
      .flatMap(wranglerServices)
      .flatMap(idleInjections)
      .map(({ injection }) => injection),
  );
  const needed = units
    .flatMap((unit) => unit.certManagerObjects.flatMap(({ injections }) => injections))
    .some((injection) => bySite.has(siteOf(injection.at)) && !spare.has(injection));
  // Neighbouring annotations go in one edit.
  const removals = [...bySite.values()].flatMap((injection) => injection.removal() ?? []);
  const edits = [...new Map(removals.map((edit) => [siteOf(edit), edit])).values()];
  if (served.unit.incomplete || needed || edits.length === 0) return undefined;
  return { description: `Remove the cert-manager annotation${bySite.size > 1 ? "s" : ""}`, edits };
}
