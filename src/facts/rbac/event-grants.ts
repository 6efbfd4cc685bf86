// Searches every role, template and patch for a grant of events, whether or not an install uses it.
import { parseManifestFile } from "../../lang/yaml/index.js";
import { isResolved, isYamlOrJsonSource, itemsAt, textAt, type Scan, type YamlNode } from "../../model/index.js";
import { isInstalled } from "../installs/scope.js";

const mayHoldRules = (path: string) => (isYamlOrJsonSource(path) || path.endsWith(".tpl")) && isInstalled(path);

export function grantsEventsAnywhere(scan: Scan, group: string): boolean {
  const word = group || "events";
  return scan.find(mayHoldRules, ["apiGroups"]).some((file) => {
    if (!file.mentions(word)) return false;
    // Of a template, or a patch of one field, only the words can be had.
    const { documents, problems } = parseManifestFile(file);
    const isPatch = file.mentions("/rules/");
    return problems.length > 0 || isPatch || documents.some((document) => holdsRuleFor(document, group));
  });
}

function holdsRuleFor(node: YamlNode, group: string): boolean {
  if (node.kind === "list") return node.items.some((item) => holdsRuleFor(item, group));
  // A kustomization may hold a patch as a string.
  if (node.kind === "scalar") return node.text.includes("apiGroups:") && node.text.includes(group || "events");
  if (node.kind !== "map") return false;
  const mayName = (key: string, wanted: string) =>
    itemsAt(node, key)
      .map((item) => textAt(item) ?? "")
      .some((text) => text === wanted || text === "*" || !isResolved(text));
  if (mayName("apiGroups", group) && mayName("resources", "events")) return true;
  return [...node.entries].some(([key, { value }]) => key !== "openAPIV3Schema" && holdsRuleFor(value, group));
}
