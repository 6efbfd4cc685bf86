import {
  entriesAt,
  isResolved,
  itemsAt,
  mayHideKinds,
  nodeAt,
  textAt,
  UNKNOWN,
  WRANGLER_SECRET_NAME,
} from "../../model/index.js";
import type {
  CertSetup,
  KubeObject,
  ObjectReference,
  RenderedInstall,
  Service,
  Tree,
  WebhookReference,
  YamlNode,
} from "../../model/index.js";
import {
  CERT_MANAGER_GROUPS,
  annotationsOf,
  certManagerAnnotation,
  injectionsOf,
  annotationLocation,
} from "./annotations.js";
import { fieldAt, textsByKey } from "./field.js";
import { impliedByGateway, impliedByIngress, impliedByListenerSet } from "./implied-certificates.js";
import { certificateOf, issuersOf } from "./issuing.js";
import type { SummarizedObject } from "./issuing.js";
import { workloadOf } from "./workload.js";

const WRANGLER_DNS_NAME = "need-a-cert.cattle.io/dns-name";
const GATEWAY_GROUPS = ["gateway.networking.k8s.io"];
const WEBHOOK_KINDS = ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"];
const ISSUER_GROUPS = CERT_MANAGER_GROUPS.flatMap((group) => [group, `acme.${group}`]);

/** The kinds that make cert-manager issue a certificate. */
const ISSUING_KINDS = ["Certificate", "Ingress", "Gateway", "ListenerSet"];

/** Reduces an install to what the certs rules read. `tree` holds its sources. */
export function certSetupOf(tree: Tree, { name, at, values, condition, objects }: RenderedInstall): CertSetup {
  const all = objects.items.map((object) => summarize(tree, object));
  const ofKind = (groups: readonly string[], ...kinds: string[]) =>
    all.filter(({ group, object }) => groups.includes(group) && kinds.includes(object.kind));
  const certificates = ofKind(CERT_MANAGER_GROUPS, "Certificate");
  const gateways = ofKind(GATEWAY_GROUPS, "Gateway");

  return {
    name,
    at,
    values,
    condition,
    incomplete: objects.unresolved.find((gap) => mayHideKinds(gap, ISSUING_KINDS))?.reason,
    uncertain: objects.unresolved.find(({ mayHide }) => mayHide.includes("field"))?.reason,
    holdsUnknownObject: objects.items.some(({ kind }) => !isResolved(kind)),
    services: ofKind([""], "Service").map(serviceOf),
    webhookReferences: all.map(webhookReferenceOf).filter(({ calls }) => calls.length > 0),
    workloads: all.flatMap(({ node, object }) => workloadOf(node, object) ?? []),
    certificates: [
      ...certificates.map(certificateOf),
      ...ofKind(["networking.k8s.io", "extensions"], "Ingress").flatMap(impliedByIngress),
      ...gateways.flatMap(impliedByGateway),
      ...ofKind(GATEWAY_GROUPS, "ListenerSet").flatMap((set) => impliedByListenerSet(set, gateways)),
    ],
    issuers: issuersOf(ofKind(CERT_MANAGER_GROUPS, "Issuer", "ClusterIssuer"), all),
    injectableSecrets: [
      ...ofKind([""], "Secret").flatMap(({ node, object }) =>
        allowsInjection(nodeAt(node, "metadata")) ? object : [],
      ),
      ...certificates
        .filter(({ node }) => allowsInjection(nodeAt(node, "spec", "secretTemplate")))
        .map(({ node, object }) => ({ ...object, name: textAt(node, "spec", "secretName") ?? UNKNOWN })),
    ],
    certManagerObjects: all
      .filter(({ group, object }) => ISSUER_GROUPS.includes(group) || object.injections.length > 0)
      .map(({ object }) => object),
  };
}

function summarize(
  tree: Tree,
  { group, kind, name, writtenName, namespace, at, node, uncertain }: KubeObject,
): SummarizedObject {
  const object = {
    kind,
    key: `${kind}/${writtenName}`,
    // Without a name it gets a generated one.
    name: name || UNKNOWN,
    namespace,
    at,
    uncertain,
    injections: injectionsOf(tree, node),
  };
  return { node, group, object };
}

function serviceOf({ node, object }: SummarizedObject): Service {
  const annotations = annotationsOf(node);
  const secret = annotations.get(WRANGLER_SECRET_NAME);
  const text = textAt(secret?.value);
  return {
    ...object,
    // An unknown annotation may turn out empty, and then wrangler does nothing.
    uncertain: object.uncertain || text === UNKNOWN,
    wranglerSecret: secret && text ? { text, at: annotationLocation(secret, node) } : undefined,
    extraDnsNames: [...textsByKey(annotations)].flatMap(([key, name]) =>
      key.startsWith(WRANGLER_DNS_NAME) ? name : [],
    ),
    selector: textsByKey(entriesAt(node, "spec", "selector")),
    targetPorts: new Set(
      itemsAt(node, "spec", "ports").flatMap((port) => textAt(port, "targetPort") ?? textAt(port, "port") ?? []),
    ),
  };
}

function webhookReferenceOf(source: SummarizedObject): WebhookReference {
  const calls = serviceReferences(source).flatMap((service): ObjectReference | [] => {
    const name = fieldAt(service, "name");
    return name ? { name: name.text, namespace: textAt(service, "namespace") || undefined, at: name.at } : [];
  });
  return { ...source.object, calls };
}

function serviceReferences({ node, group, object: { kind } }: SummarizedObject): (YamlNode | undefined)[] {
  if (group === "admissionregistration.k8s.io" && WEBHOOK_KINDS.includes(kind)) {
    return itemsAt(node, "webhooks").map((webhook) => nodeAt(webhook, "clientConfig", "service"));
  }
  if (group === "apiextensions.k8s.io" && kind === "CustomResourceDefinition") {
    const conversion = nodeAt(node, "spec", "conversion");
    if (textAt(conversion, "strategy") === "None") return [];
    return [
      nodeAt(nodeAt(conversion, "webhook", "clientConfig") ?? nodeAt(conversion, "webhookClientConfig"), "service"),
    ];
  }
  return group === "apiregistration.k8s.io" && kind === "APIService" ? [nodeAt(node, "spec", "service")] : [];
}

function allowsInjection(metadata: YamlNode | undefined): boolean {
  return certManagerAnnotation(metadata, "allow-direct-injection") === "true";
}
