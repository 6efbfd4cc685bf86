import { defineRule, rank } from "../../src/model/index.js";
import type { Settings, CertSetup, Violation } from "../../src/model/index.js";
import { sourceOf } from "./names.js";
import { describe, gravest, objectAtSite, violationAt } from "./verdict.js";
import type { Evidence } from "./verdict.js";
import { wranglerServices } from "./wrangler.js";
import type { WranglerService } from "./wrangler.js";

export default defineRule({
  id: "certs/mixed",
  summary: "wrangler and cert-manager both write one Secret or one caBundle.",
  gates: true,

  check({ certSetups: units }, settings) {
    return gravest(units.flatMap(wranglerServices).flatMap((served) => judge(served, settings) ?? [])).values();
  },
});

/** Applies a lesser rule to each wrangler Service, unless this one says as much about it already. */
export function unlessMixed(
  units: readonly CertSetup[],
  settings: Settings,
  judgeLesser: (served: WranglerService) => Violation | undefined,
): Violation[] {
  const judged = units.flatMap(wranglerServices).map((served) => ({ served, mixed: judge(served, settings) }));
  const mixedAnywhere = gravest(judged.flatMap(({ mixed }) => mixed ?? []));
  const lesser = gravest(judged.flatMap(({ served }) => judgeLesser(served) ?? []));
  return [...lesser.values()].filter((violation) => {
    const mixed = mixedAnywhere.get(objectAtSite(violation));
    return !mixed || rank(mixed.severity) < rank(violation.severity);
  });
}

function judge(served: WranglerService, { certs }: Settings): Violation | undefined {
  const evidence = [...secretWriters(served), ...bundleWriters(served), ...(certs.exclusive ? anyPiece(served) : [])];
  return violationAt(served, evidence, "error");
}

function secretWriters({ service, secret, rivals }: WranglerService): Evidence[] {
  return rivals.map(({ object, certain }) => ({
    certain,
    fault:
      `${describe(service)} asks wrangler for Secret ${secret.text}, and ${describe(object)} asks cert-manager for ` +
      `the same one, so each keeps replacing the other's certificate`,
    remedy: `Remove either this annotation or ${object.kind === "Certificate" ? "the Certificate" : `that Secret from the ${object.kind}`}`,
    related: [{ at: object.secretName.at, note: `cert-manager writes Secret ${secret.text}` }],
  }));
}

function bundleWriters({ unit, service, references }: WranglerService): Evidence[] {
  return references.flatMap(({ object: reference, certain }) =>
    reference.injections.flatMap((injection) => {
      const source = injection.from === "apiserver" ? { certain: true } : sourceOf(unit, injection);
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

function anyPiece({ unit, service }: WranglerService): Evidence[] {
  return [...unit.certificates, ...unit.certManagerObjects].map((object) => ({
    certain: !object.uncertain,
    fault: `${describe(service)} uses wrangler while ${describe(object)} uses cert-manager, and certs.exclusive allows only one of them`,
    remedy: "Move everything to one issuer",
    related: [{ at: object.injections[0]?.at ?? object.at, note: `${describe(object)} uses cert-manager` }],
  }));
}
