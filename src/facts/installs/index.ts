// Finds the sets of objects that are applied together. docs/understood.md says how.
import {
  fileNameOf,
  isYamlOrJson,
  type Install,
  type RenderedInstall,
  type Scan,
  type SourceFile,
} from "../../model/index.js";
import type { InstallQuery } from "./query.js";
import { isInstalled } from "./scope.js";
import { scriptInstalls } from "./typescript/index.js";

export type { InstallQuery } from "./query.js";

const TEMPLATE = /\.(tpl|tmpl|gotmpl|txt)$/;
const ROLE_BINDINGS: InstallQuery = { markers: ["RoleBinding"] };

/** The installs that hold one of the markers, with Helm's default values. */
export async function findInstalls(scan: Scan, markers: readonly string[] = ["apiVersion"]): Promise<Install[]> {
  const installs = await renderInstalls(scan, { markers });
  if (installs.length === 0) return [];
  const { withGrants } = await import("./grants.js");
  return withGrants(scan, installs, await loadRenderers(scan, ROLE_BINDINGS));
}

/** Whatever two queries both want is rendered once. */
export async function renderInstalls(scan: Scan, query: InstallQuery): Promise<RenderedInstall[]> {
  const render = await loadRenderers(scan, query);
  return [...render(), ...(await scriptInstalls(scan, query))];
}

/** Loads only the renderers that the query has work for. Nothing is rendered until the result is called. */
async function loadRenderers(scan: Scan, query: InstallQuery): Promise<() => RenderedInstall[]> {
  const manifests = scan.find(isManifest, query.markers);
  const chartFiles = findChartFiles(scan, query.chartMarkers ?? query.markers);
  const kustomize = manifests.length > 0 ? await import("./kustomize.js") : undefined;
  const plain = manifests.length > 0 ? await import("./plain.js") : undefined;
  const helm = chartFiles.length > 0 ? await import("./helm.js") : undefined;
  return () => [
    ...(kustomize?.kustomizeInstalls(scan, query) ?? []),
    ...(plain?.plainInstalls(scan, manifests, query) ?? []),
    ...(helm?.chartInstalls(scan, chartFiles, query) ?? []),
  ];
}

function isManifest(path: string): boolean {
  return (isYamlOrJson(path) || fileNameOf(path) === "Kustomization") && isInstalled(path);
}

function findChartFiles(scan: Scan, markers: readonly string[]): SourceFile[] {
  const prefixes = new Set<string>();
  for (const path of scan.tree.files.keys()) {
    if (path === "Chart.yaml" || path.endsWith("/Chart.yaml")) prefixes.add(path.slice(0, -"Chart.yaml".length));
  }
  if (prefixes.size === 0) return [];

  const isInChart = (path: string) =>
    prefixes.has("") || [...path.matchAll(/\//g)].some(({ index }) => prefixes.has(path.slice(0, index + 1)));
  const isSource = (path: string) => isYamlOrJson(path) || TEMPLATE.test(path);
  return scan.find((path) => isSource(path) && isInChart(path) && isInstalled(path), markers);
}
