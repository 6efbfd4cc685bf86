// Which fields each transformer touches. The defaults are kustomize's own, cut down to the objects'
// metadata and to how pods, Services, Secrets, ConfigMaps, accounts and roles refer to each other.
import { itemsAt, textAt } from "../yaml/index.js";
import type { ObjectId, YamlNode } from "../yaml/index.js";

/** An absent part matches anything. */
interface KindSpec {
  readonly group?: string;
  readonly version?: string;
  readonly kind?: string;
}

export interface FieldSpec extends KindSpec {
  readonly steps: readonly string[];
  readonly create: boolean;
}

/** A field that holds the name of an object of the kind `to`. */
export interface ReferenceSpec extends FieldSpec {
  readonly to: KindSpec;
}

const SECTIONS = [
  "namespace",
  "namePrefix",
  "nameSuffix",
  "commonLabels",
  "templateLabels",
  "commonAnnotations",
  "varReference",
] as const;

export type Configuration = Record<(typeof SECTIONS)[number], readonly FieldSpec[]> & {
  readonly nameReference: readonly ReferenceSpec[];
};

const CONTROLLERS = ["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController", "Job"];

const field = (path: string, kind?: string): FieldSpec => ({ kind, steps: splitSpecPath(path), create: false });
const created = (path: string, kind?: string): FieldSpec => ({ ...field(path, kind), create: true });
const inPods = (path: string) => [
  field(`spec/${path}`, "Pod"),
  field(`spec/jobTemplate/spec/template/spec/${path}`, "CronJob"),
  ...CONTROLLERS.map((kind) => field(`spec/template/spec/${path}`, kind)),
];
const inContainers = (path: string) => [...inPods(`containers/${path}`), ...inPods(`initContainers/${path}`)];
const inBindings = (path: string) => [field(path, "RoleBinding"), field(path, "ClusterRoleBinding")];
const references = (kind: string, specs: FieldSpec[]) =>
  specs.map((spec) => ({ ...spec, to: { kind, version: "v1" } }));
const roleReferences = (kind: string, specs: FieldSpec[]) =>
  specs.map((spec) => ({ ...spec, to: { kind, group: "rbac.authorization.k8s.io" } }));
const RESOURCE_NAMES = [field("rules/resourceNames", "Role"), field("rules/resourceNames", "ClusterRole")];

export const OWN_LABELS = created("metadata/labels");
const inTemplateMetadata = (key: string) => [
  ...CONTROLLERS.map((kind) => created(`spec/template/metadata/${key}`, kind)),
  created(`spec/jobTemplate/metadata/${key}`, "CronJob"),
  created(`spec/jobTemplate/spec/template/metadata/${key}`, "CronJob"),
];
const TEMPLATE_LABELS = [
  OWN_LABELS,
  ...inTemplateMetadata("labels"),
  created("spec/volumeClaimTemplates[]/metadata/labels", "StatefulSet"),
];
const SELECTORS = [
  { ...created("spec/selector", "Service"), version: "v1" },
  created("spec/selector", "ReplicationController"),
  ...["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet"].map((kind) => created("spec/selector/matchLabels", kind)),
  field("spec/selector/matchLabels", "Job"),
  field("spec/selector/matchLabels", "PodDisruptionBudget"),
  ...["podSelector", "ingress/from/podSelector", "egress/to/podSelector"].map((selector) =>
    field(`spec/${selector}/matchLabels`, "NetworkPolicy"),
  ),
];

