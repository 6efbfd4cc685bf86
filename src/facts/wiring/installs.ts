// Reads the CRDs and the webhooks of each install.
import { loadGo, type GoProgram } from "../../lang/go/index.js";
import {
  entriesAt,
  fileNameOf,
  folderOf,
  isClusterApiGroup,
  isYamlOrJson,
  locationOf,
  once,
  textAt,
  type InstalledCrd,
  type KubeObject,
  type RenderedInstall,
  type Scan,
  type WiredInstall,
} from "../../model/index.js";
import { CLUSTER_API, requiresAtLeast } from "../controllers/go/index.js";
import { kustomizationsOf } from "../installs/kustomize.js";
import { commentedOut } from "../installs/plain.js";
import { isInstalled } from "../installs/scope.js";
import { surveyWebhooks } from "../managers/webhooks.js";
import { readCrd } from "./crds.js";
import { chartMayShip, editsToList, listingOf } from "./listings.js";
import { webhooksIn } from "./webhooks.js";

/** As a key in YAML, yq, sed or `kubectl label`, or in a JSON patch. An `apiVersion` has nothing after it. */
const CONTRACT_LABEL = /(?<![\w.])cluster\\*\.x-k8s\\*\.io(\\?\/v\d\w*[\\"'\]]* *[:=]|~1v\d)/;

export function describeInstalls(scan: Scan, rendered: readonly RenderedInstall[]): WiredInstall[] {
  const go = loadGo(scan);
  const server = surveyWebhooks(scan);
  const labellingScript = once(() => findLabellingScript(scan));

  const installs = rendered.map((install): WiredInstall => {
    const { name, at, source, objects } = install;
    const crds = objects.items
      .filter(({ kind }) => kind === "CustomResourceDefinition")
      .map((object) => installedCrdOf(scan, install, object));
    return {
      name,
      at,
      gaps: objects.unresolved,
      isDeployed:
        objects.items.some(({ kind }) => /^(Deployment|StatefulSet)$/.test(kind)) && !isSwitchedOff(scan, install),
      crds,
      webhooks: objects.items.flatMap((object) => webhooksIn(scan, object, server)),
      includedBy: () => installs.filter((other) => install.includedBy?.includes(other.name)),
      mayShip: (kind) => source === "helm" && chartMayShip(scan, folderOf(at.path), kind),
      editsToShip: (kind) => editsToList(scan, crds, kind),
      predatesContractLabels: crds.some(({ group }) => isClusterApiGroup(group)) && predatesLabels(go, at.path),
      labellingScript,
    };
  });
  return installs;
}

function installedCrdOf(scan: Scan, install: RenderedInstall, { node, uncertain }: KubeObject): InstalledCrd {
  const labels = [...entriesAt(node, "metadata", "labels")].map(
    ([key, entry]) => [key, { value: textAt(entry.value) ?? "", at: locationOf(entry) }] as const,
  );
  return {
    ...readCrd(node),
    labels: new Map(labels),
    convertsByWebhook: textAt(node, "spec", "conversion", "strategy") === "Webhook",
    uncertain,
    listing: () => (install.source === "kustomize" ? listingOf(scan, install.at.path, node.path) : undefined),
  };
}

/** Cluster API itself has no version to go by, but its code tells. */
function predatesLabels(go: GoProgram, path: string): boolean {
  const module = go.modules.of(folderOf(path));
  if (module?.path === CLUSTER_API) return go.allFilesMentioning(["APIContract", "ContractVersion"]).length === 0;
  return !requiresAtLeast(module, CLUSTER_API, "0.3.0");
}

/** A part that only a commented-out entry names, such as `# - webhook`, is scaffolding and no install. */
function isSwitchedOff(scan: Scan, { source, at }: RenderedInstall): boolean {
  const folder = folderOf(at.path);
  if (source !== "kustomize" || fileNameOf(folder) === "default") return false;
  return kustomizationsOf(scan).some((file) => commentedOut(file).includes(folder));
}

function findLabellingScript(scan: Scan): string | undefined {
  const mayRun = (path: string) =>
    isYamlOrJson(path)
      ? /^\.github\/|^Taskfile\./.test(path)
      : !/\.(go|tpl|tmpl|txt)$|^(PROJECT|go\.mod)$/.test(fileNameOf(path));
  const scripts = scan.find((path) => mayRun(path) && isInstalled(path), ["x-k8s"]);
  return scripts.find((file) => file.mentions(CONTRACT_LABEL))?.path;
}
