// The Certificates that cert-manager creates for an annotated Ingress, Gateway or ListenerSet.
import { entriesAt, isResolved, itemsAt, nodeAt, textAt, UNKNOWN } from "../../model/index.js";
import type { Certificate, LocatedText, ObjectSummary, YamlNode } from "../../model/index.js";
import { certManagerAnnotation } from "./annotations.js";
import { fieldAt, fieldsAt } from "./field.js";
import type { SummarizedObject } from "./issuing.js";

/** Undefined where it depends on a value that is unknown, or on how cert-manager is configured. */
type Verdict = boolean | undefined;

export function impliedByIngress(ingress: SummarizedObject): Certificate[] {
  if (!namesOneIssuer(ingress)) return [];
  const blocks = itemsAt(ingress.node, "spec", "tls");
  const names = blocks.map((block) => textAt(block, "secretName") ?? "").filter((name) => !name.includes(UNKNOWN));
  // cert-manager refuses the whole Ingress if two blocks share a Secret.
  if (new Set(names).size < names.length) return [];

  return blocks.flatMap((block) => {
    const secretName = fieldAt(block, "secretName");
    const isIssued = isGiven(block, "hosts");
    if (!secretName || isIssued === false) return [];
    return implied(ingress.object, secretName, fieldsAt(block, "hosts"), isIssued);
  });
}

export function impliedByGateway(gateway: SummarizedObject): Certificate[] {
  return namesOneIssuer(gateway) ? impliedByListeners(gateway) : [];
}

/** A ListenerSet that names no issuer takes that of its Gateway. */
export function impliedByListenerSet(set: SummarizedObject, gateways: readonly SummarizedObject[]): Certificate[] {
  const namespace = textAt(set.node, "spec", "parentRef", "namespace") ?? set.object.namespace;
  const parent = gateways.find(
    ({ object }) => object.name === textAt(set.node, "spec", "parentRef", "name") && object.namespace === namespace,
  );
  const hasOwnIssuer = Boolean(annotationOf(set, "issuer") ?? annotationOf(set, "cluster-issuer"));
  const annotated = hasOwnIssuer ? set : parent;
  return annotated && namesOneIssuer(annotated) ? impliedByListeners(set) : [];
}

/** cert-manager refuses `cluster-issuer` beside any other annotation that names an issuer. */
function namesOneIssuer(source: SummarizedObject): boolean {
  const has = (name: string) => annotationOf(source, name) !== undefined;
  return has("cluster-issuer") ? !["issuer", "issuer-kind", "issuer-group"].some(has) : has("issuer");
}

function impliedByListeners(source: SummarizedObject): Certificate[] {
  const { node, object } = source;
  const ignored = (annotationOf(source, "ignore-tls-listeners") ?? "").split(",").map((name) => name.trim());
  return itemsAt(node, "spec", "listeners").flatMap((listener) => {
    const references = itemsAt(listener, "tls", "certificateRefs");
    const verdicts = [
      isNotIgnored(textAt(listener, "name"), ignored),
      isGiven(listener, "hostname"),
      speaksTls(textAt(listener, "protocol")),
      isOneOf(textAt(listener, "tls", "mode"), ["Terminate"]),
      // One reference that it can't serve makes cert-manager skip the whole listener.
      ...references.flatMap((reference) => [
        isOneOf(textAt(reference, "kind"), ["Secret", ""]),
        isOneOf(textAt(reference, "group"), ["core", ""]),
        isInNamespace(textAt(reference, "namespace"), object.namespace),
      ]),
    ];
    if (verdicts.includes(false)) return [];
    const hostname = fieldAt(listener, "hostname");
    return references
      .flatMap((reference) => fieldAt(reference, "name") ?? [])
      .map((secretName) => implied(object, secretName, hostname ? [hostname] : [], !verdicts.includes(undefined)));
  });
}

/** Whether a field holds a text or a list that is not empty. */
function isGiven(holder: YamlNode, field: string): Verdict {
  const value = nodeAt(holder, field);
  if (value ? value.kind === "unknown" : entriesAt(holder).has(UNKNOWN)) return undefined;
  return itemsAt(value).length > 0 || Boolean(textAt(value));
}

function isNotIgnored(name: string | undefined, ignored: readonly string[]): Verdict {
  if (ignored.join("") === "" || name === undefined) return true;
  if (!name.includes(UNKNOWN) && ignored.includes(name)) return false;
  return [name, ...ignored].every(isResolved) || undefined;
}

/** cert-manager can be configured to serve further protocols. */
function speaksTls(protocol: string | undefined): Verdict {
  if (protocol === undefined || protocol === "HTTPS" || protocol === "TLS") return true;
  return ["HTTP", "TCP", "UDP"].includes(protocol) ? false : undefined;
}

/** A field that is left out gets its default, which is among the allowed values. */
function isOneOf(text: string | undefined, allowed: readonly string[]): Verdict {
  if (text === undefined || allowed.includes(text)) return true;
  return isResolved(text) ? false : undefined;
}

function isInNamespace(named: string | undefined, own: string | undefined): Verdict {
  if (named === undefined) return true;
  return own === undefined || own.includes(UNKNOWN) || (named !== own && !isResolved(own))
    ? undefined
    : isOneOf(named, [own]);
}

function annotationOf({ node }: SummarizedObject, name: string): string | undefined {
  return certManagerAnnotation(nodeAt(node, "metadata"), name);
}

function implied(
  object: ObjectSummary,
  secretName: LocatedText,
  dnsNames: readonly LocatedText[],
  isIssued: Verdict,
): Certificate {
  const uncertain = object.uncertain || !isIssued;
  return { ...object, name: secretName.text, impliedBy: object.name, secretName, dnsNames, uncertain };
}
