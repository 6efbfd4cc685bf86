import { entriesAt, nodeAt, itemsAt, textAt } from "../../lang/yaml/index.js";
import type { YamlNode } from "../../lang/yaml/index.js";
import { UNKNOWN, isResolved } from "../../model/index.js";
import type { LocatedText, ObjectSummary, Workload } from "../../model/index.js";
import { fieldAt, fieldsAt, textsByKey } from "./field.js";

/** Where controller-runtime's webhook server looks, unless a flag says otherwise. */
const DEFAULT_SERVING_DIRECTORY = "/tmp/k8s-webhook-server/serving-certs";
const DIRECTORY_FLAG = /^--?([\w-]*cert-dir|webhook-cert-path)$/;
/** Such flags name the certificates of another server, or of a client. */
const NOT_SERVING = /(^|-)(metrics?|client|ca|etcd)-/;
const CA_FILE = /\bca\b/i;

/** Any object with a pod template is a workload, and so is a Pod. */
export function workloadOf(node: YamlNode, object: ObjectSummary): Workload | undefined {
  const pod = object.kind === "Pod" ? node : nodeAt(node, "spec", "template");
  const containers = [...itemsAt(pod, "spec", "containers"), ...itemsAt(pod, "spec", "initContainers")];
  if (containers.length === 0) return undefined;

  const volumes = itemsAt(pod, "spec", "volumes");
  const secretsByVolume = new Map(
    volumes.map((volume) => [textAt(volume, "name"), secretsOf(volume, holdsOwnCertificate)]),
  );
  return {
    ...object,
    podLabels: textsByKey(entriesAt(pod, "metadata", "labels")),
    secretNames: [
      ...volumes.flatMap((volume) => secretsOf(volume)).map(({ text }) => text),
      ...containers.flatMap(namesIn),
    ],
    containers: itemsAt(pod, "spec", "containers").map((container) => ({
      ports: itemsAt(container, "ports").flatMap((port) =>
        ["containerPort", "name"].flatMap((key) => textAt(port, key) ?? []),
      ),
      servingSecrets: [...new Set(servingVolumes(container))].flatMap((name) => secretsByVolume.get(name) ?? []),
      hasUnknownFlags:
        entriesAt(container).has(UNKNOWN) || fieldsAt(container, "args").some(({ text }) => text.startsWith(UNKNOWN)),
    })),
  };
}

function secretsOf(volume: YamlNode, counts: (source: YamlNode) => boolean = () => true): LocatedText[] {
  return [volume, ...itemsAt(volume, "projected", "sources")].flatMap((holder) => {
    const source = nodeAt(holder, "secret");
    return (source && counts(source) && fieldAt(source, holder === volume ? "secretName" : "name")) || [];
  });
}

/** A Secret from which only a CA is taken tells whom to trust, and is not what is served. */
function holdsOwnCertificate(source: YamlNode): boolean {
  const items = itemsAt(source, "items");
  return items.length === 0 || !items.every((item) => CA_FILE.test(textAt(item, "path") ?? ""));
}

function namesIn(container: YamlNode): string[] {
  const variables = itemsAt(container, "env");
  const references = [
    ...variables.map((variable) => textAt(variable, "valueFrom", "secretKeyRef", "name")),
    ...itemsAt(container, "envFrom").map((source) => textAt(source, "secretRef", "name")),
  ];
  // A program may be told its Secret's name, and read it through the API.
  const passed = [...commandLine(container), ...variables.map((variable) => textAt(variable, "value") ?? "")];
  const words = passed.filter((word) => !word.startsWith("/")).flatMap((word) => word.split(/[/,]/));
  return [...references.filter((name) => name !== undefined), ...words.filter(isResolved)];
}

/** The words of a container's command, with a flag apart from its value. */
function commandLine(container: YamlNode): string[] {
  const parts = [...fieldsAt(container, "command"), ...fieldsAt(container, "args")];
  const variables = new Map(itemsAt(container, "env").map((entry) => [textAt(entry, "name"), textAt(entry, "value")]));
  // The kubelet replaces `$(NAME)` with the container's variable.
  const expand = (word: string) => variables.get(/^\$\((\w+)\)$/.exec(word)?.[1] ?? "") ?? word;
  return parts.flatMap(({ text }) => text.split(/[\s="']+/)).map(expand);
}

/** The names of the volumes that a container mounts as, or directly inside, its serving directory. */
function servingVolumes(container: YamlNode): string[] {
  const words = commandLine(container);
  const flagged = words.filter((_, index) => {
    const flag = words[index - 1] ?? "";
    return DIRECTORY_FLAG.test(flag) && !NOT_SERVING.test(flag);
  });
  const directories = new Set((flagged.length > 0 ? flagged : [DEFAULT_SERVING_DIRECTORY]).map(withoutFinalSlash));

  return itemsAt(container, "volumeMounts").flatMap((mount) => {
    const path = withoutFinalSlash(textAt(mount, "mountPath") ?? UNKNOWN);
    const name = textAt(mount, "name") ?? UNKNOWN;
    const serves = directories.has(path.replace(/\/tls\.(crt|key)$/, ""));
    return serves && !(path + name).includes(UNKNOWN) ? name : [];
  });
}

function withoutFinalSlash(path: string): string {
  return path.replace(/\/$/, "");
}
