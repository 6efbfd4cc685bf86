// The facts of the wiring rules. Each loads its code only where the prefilter finds something for it.
import { isGoSource } from "../../lang/go/index.js";
import {
  perScan,
  type FrontEnd,
  type OwnKind,
  type ReconciledKinds,
  type Scan,
  type SchemeUses,
  type WiredInstall,
} from "../../model/index.js";
import { usesControllerRuntime } from "../controllers/index.js";
import { renderInstalls } from "../installs/index.js";
import { isShipped } from "../installs/scope.js";
import { findPrograms } from "../managers/index.js";
import { findResources } from "../resources/index.js";

const PROVIDER_GROUPS = ["infrastructure", "bootstrap", "controlplane"].map((role) => `${role}.cluster.x-k8s.io`);

function hasApiTypes(scan: Scan): boolean {
  return usesControllerRuntime(scan) || scan.find(isGoSource, ["TypeMeta"]).length > 0;
}

export const findWiredInstalls = perScan(async (scan): Promise<WiredInstall[]> => {
  // Without Go code only the contract labels can be judged.
  const markers = hasApiTypes(scan) ? ["CustomResourceDefinition", "WebhookConfiguration"] : PROVIDER_GROUPS;
  const rendered = await renderInstalls(scan, { markers, plainMarkers: [], scriptMarkers: [] });
  const installs = rendered.filter(({ at }) => isShipped(at.path));
  return installs.length === 0 ? [] : (await import("./installs.js")).describeInstalls(scan, installs);
});

export const findOwnKinds = perScan(async (scan): Promise<OwnKind[]> => {
  const resources = hasApiTypes(scan) ? await findResources(scan) : [];
  if (resources.length === 0) return [];
  return (await import("./own-kinds.js")).ownKindsOf(scan, resources, await findWiredInstalls(scan));
});

export const findReconciledKinds: FrontEnd<ReconciledKinds> = async (scan) => {
  const programs = await findPrograms(scan);
  if (programs.length === 0) return [];
  return (await import("./reconciled-kinds.js")).reconciledKindsOf(scan, programs, await findOwnKinds(scan));
};

export const findSchemeUses: FrontEnd<SchemeUses> = async (scan) => {
  const programs = await findPrograms(scan);
  if (programs.length === 0) return [];
  const { schemeUsesOf } = await import("./scheme-uses.js");
  return schemeUsesOf(scan, programs, await findOwnKinds(scan), await findWiredInstalls(scan));
};
