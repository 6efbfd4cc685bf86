import { defineRule } from "../../src/model/index.js";
import type { Fix, CaInjection, CertSetup, ObjectSummary } from "../../src/model/index.js";
import { unlessMixed } from "./mixed.js";
import { compare, sourceOf } from "./names.js";
import { describe, lineKey, violationAt } from "./violations.js";
import type { Evidence } from "./violations.js";
import { wranglerRequests } from "./wrangler.js";
import type { WranglerRequest } from "./wrangler.js";

export default defineRule({
  id: "certs/leftover",
  summary: "A Service has moved to wrangler, but a piece of cert-manager that served it remains.",

  check({ certSetups: setups }, settings) {
    return unlessMixed(setups, settings, (request) => {
      const evidence = [
        ...unusedInjections(request).map((unused) => explainUnused(request, unused)),
        ...oldCertificates(request),
        ...unusedIssuers(request),
      ];
      const violation = violationAt(request, evidence, "warning");
      return violation && { ...violation, fix: () => removeInjections(request, setups) };
    });
  },
});

interface UnusedInjection {
  readonly object: ObjectSummary;
  readonly injection: CaInjection;
}

function unusedInjections({ setup, service, references }: WranglerRequest): UnusedInjection[] {
  return [service, ...references.map(({ object }) => object)].flatMap((object) =>
    object.injections
      // The API server's CA is never missing, but cainjector does not look at Services.
      .filter((injection) =>
        injection.from === "apiserver" ? object === service : sourceOf(setup, injection) === "absent",
      )
      .map((injection) => ({ object, injection })),
  );
}

function explainUnused({ service }: WranglerRequest, { object, injection }: UnusedInjection): Evidence {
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

function oldCertificates({ service, secret, certificatesForService }: WranglerRequest): Evidence[] {
  const own = { name: secret.text, namespace: service.namespace };
  return certificatesForService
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

function unusedIssuers({ setup, service }: WranglerRequest): Evidence[] {
  if (setup.certificates.length > 0 || setup.incomplete) return [];
  return setup.issuers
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

/** There is a fix only if no object needs the annotation. One line of a base or a template may serve several installs. */
function removeInjections(request: WranglerRequest, setups: readonly CertSetup[]): Fix | undefined {
  const byLine = new Map(unusedInjections(request).map(({ injection }) => [lineKey(injection.at), injection]));
  const unused = new Set(
    setups
      .flatMap(wranglerRequests)
      .flatMap(unusedInjections)
      .map(({ injection }) => injection),
  );
  const needed = setups
    .flatMap((setup) => setup.certManagerObjects.flatMap(({ injections }) => injections))
    .some((injection) => byLine.has(lineKey(injection.at)) && !unused.has(injection));
  // Neighbouring annotations go in one edit.
  const removals = [...byLine.values()].flatMap((injection) => injection.removal() ?? []);
  const edits = [...new Map(removals.map((edit) => [lineKey(edit), edit])).values()];
  if (request.setup.incomplete || needed || edits.length === 0) return undefined;
  return { description: `Remove the cert-manager annotation${byLine.size > 1 ? "s" : ""}`, edits };
}
