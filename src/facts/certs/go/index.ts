// Finds Go code that converts manifests from cert-manager to wrangler. patches.ts puts the parts together.
import { isGoSource } from "../../../lang/go/paths.js";
import type { CertPatch, FrontEnd } from "../../../model/index.js";
import { isInstalled } from "../../installs/scope.js";

export const goCertPatches: FrontEnd<CertPatch> = async (scan) => {
  const files = scan.find((path) => isGoSource(path) && isInstalled(path), ["need-a-cert"]);
  return files.length === 0 ? [] : (await import("./patches.js")).certPatchesOf(scan);
};
