import type { CertPatch, CertSetup, FrontEnd } from "../../model/index.js";
import { renderInstalls } from "../installs/index.js";
import { goCertPatches } from "./go/index.js";
import { CERT_INSTALLS } from "./query.js";

const certSetups: FrontEnd<CertSetup> = async (scan) => {
  const installs = await renderInstalls(scan, CERT_INSTALLS);
  return installs.length === 0 ? [] : (await import("./setups.js")).certSetupsOf(scan, installs);
};

export const certSetupFrontEnds: readonly FrontEnd<CertSetup>[] = [certSetups];

export const certPatchFrontEnds: readonly FrontEnd<CertPatch>[] = [goCertPatches];
