import { isResolved } from "../../model/index.js";
import type { CertSetup, RenderedInstall, Scan } from "../../model/index.js";
import { certSetupOf } from "./setup.js";

const MAX_WRANGLER_SERVICES = 200;
const MAX_COMPARISONS = 200_000;

/** The summaries of the installs that the certs rules can judge. */
export function certSetupsOf(scan: Scan, installs: readonly RenderedInstall[]): CertSetup[] {
  return installs.flatMap((install) => {
    const setup = certSetupOf(scan.tree, install);
    if (!isRelevant(install, setup)) return [];
    const excess = limitExceededBy(setup);
    if (excess) {
      scan.skipPastLimit(setup.at.path, excess);
      return [];
    }
    if (install.source === "typescript") skipUnresolvedSecrets(scan, setup);
    return setup;
  });
}

/** A kustomization or a chart is meant as an install. A folder or a function counts only by what it holds. */
function isRelevant({ source, objects }: RenderedInstall, { services, certificates }: CertSetup): boolean {
  const usesWrangler = services.some(({ wranglerSecret }) => wranglerSecret);
  if (source === "typescript") return usesWrangler;
  if (source !== "plain") return true;
  return usesWrangler || certificates.length > 0 || objects.unresolved.some(({ isUnread }) => isUnread);
}

/** The rules compare each request for a certificate with each source, so too many of both are not judged. */
function limitExceededBy({
  services,
  webhookReferences,
  certificates,
  injectableSecrets,
}: CertSetup): string | undefined {
  const wranglerServices = services.filter(({ wranglerSecret }) => wranglerSecret).length;
  if (wranglerServices > MAX_WRANGLER_SERVICES) {
    return `installs more than ${MAX_WRANGLER_SERVICES} wrangler Services at once`;
  }
  const injections = webhookReferences.reduce(
    (sum, { injections, calls }) => sum + injections.length * calls.length,
    0,
  );
  const sources = certificates.length + injectableSecrets.length;
  if ((wranglerServices + injections) * sources <= MAX_COMPARISONS) return undefined;
  return `installs so many webhooks and Certificates that they form over ${MAX_COMPARISONS} pairs`;
}

function skipUnresolvedSecrets(scan: Scan, { services }: CertSetup): void {
  for (const { wranglerSecret: secret } of services) {
    if (!secret || isResolved(secret.text)) continue;
    scan.skip(secret.at.path, `asks wrangler at line ${secret.at.line} for a Secret whose name could not be resolved`);
  }
}
