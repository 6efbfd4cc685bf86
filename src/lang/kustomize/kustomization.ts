import { fileNameOf, folderOf, perFile, resolvePath } from "../../model/index.js";
import type { SourceFile, Tree } from "../../model/index.js";
import { nodeAt, itemsAt, parseManifestFile, textAt } from "../yaml/index.js";
import type { ParsedYaml } from "../yaml/index.js";
import { withCanonicalKeys } from "./spelling.js";

const NAMES = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const LISTS = [
  "resources",
  "bases",
  "components",
  "patchesStrategicMerge",
  "patches",
  "patchesJson6902",
  "replacements",
  "transformers",
  "generators",
  "configurations",
  "crds",
];

export function isKustomization(path: string): boolean {
  return NAMES.includes(fileNameOf(path));
}

export function kustomizationIn(tree: Tree, folder: string | undefined): SourceFile | undefined {
  if (folder === undefined) return undefined;
  return NAMES.map((name) => tree.files.get(folder ? `${folder}/${name}` : name)).find(Boolean);
}

export interface Outline {
  readonly isComponent: boolean;
  /** The files and folders that it names, whether they exist or not. */
  readonly references: readonly string[];
}

export const parseKustomization = perFile((file): ParsedYaml => {
  const parsed = parseManifestFile(file);
  return { ...parsed, documents: parsed.documents.map(withCanonicalKeys) };
});

/** What can be said of a kustomization without building it. */
export const outlineOf = perFile((file): Outline => {
  const [root] = parseKustomization(file).documents;
  const names = LISTS.flatMap((list) => itemsAt(root, list)).flatMap(
    (entry) => textAt(nodeAt(entry, "path") ?? entry) ?? [],
  );
  return {
    isComponent: textAt(root, "kind") === "Component",
    references: names.flatMap((name) => resolvePath(folderOf(file.path), name) ?? []),
  };
});
