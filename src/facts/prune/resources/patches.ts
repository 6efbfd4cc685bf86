// Neither a kustomize patch nor the object that it patches is complete, so neither proves that a list is missing.
import { isKustomization } from "../../../lang/kustomize/index.js";
import { nodeAt, itemsAt, parseManifestFile, textAt, type ObjectId } from "../../../lang/yaml/index.js";
import { folderOf, perScan, resolvePath, type Scan } from "../../../model/index.js";

interface Patch {
  readonly path?: string;
  readonly text: string;
  readonly target?: { readonly kind?: string; readonly name?: string };
}

const patchesOf = perScan((scan) => {
  const patches = scan.find(isKustomization, ["patches"]).flatMap((file) => {
    const [root] = parseManifestFile(file).documents;
    const entries = ["patches", "patchesStrategicMerge", "patchesJson6902"].flatMap((list) => itemsAt(root, list));
    return entries.map((entry): Patch => {
      const written = textAt(entry) ?? textAt(entry, "path") ?? textAt(entry, "patch") ?? "";
      const source = scan.tree.files.get(resolvePath(folderOf(file.path), written) ?? "");
      const target = nodeAt(entry, "target") && {
        kind: textAt(entry, "target", "kind"),
        name: textAt(entry, "target", "name"),
      };
      return { path: source?.path, text: source?.text ?? written, target };
    });
  });
  return { patches, paths: new Set(patches.map(({ path }) => path)) };
});

export function isPatch(scan: Scan, path: string): boolean {
  return patchesOf(scan).paths.has(path);
}

/** Whether some patch may give the object a key. */
export function isPatchedWith(scan: Scan, { kind, name }: ObjectId, key: string): boolean {
  return patchesOf(scan).patches.some(({ text, target }) => {
    if (!text.includes(key)) return false;
    if (!target) return text.includes(kind) && text.includes(name);
    // A target's name is a regular expression.
    const isNamed = target.name === undefined || target.name === name || /[^\w-]/.test(target.name);
    return isNamed && (target.kind ?? kind) === kind;
  });
}
