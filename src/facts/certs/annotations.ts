import { entriesAt, textAt } from "../../lang/yaml/index.js";
import type { YamlEntry, YamlNode } from "../../lang/yaml/index.js";
import type { CaInjection, Location, Tree } from "../../model/index.js";
import { removalOf } from "./removal.js";

/** Each is an API group and a prefix of annotations. The second is that of versions before 0.11. */
export const CERT_MANAGER_GROUPS = ["cert-manager.io", "certmanager.k8s.io"];

const INJECT_ANNOTATIONS = new Map<string, CaInjection["from"]>(
  CERT_MANAGER_GROUPS.flatMap((group) => [
    [`${group}/inject-ca-from`, "certificate"],
    [`${group}/inject-ca-from-secret`, "secret"],
    [`${group}/inject-apiserver-ca`, "apiserver"],
  ]),
);

/** cainjector uses the first of these that an object has, even if its source is missing. */
const PRECEDENCE: readonly CaInjection["from"][] = ["secret", "certificate", "apiserver"];

export function annotationsOf(object: YamlNode): ReadonlyMap<string, YamlEntry> {
  return entriesAt(object, "metadata", "annotations");
}

/** The value of one of cert-manager's annotations, under either prefix. */
export function certManagerAnnotation(metadata: YamlNode | undefined, name: string): string | undefined {
  const annotations = entriesAt(metadata, "annotations");
  return CERT_MANAGER_GROUPS.map((group) => textAt(annotations.get(`${group}/${name}`)?.value)).find(Boolean);
}

export function injectionsOf(tree: Tree, object: YamlNode): CaInjection[] {
  const injections = [...annotationsOf(object)].flatMap(([annotation, entry]) => {
    const from = INJECT_ANNOTATIONS.get(annotation);
    const text = textAt(entry.value);
    if (!from || !text || (from === "apiserver" && text !== "true")) return [];
    const file = tree.files.get(entry.path);
    const removal = () => file && removalOf(file, entry.line, [...INJECT_ANNOTATIONS.keys()]);
    return { annotation, from, text, at: annotationLocation(entry, object), removal };
  });
  return injections.map((own) => ({ ...own, isShadowed: injections.some((other) => shadows(other, own)) }));
}

/** Each prefix is read by other versions of cainjector, so only annotations of one prefix compete. */
function shadows(first: Omit<CaInjection, "isShadowed">, second: Omit<CaInjection, "isShadowed">): boolean {
  const hasSamePrefix = first.annotation.split("/")[0] === second.annotation.split("/")[0];
  return hasSamePrefix && PRECEDENCE.indexOf(first.from) < PRECEDENCE.indexOf(second.from);
}

/** Where an annotation is written. A waiver may also stand above its JSON patch operation, or its item of a `List`. */
export function annotationLocation({ path, line, statementLine }: YamlEntry, object: YamlNode): Location {
  return {
    path,
    line,
    statementLine: statementLine ?? (object.path === path && object.line < line ? object.line : undefined),
  };
}
