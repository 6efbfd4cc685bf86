import { isYamlOrJsonSource, perFile, type PruneSite, type Scan } from "../../../model/index.js";
import { isGoSource } from "../../../lang/go/paths.js";
import { mayHoldSites } from "../files.js";
import type { PruneFields } from "../prune-fields.js";

const turnsPruningOn = perFile(({ text }) => /\bprune["']?\s*:\s*["']?(true|yes|on)\b/i.test(text));
/** GitOps repositories hold thousands of manifests that are nothing but Flux's and Argo CD's. */
const namesOtherGroup = perFile(({ text }) =>
  /apiVersion["']?\s*:\s*["']?(?![\w.]*(fluxcd|argoproj)\.io\/)[\w-]+\.[\w.-]+\//.test(text),
);

/** Custom resources that tell their controller to prune. */
export async function resourceSites(scan: Scan): Promise<PruneSite[]> {
  const declared = scan.settings.prune.resources.map(({ group, kind, enabled, allowlist }): PruneFields => ({
    group,
    kind,
    enabled: enabled.split("."),
    allowlist: allowlist.split("."),
  }));
  const hasMethods = scan.find(isGoSource, [") PruneWhiteList("]).length > 0;
  const inGo = hasMethods ? (await import("../go/resource-fields.js")).fieldsFromMethods(scan) : [];
  const kinds = [...declared, ...inGo].map(({ kind }) => kind);

  const files = scan
    .find((path) => isYamlOrJsonSource(path) && mayHoldSites(path), ["prune:", 'prune"', ...kinds])
    .filter((file) => kinds.some((kind) => file.mentions(kind)) || (turnsPruningOn(file) && namesOtherGroup(file)));
  if (files.length === 0) return [];
  return (await import("./manifests.js")).manifestSites(scan, files, [...declared, ...inGo]);
}
