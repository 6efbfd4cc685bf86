// Reads admission webhooks from their configurations, and from the markers that generate those.
import { isGoSource } from "../../lang/go/index.js";
import {
  entriesAt,
  itemsAt,
  locationOf,
  perScan,
  remember,
  textAt,
  UNKNOWN,
  type AdmissionWebhook,
  type KubeObject,
  type Scan,
  type WebhookRule,
  type WebhookSource,
  type YamlNode,
} from "../../model/index.js";
import { isShipped } from "../installs/scope.js";
import type { WebhookSurvey } from "../managers/webhooks.js";

const TYPES = new Map<string, AdmissionWebhook["type"]>([
  ["MutatingWebhookConfiguration", "mutating"],
  ["ValidatingWebhookConfiguration", "validating"],
]);
const MARKER = /^[ \t]*\/\/[ \t]*\+kubebuilder:webhook:(.*)/gm;
/** A value is quoted, a list in braces, or plain. */
const MARKER_ARGUMENT = /(\w+)=("[^"]*"|\{[^}]*\}|[^,]*)/g;

export function webhooksIn(scan: Scan, object: KubeObject, server: WebhookSurvey): AdmissionWebhook[] {
  const type = TYPES.get(object.kind);
  if (!type) return [];
  return itemsAt(object.node, "webhooks").map((node) => {
    const name = textAt(node, "name") ?? "";
    const at = locationOf(entriesAt(node).get("name") ?? node);
    const config = entriesAt(node, "clientConfig");
    const service = config.get("service") ?? config.get(UNKNOWN);
    const hasUnknownFields = [node, service?.value].some((part) => entriesAt(part).has(UNKNOWN));
    const path = service && (textAt(service.value, "path") ?? (hasUnknownFields ? UNKNOWN : "/"));
    // Before admissionregistration.k8s.io/v1, a failure is ignored by default.
    const policy = textAt(node, "failurePolicy") ?? (object.version === "v1beta1" ? "Ignore" : "Fail");
    return {
      name,
      type,
      at,
      path,
      rules: itemsAt(node, "rules").map(ruleOf),
      failsOpen: policy === "Ignore",
      uncertain: object.uncertain,
      markers: markersOf(scan).get(`${type} ${name}`) ?? [],
      mayBeServed: (kinds) => server.mayServe({ path: path ?? "", at }, kinds),
    };
  });
}

function ruleOf(rule: YamlNode): WebhookRule {
  const texts = (field: string) =>
    entriesAt(rule).has(UNKNOWN) ? [UNKNOWN] : itemsAt(rule, field).map((item) => textAt(item) ?? "");
  return { groups: texts("apiGroups"), versions: texts("apiVersions"), resources: texts("resources") };
}

/** By type and name. */
const markersOf = perScan((scan) => {
  const markers = new Map<string, WebhookSource[]>();
  for (const file of scan.find((path) => isGoSource(path) && isShipped(path), ["+kubebuilder:webhook:"])) {
    for (const { 1: text = "", index } of file.text.matchAll(MARKER)) {
      const args = new Map([...text.matchAll(MARKER_ARGUMENT)].map(([, key, value = ""]) => [key, listIn(value)]));
      const list = (key: string) => args.get(key) ?? [];
      const type = list("mutating")[0] === "true" ? "mutating" : "validating";
      remember(markers, `${type} ${list("name")[0]}`, () => []).push({
        at: { path: file.path, line: file.lineAt(index) },
        path: list("path")[0],
        rules: [{ groups: list("groups"), versions: list("versions"), resources: list("resources") }],
      });
    }
  }
  return markers;
});

/** `a;b` or `{"a","b"}` */
function listIn(value: string): string[] {
  return value.split(/[;,]/).map((item) => item.replace(/["{}\s]/g, ""));
}