export const DEFAULT_CONFIGURATION: Configuration = {
  namespace: [
    created("metadata/name", "Namespace"),
    created("spec/service/namespace", "APIService"),
    field("spec/conversion/webhook/clientConfig/service/namespace", "CustomResourceDefinition"),
  ],
  namePrefix: [field("metadata/name")],
  nameSuffix: [field("metadata/name")],
  commonLabels: [...TEMPLATE_LABELS, ...SELECTORS],
  templateLabels: TEMPLATE_LABELS,
  commonAnnotations: [created("metadata/annotations"), ...inTemplateMetadata("annotations")],
  varReference: [
    field("metadata/labels"),
    field("metadata/annotations"),
    ...["args", "command", "env/value", "volumeMounts/mountPath"].flatMap(inContainers),
    field("spec/tls/hosts", "Ingress"),
    field("spec/tls/secretName", "Ingress"),
  ],
  nameReference: [
    ...references("Service", [
      field("webhooks/clientConfig/service", "MutatingWebhookConfiguration"),
      field("webhooks/clientConfig/service", "ValidatingWebhookConfiguration"),
      field("spec/service/name", "APIService"),
      field("spec/serviceName", "StatefulSet"),
      field("spec/rules/http/paths/backend/service/name", "Ingress"),
      field("spec/defaultBackend/service/name", "Ingress"),
    ]),
    ...references("Secret", [
      ...["volumes/secret/secretName", "volumes/projected/sources/secret/name"].flatMap(inPods),
      ...["env/valueFrom/secretKeyRef/name", "envFrom/secretRef/name"].flatMap(inContainers),
      field("spec/tls/secretName", "Ingress"),
      ...inPods("imagePullSecrets/name"),
      field("imagePullSecrets/name", "ServiceAccount"),
      ...RESOURCE_NAMES,
    ]),
    ...references("ConfigMap", [
      ...["volumes/configMap/name", "volumes/projected/sources/configMap/name"].flatMap(inPods),
      ...["env/valueFrom/configMapKeyRef/name", "envFrom/configMapRef/name"].flatMap(inContainers),
      ...RESOURCE_NAMES,
    ]),
    ...references("PersistentVolumeClaim", inPods("volumes/persistentVolumeClaim/claimName")),
    ...references("ServiceAccount", [...inBindings("subjects"), ...inPods("serviceAccountName")]),
    ...roleReferences("Role", [field("roleRef/name", "RoleBinding")]),
    ...roleReferences("ClusterRole", inBindings("roleRef/name")),
  ],
};

export function isOfKind(id: ObjectId, { group, version, kind }: KindSpec): boolean {
  return (!kind || kind === id.kind) && (!group || group === id.group) && (!version || version === id.version);
}

export function fieldSpecsAt(node: YamlNode | undefined, key: string): FieldSpec[] {
  return itemsAt(node, key).map((spec) => ({
    ...kindSpecOf(spec),
    steps: splitSpecPath(textAt(spec, "path") ?? ""),
    create: textAt(spec, "create") === "true",
  }));
}

/** Reads a file of `configurations`. */
export function configurationOf(node: YamlNode): Configuration {
  const nameReference = itemsAt(node, "nameReference").flatMap((target) =>
    fieldSpecsAt(target, "fieldSpecs").map((spec) => ({ ...spec, to: kindSpecOf(target) })),
  );
  return { ...bySection((section) => fieldSpecsAt(node, section)), nameReference };
}

export function mergeConfigurations(a: Configuration, b: Configuration): Configuration {
  if (a === b || b === DEFAULT_CONFIGURATION) return a;
  const nameReference = union(a.nameReference, b.nameReference);
  return { ...bySection((section) => union(a[section], b[section])), nameReference };
}

function bySection(specsOf: (section: (typeof SECTIONS)[number]) => readonly FieldSpec[]) {
  return Object.fromEntries(SECTIONS.map((section) => [section, specsOf(section)])) as Omit<
    Configuration,
    "nameReference"
  >;
}

function union<T>(a: readonly T[], b: readonly T[]): readonly T[] {
  return a === b || b.length === 0 ? a : [...new Set([...a, ...b])];
}

function kindSpecOf(node: YamlNode): KindSpec {
  return { group: textAt(node, "group"), version: textAt(node, "version"), kind: textAt(node, "kind") };
}

/** Splits `spec/volumes[]/name` or `metadata/annotations/a.b\/c`. */
function splitSpecPath(path: string): string[] {
  const steps = path.match(/(?:\\\/|[^/])+/g) ?? [];
  return steps.flatMap((step) => (step.endsWith("[]") ? [step.slice(0, -2), "*"] : step.replaceAll("\\/", "/")));
}
