// Each Service that asks wrangler for a certificate, with the objects that relate to it.
import type { WebhookReference, Certificate, LocatedText, Service, CertSetup } from "../../src/model/index.js";
import { indexBy } from "./names.js";
import type { Match, Named } from "./names.js";

export interface WranglerRequest {
  readonly setup: CertSetup;
  readonly service: Service;
  /** The annotation. */
  readonly secret: LocatedText;
  /** The objects whose `caBundle` wrangler overwrites. */
  readonly references: readonly Match<WebhookReference>[];
  /** The Certificates for the same Secret. */
  readonly certificatesForSecret: readonly Match<Certificate>[];
  /** The other Services that ask for the same Secret. */
  readonly servicesSharingSecret: readonly Match<Service>[];
  /** The Certificates that have the Service among their DNS names. */
  readonly certificatesForService: readonly Match<Certificate>[];
}

export function wranglerRequests(setup: CertSetup): WranglerRequest[] {
  if (!setup.services.some(({ wranglerSecret }) => wranglerSecret)) return [];
  const patched = setup.webhookReferences.filter(({ kind }) => kind !== "APIService");
  const referencesTo = indexBy(patched, ({ calls }) => calls);
  const certificatesFor = indexBy(setup.certificates, ({ secretName, namespace }) => [
    { name: secretName.text, namespace },
  ]);
  const servicesFor = indexBy(setup.services, ({ wranglerSecret, namespace }) =>
    wranglerSecret ? [{ name: wranglerSecret.text, namespace }] : [],
  );
  const certificatesNaming = indexBy(setup.certificates, servicesNamedBy);

  return setup.services.flatMap((service) => {
    const secret = service.wranglerSecret;
    if (!secret) return [];
    const secretId = { name: secret.text, namespace: service.namespace };
    return {
      setup,
      service,
      secret,
      references: referencesTo(service),
      certificatesForSecret: certificatesFor(secretId),
      servicesSharingSecret: servicesFor(secretId).filter(({ object }) => object !== service),
      certificatesForService: certificatesNaming(service),
    };
  });
}

/** Reads `name`, `name.namespace` and `name.namespace.svc…` as the cluster's DNS does. */
function servicesNamedBy({ dnsNames, namespace: own, forClientsOnly }: Certificate): Named[] {
  if (forClientsOnly) return [];
  return dnsNames.flatMap(({ text }) => {
    const [name = "", namespace, zone] = text.split(".");
    // Without `svc`, only the Certificate's own namespace tells a Service from a domain such as `example.com`.
    if (zone === "svc") return { name, namespace };
    return zone === undefined && (namespace ?? own) === own ? { name, namespace: own } : [];
  });
}
