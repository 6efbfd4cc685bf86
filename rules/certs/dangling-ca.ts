import { defineRule, readable } from "../../src/model/index.js";
import type { WebhookReference, CaInjection, CertSetup, Violation } from "../../src/model/index.js";
import { indexBy, sourceOf } from "./names.js";
import { describe, mostSevere, messageIn, relatedOf, lineKey } from "./violations.js";

export default defineRule({
  id: "certs/dangling-ca",
  summary: "An inject-ca-from annotation names a Certificate that is not installed.",

  check({ certSetups: setups }) {
    // One patch often annotates many CRDs, and one edit fixes them all.
    return mostSevere(setups.flatMap(danglingIn), ({ at }) => lineKey(at)).values();
  },
});

function danglingIn(setup: CertSetup): Violation[] {
  // Without a Certificate and the Service, the install is likely a part of something larger.
  if (setup.incomplete || setup.uncertain || setup.certificates.length === 0) return [];
  const servicesAt = indexBy(setup.services, (service) => (service.wranglerSecret ? [] : [service]));

  return setup.webhookReferences
    .filter(({ calls }) => calls.some((call) => servicesAt(call).length > 0))
    .flatMap((reference) =>
      reference.injections
        .filter(({ from, isShadowed }) => from === "certificate" && !isShadowed)
        .filter((injection) => sourceOf(setup, injection) === "absent")
        .map((injection) => violation(setup, reference, injection)),
    );
}

function violation(setup: CertSetup, reference: WebhookReference, injection: CaInjection): Violation {
  const services = new Set(reference.calls.map(({ name }) => name));
  const written = injection.text.slice(injection.text.indexOf("/") + 1);
  const likely = setup.certificates.filter(
    ({ name, secretName, dnsNames }) =>
      name.endsWith(written) ||
      secretName.text === written ||
      dnsNames.some(({ text }) => services.has(text.split(".")[0] ?? "")),
  );
  const candidates = likely.length > 0 ? likely : setup.certificates;
  const [only, another] = candidates;
  const wanted = only && !another ? `${only.namespace ?? "NAMESPACE"}/${only.name}` : "a Certificate as NAMESPACE/NAME";
  return {
    key: reference.key,
    renamable: true,
    subject: readable(reference.name),
    at: injection.at,
    severity: "warning",
    message: messageIn(
      setup,
      `${describe(reference)} takes its CA from ${injection.text}, but no such Certificate is installed with it, so it ` +
        `gets no caBundle and calls to its Service fail. Name ${wanted} instead.`,
    ),
    related: relatedOf(candidates.map((certificate) => ({ at: certificate.at, note: describe(certificate) }))),
  };
}
