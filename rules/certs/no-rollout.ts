import { defineRule } from "../../src/model/index.js";

export default defineRule({
  id: "certs/no-rollout",
  summary: "Code converts manifests from cert-manager to wrangler, but never restarts the pods.",

  *check({ certPatches }) {
    for (const { module, adds, removals, rollout, incomplete } of certPatches) {
      const [add] = adds;
      const [removal] = removals;
      if (!removal || rollout || incomplete) continue;

      yield {
        key: module,
        renamable: true,
        subject: add.name,
        at: add.at,
        // Never an error: a server built on controller-runtime reloads its certificate from disk.
        severity: "warning",
        message:
          `${add.name} moves Services from cert-manager to wrangler, but nothing in the module restarts their pods, ` +
          `which may go on serving a certificate that callers no longer trust. Set the ` +
          `kubectl.kubernetes.io/restartedAt annotation on the pod template after converting.`,
        related: [{ at: removal.at, note: "removes cert-manager" }],
      };
    }
  },
});
