import { defineRule, type PruneSite, type Violation } from "../../src/model/index.js";
import { allowlistFix, unprunedKindsAdvice } from "./allowlist-fix.js";
import { errorOutsideTests, describeDeletions } from "./violations.js";

export default defineRule({
  id: "prune/no-allowlist",
  summary: "Pruning is on, and nothing lists the kinds that it may delete.",
  gates: true,

  *check({ pruneSites }) {
    for (const site of pruneSites) {
      const { key, otherKeys, subject, at, live, scope, list, opaque } = site;
      if (!live || list.state === "present" || scope.by.includes("applyset")) continue;
      // What is opaque may hide the list.
      if (opaque && !opaque.onlyScriptArguments) continue;

      // Adding a selector, as prune/unscoped advises, must not make the missing list a new fault.
      const identity = { key, otherKeys, renamable: key !== "", widerKey: scope.selector ? "" : undefined };
      yield {
        ...identity,
        subject,
        at,
        ...verdict(site),
        related: site.evidence,
        fix: () => allowlistFix(site, pruneSites),
      };
    }
  },
});

function verdict(site: PruneSite): Pick<Violation, "severity" | "message"> {
  const { form, subject, list, opaque, outdatedLibrary } = site;
  const harm = `it deletes ${describeDeletions(site, "object")}, in all 16 of kubectl's default kinds, Namespaces and PersistentVolumes included`;
  const fault = (problem: string, remedy: string, severity = errorOutsideTests(site)) => ({
    severity,
    message: `${subject} ${problem}: ${harm}. ${remedy}.`,
  });

  switch (form) {
    case "command":
    case "slice": {
      const remedy = `Add --prune-allowlist=GROUP/VERSION/KIND for each kind that it should delete${unprunedKindsAdvice(site)}`;
      if (opaque) return fault("has no allowlist unless the script's caller passes one", remedy, "warning");
      return fault("has no allowlist", remedy);
    }
    case "library":
      return fault("turns pruning on, and its package sets no list", "Set PruneAllowlist or PruneResources", "warning");
    case "reconciler": {
      const problem = `prunes, and ${list.holder} lists no kinds`;
      const remedy = `give ${list.holder} a method PruneWhiteList() []string that returns the kinds to delete`;
      if (!outdatedLibrary) return fault(problem, `Use the ApplySet applier, or ${remedy}`);
      return fault(problem, `The library ignores a list at ${outdatedLibrary}: upgrade it, then ${remedy}`, "warning");
    }
    case "manifest":
      if (list.state === "absent")
        return fault(`prunes with nothing in ${list.holder}`, "List the kinds to delete there");
      return {
        severity: "note",
        message: `${subject} turns pruning on, and nothing in this repository says whether its kind takes an allowlist. If it does, declare the two fields under prune.resources in .github/ctrlvet.yml.`,
      };
  }
}
