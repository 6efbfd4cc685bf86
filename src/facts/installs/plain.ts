import { kustomizationIn, outlineOf } from "../../lang/kustomize/index.js";
import { idOf, objectsIn, parseManifestFile, skipProblems } from "../../lang/yaml/index.js";
import { folderOf, isYamlOrJson, locationOf, perFile, perScan, resolvePath, UNKNOWN } from "../../model/index.js";
import type { RenderedInstall, Scan, SourceFile, Tree, YamlNode } from "../../model/index.js";
import { kustomizationsOf } from "./kustomize.js";
import { contextGap, objectsOf, unreadGap } from "./objects.js";
import type { InstallQuery } from "./query.js";

const CHART_FOLDERS = ["templates", "crds"];
const COMMENTED_ENTRY = /# *- +(?:path: +)?(\S+)/g;

/** The installs of the folders that hold these files, as `kubectl apply -f` would take them. */
export function plainInstalls(scan: Scan, marked: readonly SourceFile[], query: InstallQuery): RenderedInstall[] {
  const { plainMarkers = query.markers } = query;
  const listed = listedByKustomizations(scan);
  const isWanted = (file: SourceFile) =>
    !listed.files.has(file.path) && file.mentions("apiVersion") && plainMarkers.some((marker) => file.mentions(marker));
  const wanted = new Set(marked.filter(isWanted));
  const folders = new Set(
    [...wanted]
      .map(({ path }) => folderOf(path))
      .filter((folder) => !listed.scaffolds.has(folder) && isPlain(scan.tree, folder)),
  );
  if (folders.size === 0) return [];

  const byFolder = new Map([...folders].map((folder): [string, SourceFile[]] => [folder, []]));
  const isSibling = (path: string) => isYamlOrJson(path) && folders.has(folderOf(path)) && !listed.files.has(path);
  for (const file of scan.find(isSibling, ["apiVersion"])) byFolder.get(folderOf(file.path))?.push(file);

  return [...byFolder.values()].flatMap((files) => {
    const groups = files.length > 1 && definesTwice(files) ? files.map((file) => [file]) : [files];
    return groups.flatMap((group) => {
      const firstWanted = group.find((file) => wanted.has(file));
      return firstWanted ? installOf(scan, group, firstWanted.path) : [];
    });
  });
}

/** @param path The file that stands for the install in a report. */
function installOf(scan: Scan, files: readonly SourceFile[], path: string): RenderedInstall {
  const at = { path, line: 1 };
  for (const file of files) skipProblems(scan, parseManifestFile(file).problems);
  const gaps = files
    .flatMap((file) => parseManifestFile(file).problems)
    .map((problem) => unreadGap(locationOf(problem), `holds ${problem.path}, which ${problem.reason}`, "object"));
  const listed = listedByKustomizations(scan).files;
  if (scan.tree.list(folderOf(path)).some((sibling) => listed.has(sibling))) {
    gaps.push(contextGap(at, "shares its folder with files of a kustomization", "object"));
  }
  const manifests = files.flatMap(appliedObjects).map((node) => ({ node }));
  return {
    source: "plain",
    name: files.length === 1 ? path : `${folderOf(path) || "."}/`,
    at,
    objects: objectsOf(manifests, gaps),
  };
}

/** Where a file defines an object twice, the later one is what stays applied. */
const appliedObjects = perFile((file): YamlNode[] => {
  const objects = objectsIn(parseManifestFile(file).documents);
  const identityOf = (node: YamlNode) => {
    const name = qualifiedName(node);
    return name === undefined ? node : `${name} ${idOf(node).namespace ?? ""}`;
  };
  return [...new Map(objects.map((node) => [identityOf(node), node])).values()];
});

/** Files that define the same object are alternatives. One that names no namespace may go into any. */
function definesTwice(files: readonly SourceFile[]): boolean {
  const earlier = new Map<string | undefined, Set<string | undefined>>();
  return files.some((file) => {
    const ids = appliedObjects(file).map((node) => ({ name: qualifiedName(node), namespace: idOf(node).namespace }));
    const repeats = ids.some(({ name, namespace }) => {
      const namespaces = name === undefined ? undefined : earlier.get(name);
      return namespaces && (namespace === undefined || namespaces.has(namespace) || namespaces.has(undefined));
    });
    for (const { name, namespace } of ids) earlier.set(name, (earlier.get(name) ?? new Set()).add(namespace));
    return repeats;
  });
}

function qualifiedName(node: YamlNode): string | undefined {
  const { group, kind, name } = idOf(node);
  return name && !name.includes(UNKNOWN) ? `${group}/${kind}/${name}` : undefined;
}

/** `scaffolds` are the folders below a kustomization from which it takes files, or would but for a `#`. */
const listedByKustomizations = perScan((scan) => {
  const files = new Set<string>();
  const scaffolds = new Set<string>();
  for (const kustomization of kustomizationsOf(scan)) {
    const folder = folderOf(kustomization.path);
    const { references } = outlineOf(kustomization);
    for (const path of references) {
      if (scan.tree.files.has(path)) files.add(path);
    }
    for (const path of folder === "" ? [] : [...references, ...commentedOut(kustomization)]) {
      if (path.startsWith(`${folder}/`) && scan.tree.files.has(path)) scaffolds.add(folderOf(path));
    }
  }
  return { files, scaffolds };
});

export function commentedOut({ path, text }: SourceFile): string[] {
  return [...text.matchAll(COMMENTED_ENTRY)].flatMap(([, name = ""]) => resolvePath(folderOf(path), name) ?? []);
}

/** Whether a folder belongs to neither a kustomization nor a chart. */
function isPlain(tree: Tree, folder: string): boolean {
  const isChart = (parts: readonly string[]) => tree.files.has([...parts, "Chart.yaml"].join("/"));
  const parts = folder ? folder.split("/") : [];
  // A chart can read any file below it, but one at the root shares the repository with other things.
  const inChart =
    isChart(parts) ||
    parts.some((part, depth) => (depth > 0 || CHART_FOLDERS.includes(part)) && isChart(parts.slice(0, depth)));
  return !inChart && !kustomizationIn(tree, folder);
}
