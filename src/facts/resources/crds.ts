import { objectsIn, parseManifestFile } from "../../lang/yaml/index.js";
import { isResolved, textAt, type OwnResource, type SourceFile } from "../../model/index.js";

/** One for each CRD. A file that does not parse is reported by the install that holds it. */
export function resourcesOfCrds(files: readonly SourceFile[]): OwnResource[] {
  return files
    .flatMap((file) => objectsIn(parseManifestFile(file).documents))
    .filter((node) => textAt(node, "kind") === "CustomResourceDefinition")
    .flatMap((crd) => {
      const group = textAt(crd, "spec", "group");
      const kind = textAt(crd, "spec", "names", "kind");
      const plural = textAt(crd, "spec", "names", "plural");
      // A patch of a CRD lacks these.
      if (!group || !kind || !plural || !isResolved(group + kind + plural)) return [];
      return { group, kind, plural, isNamespaced: textAt(crd, "spec", "scope") !== "Cluster", crds: [crd], types: [] };
    });
}
