// Where an install's sources name a CRD, or could.
import { posix } from "node:path";
import { chartsOf } from "../../lang/helm/chart.js";
import { isKustomization, kustomizationIn, outlineOf, parseKustomization } from "../../lang/kustomize/index.js";
import { objectsIn, parseManifestFile } from "../../lang/yaml/index.js";
import {
  entriesAt,
  fileNameOf,
  folderOf,
  groupKindOf,
  isYamlOrJson,
  itemsAt,
  locationOf,
  resolvePath,
  textAt,
  type Edit,
  type InstalledCrd,
  type OwnKind,
  type Scan,
} from "../../model/index.js";
import { readCrd } from "./crds.js";

/** The entry that names a file, in a kustomization or in one that it builds on. */
export function listingOf({ tree }: Scan, root: string, path: string): ReturnType<InstalledCrd["listing"]> {
  const layers = new Set([tree.files.get(root)]);
  for (const layer of layers) {
    if (!layer || !isKustomization(layer.path)) continue;
    const [document] = parseKustomization(layer).documents;
    for (const field of ["resources", "bases"]) {
      const list = entriesAt(document).get(field);
      const names = (name: string | undefined) => name && resolvePath(folderOf(layer.path), name) === path;
      const entry = itemsAt(list?.value).find((item) => names(textAt(item)));
      if (list && entry) return { list: locationOf(list), entry: locationOf(entry) };
    }
    for (const reference of outlineOf(layer).references) layers.add(kustomizationIn(tree, reference));
  }
  return undefined;
}

/** Adds a line below the last entry whose file has the kind's CRD beside it. */
export function editsToList({ tree }: Scan, listed: readonly InstalledCrd[], kind: OwnKind): Edit[] | undefined {
  const holdsOnlyIt = (path: string) => {
    const file = isYamlOrJson(path) ? tree.files.get(path) : undefined;
    const objects = file?.mentions(kind.plural) ? objectsIn(parseManifestFile(file).documents) : [];
    return objects.length > 0 && objects.every((node) => groupKindOf(readCrd(node)) === groupKindOf(kind));
  };
  const neighbours = listed.flatMap((crd) => {
    const entry = crd.listing()?.entry;
    return entry ? [{ entry, path: crd.at.path }] : [];
  });
  for (const { entry, path } of neighbours.toSorted((a, b) => b.entry.line - a.entry.line)) {
    const missing = tree.list(folderOf(path)).find(holdsOnlyIt);
    const line = tree.files.get(entry.path)?.line(entry.line) ?? "";
    const start = /^\s*- +(\.\/)?/.exec(line)?.[0];
    if (!missing || !start || !/^[\w.-]+$/.test(fileNameOf(missing))) continue;
    const added = start + posix.relative(`/${folderOf(entry.path)}`, `/${missing}`);
    return [{ path: entry.path, line: entry.line, endLine: entry.line, lines: [line, added] }];
  }
  return undefined;
}

/** By the text of the chart and its subcharts: a CRD of that kind, or one whose kind is filled in. */
export function chartMayShip(scan: Scan, folder: string, { name }: OwnKind): boolean {
  const charts = chartsOf(scan);
  const members = charts.withDependencies(folder);
  const isPart = (path: string) => {
    const chart = charts.folderHolding(path);
    // A chart at the top of the repository shares it with everything else.
    return (
      chart !== undefined && members.has(chart) && (chart !== "" || /^(templates|crds|files)\/|^values\./.test(path))
    );
  };
  const word = name.replace(/\W/g, "");
  const kind = new RegExp(String.raw`^[ \t]+kind"?: *["']?(${word}\b|\{\{)`, "m");
  return scan.find(isPart, ["CustomResourceDefinition"]).some(({ text }) => kind.test(text));
}
