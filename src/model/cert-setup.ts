import type { Edit, Location } from "./finding.js";
import type { InstallOrigin } from "./install.js";

export const WRANGLER_SECRET_NAME = "need-a-cert.cattle.io/secret-name";

/** A text of a manifest and where it was written. It may hold `UNKNOWN`, or a `${VARIABLE}` that equals only itself. */
export interface LocatedText {
  readonly text: string;
  readonly at: Location;
}

/** How one install gets and uses certificates. The report calls it a `unit`. */
export interface CertSetup extends InstallOrigin {
  /** Why objects may be missing, so that no absence is proven. Completes "The install …". */
  readonly incomplete?: string;
  /** Why the objects may differ from what is installed, which rules out an error. Completes "The install …". */
  readonly uncertain?: string;
  /** The kind of some object is unknown. It may be the source of any inject annotation. */
  readonly holdsUnknownObject: boolean;
  readonly services: readonly Service[];
  readonly webhookReferences: readonly WebhookReference[];
  readonly workloads: readonly Workload[];
  /** Those that an Ingress, a Gateway or a ListenerSet implies too. */
  readonly certificates: readonly Certificate[];
  /** Issuers and ClusterIssuers. */
  readonly issuers: readonly Issuer[];
  /** The Secrets that let cainjector read them, as objects or through a Certificate's template. */
  readonly injectableSecrets: readonly ObjectSummary[];
  /** Every object that is of cert-manager's API groups or carries one of its inject annotations. */
  readonly certManagerObjects: readonly ObjectSummary[];
}

/** Names an object. A missing namespace is chosen by whoever applies the install. */
export interface ObjectReference {
  readonly name: string;
  readonly namespace: string | undefined;
  readonly at: Location;
}

export interface ObjectSummary extends ObjectReference {
  readonly kind: string;
  /** Its kind and its name as first written, which neither a prefix nor a move to another namespace changes. */
  readonly key: string;
  /** It exists only under a condition that could not be evaluated. */
  readonly uncertain: boolean;
  readonly injections: readonly CaInjection[];
}

/** An annotation that asks cert-manager's cainjector for a `caBundle`. */
export interface CaInjection extends LocatedText {
  readonly annotation: string;
  readonly from: "certificate" | "secret" | "apiserver";
  /** cainjector reads another annotation of the object first, and never this one. */
  readonly isShadowed: boolean;
  /** Deletes the annotation from its file, if it is written out there. */
  readonly removal: () => Edit | undefined;
}

export interface Service extends ObjectSummary {
  /** The Secret that it asks wrangler for. */
  readonly wranglerSecret: LocatedText | undefined;
  /** The further names that it asks wrangler for. */
  readonly extraDnsNames: readonly string[];
  readonly selector: ReadonlyMap<string, string>;
  /** The numbers or names of the pods' ports that it leads to. */
  readonly targetPorts: ReadonlySet<string>;
}

/** A webhook configuration, a CRD with a conversion webhook, or an APIService. */
export interface WebhookReference extends ObjectSummary {
  readonly calls: readonly ObjectReference[];
}

export interface Workload extends ObjectSummary {
  readonly podLabels: ReadonlyMap<string, string>;
  /** Whatever may name a Secret: the references of volumes and variables, and the words of flags and values. */
  readonly secretNames: readonly string[];
  readonly containers: readonly Container[];
}

export interface Container {
  /** The numbers and names of those that it declares. */
  readonly ports: readonly string[];
  /** The Secrets mounted where a webhook server looks for its certificate. */
  readonly servingSecrets: readonly LocatedText[];
  /** A flag that could not be evaluated may name another directory or Secret. */
  readonly hasUnknownFlags: boolean;
}

export interface Issuer extends ObjectSummary {
  /** Whether another object of the install names it as its issuer, as a CSI volume, a FieldPath or a custom resource may. */
  readonly isNamed: () => boolean;
}

/** An implied Certificate has the kind of the object that implies it, and the name of its Secret. */
export interface Certificate extends ObjectSummary {
  readonly secretName: LocatedText;
  readonly dnsNames: readonly LocatedText[];
  /** The name of the Ingress, Gateway or ListenerSet. */
  readonly impliedBy?: string;
  /** Its `usages` let it identify a client, and no server. */
  readonly forClientsOnly?: boolean;
}
