import { entriesAt, itemsAt, locationOf, textAt, UNKNOWN, type Crd, type YamlNode } from "../../model/index.js";

export function readCrd(node: YamlNode): Crd {
  const versions = itemsAt(node, "spec", "versions").map((version) => ({
    name: entriesAt(version).has(UNKNOWN) ? UNKNOWN : (textAt(version, "name") ?? ""),
    isServed: textAt(version, "served") !== "false",
  }));
  // apiextensions.k8s.io/v1beta1 allows one version in place of the list.
  const sole = textAt(node, "spec", "version");
  return {
    group: textAt(node, "spec", "group") ?? "",
    name: textAt(node, "spec", "names", "kind") ?? "",
    plural: textAt(node, "spec", "names", "plural") ?? "",
    versions: versions.length === 0 && sole ? [{ name: sole, isServed: true }] : versions,
    at: locationOf(node),
  };
}
