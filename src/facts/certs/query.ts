import { WRANGLER_SECRET_NAME } from "../../model/index.js";
import type { InstallQuery } from "../installs/index.js";

const WRANGLER = "need-a-cert.cattle.io";
const WRANGLER_TEXT = /need-a-cert\.cattle\.io/;
const CERT_MANAGER_TEXT = /cert-manager\.io|certmanager\.k8s\.io|kind: *["']?(Certificate|(Cluster)?Issuer)\b/;
/** The webhooks that call a Service, and what its pods serve. */
const SERVING_TEXT = /clientConfig|secretName|serving-certs|cert-dir/i;

/** The installs in which the certs rules could find something. */
export const CERT_INSTALLS: InstallQuery = {
  markers: [WRANGLER, "cert-manager.io", "certmanager.k8s.io"],
  // Every rule needs a wrangler Service, or a Certificate that is written or implied.
  plainMarkers: [WRANGLER_SECRET_NAME, "Certificate", "/issuer", "/cluster-issuer"],
  // Every finding lies on wrangler's annotation or on cainjector's.
  chartMarkers: [WRANGLER, "/inject-ca-from"],
  scriptMarkers: ["need-a-cert"],
  chartSwitches: (mentions) =>
    mentions(WRANGLER)
      ? { patterns: [WRANGLER_TEXT, CERT_MANAGER_TEXT, SERVING_TEXT], inventsStrings: true }
      : { patterns: [CERT_MANAGER_TEXT], inventsStrings: false },
};
