import { entryOf, listNode, mapNode } from "../yaml/index.js";
import type { YamlNode } from "../yaml/index.js";

const FIELDS = [
  "allowKindChange allowNameChange annotationSelector apiVersion commonAnnotations commonLabels configMapGenerator",
  "disableNameSuffixHash fieldPath fieldPaths fieldSpecs generatorOptions helmChartInflationGenerator helmCharts",
  "includeSelectors includeTemplates jsonOp labelSelector namePrefix nameReference nameSuffix patchesJson6902",
  "imageTag newName newTag patchesStrategicMerge secretGenerator sourceValue templateLabels unsetOnly varReference",
].flatMap((names) => names.split(" "));
const SPELLINGS = new Map(FIELDS.map((name) => [name.toLowerCase(), name]));
/** As maps, these hold the author's own keys. */
const FREE_FORM = ["commonAnnotations", "commonLabels", "annotations", "labels", "pairs"];

/** Kustomize reads its own fields whatever their case, and `fieldpath` is common. This spells each one way. */
export function withCanonicalKeys(node: YamlNode): YamlNode {
  if (node.kind === "list") return listNode(node.items.map(withCanonicalKeys), node);
  if (node.kind !== "map") return node;
  const entries = [...node.entries].map(([key, entry]) => {
    const name = SPELLINGS.get(key.toLowerCase()) ?? key.toLowerCase();
    const isFreeForm = entry.value.kind === "map" && FREE_FORM.includes(name);
    return [name, isFreeForm ? entry : entryOf(withCanonicalKeys(entry.value), entry)] as const;
  });
  return mapNode(entries, node);
}
