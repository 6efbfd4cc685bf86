import { defineRule, isResolved, rank } from "../../src/model/index.js";
import type { Settings, CertSetup, Violation } from "../../src/model/index.js";
import { isObjectName, sourceOf } from "./names.js";
import { describe, mostSevere, violationKey, violationAt } from "./violations.js";
import type { Evidence } from "./violations.js";
import { wranglerRequests } from "./wrangler.js";
import type { WranglerRequest } from "./wrangler.js";

export default defineRule({
  id: "certs/mixed",
  summary: "wrangler and cert-manager both write one Secret or one caBundle.",
  gates: true,

  check({ certSetups: setups }, settings) {
    return mostSevere(
      setups.flatMap(wranglerRequests).flatMap((request) => mixedViolation(request, settings) ?? []),
    ).values();
  },
});

/** Runs another rule on each wrangler Service, and drops what certs/mixed already reports at least as severely. */
export function unlessMixed(
  setups: readonly CertSetup[],
  settings: Settings,
  checkOther: (request: WranglerRequest) => Violation | undefined,
): Violation[] {
  const judged = setups
    .flatMap(wranglerRequests)
    .map((request) => ({ request, mixed: mixedViolation(request, settings) }));
  const mixedAnywhere = mostSevere(judged.flatMap(({ mixed }) => mixed ?? []));
  const others = mostSevere(judged.flatMap(({ request }) => checkOther(request) ?? []));
  return [...others.values()].filter((violation) => {
    const mixed = mixedAnywhere.get(violationKey(violation));
    return !mixed || rank(mixed.severity) < rank(violation.severity);
  });
}

function mixedViolation(request: WranglerRequest, { certs }: Settings): Violation | undefined {
  const evidence = [
    ...secretWriters(request),
    ...bundleWriters(request),
    ...(certs.exclusive ? certManagerUses(request) : []),
  ];
  return violationAt(request, evidence, "error");
}

function secretWriters({ service, secret, certificatesForSecret }: WranglerRequest): Evidence[] {
  return certificatesForSecret.map(({ object, certain }) => ({
    certain: certain && (isObjectName(secret.text) || !isResolved(secret.text)),
    fault:
      `${describe(service)} asks wrangler for Secret ${secret.text}, and ${describe(object)} asks cert-manager for ` +
      `the same one, so each keeps replacing the other's certificate`,
    remedy: `Remove either this annotation or ${object.kind === "Certificate" ? "the Certificate" : `that Secret from the ${object.kind}`}`,
    related: [{ at: object.secretName.at, note: `cert-manager writes Secret ${secret.text}` }],
  }));
}

function bundleWriters({ setup, service, references }: WranglerRequest): Evidence[] {
  return references.flatMap(({ object: reference, certain }) =>
    reference.injections.flatMap((injection) => {
      const source = injection.from === "apiserver" ? { certain: true } : sourceOf(setup, injection);
      if (typeof source === "string" || injection.isShadowed) return [];
      return {
        certain: certain && source.certain,
        fault:
          `wrangler and cert-manager both write the caBundle of ${describe(reference)}, which calls ` +
          `${describe(service)}, so calls fail whenever the wrong one wrote last`,
        remedy: `Remove either this annotation or ${injection.annotation}`,
        related: [{ at: injection.at, note: `cert-manager writes the caBundle of ${describe(reference)}` }],
      };
    }),
  );
}

function certManagerUses({ setup, service }: WranglerRequest): Evidence[] {
  return [...setup.certificates, ...setup.certManagerObjects].map((object) => ({
    certain: !object.uncertain,
    fault: `${describe(service)} uses wrangler while ${describe(object)} uses cert-manager, and certs.exclusive allows only one of them`,
    remedy: "Move everything to one issuer",
    related: [{ at: object.injections[0]?.at ?? object.at, note: `${describe(object)} uses cert-manager` }],
  }));
}
