import { defineRule, type Fix, type PruneSite, type Violation } from "../../src/model/index.js";
import { isPrunedByDefault, parseEntry, riskOf } from "./kinds.js";
import { errorOutsideTests, victims } from "./violations.js";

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
      yield { ...identity, subject, at, ...verdict(site), related: site.evidence, fix: () => listAppliedKinds(site) };
    }
  },
});

function verdict(site: PruneSite): Pick<Violation, "severity" | "message"> {
  const { form, subject, list, opaque, outdatedLibrary } = site;
  const harm = `it deletes ${victims(site, "object")}, in all 16 of kubectl's default kinds, Namespaces and PersistentVolumes included`;
  const fault = (problem: string, remedy: string, severity = errorOutsideTests(site)) => ({
    severity,
    message: `${subject} ${problem}: ${harm}. ${remedy}.`,
  });

  switch (form) {
    case "command":
    case "slice": {
      const remedy = "Add --prune-allowlist=GROUP/VERSION/KIND for each kind that it should delete";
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

function listAppliedKinds({ scope, appliedKinds, addArguments }: PruneSite): Fix | undefined {
  const kinds = appliedKinds?.()?.filter((text) => {
    const entry = parseEntry(text);
    // With --all, a kind beyond the defaults would start deleting other people's objects, such as their ClusterRoles.
    return entry && !riskOf(entry) && (!scope.by.includes("all") || isPrunedByDefault(entry));
  });
  const edit = kinds?.length ? addArguments?.(kinds.map((kind) => `--prune-allowlist=${kind}`)) : undefined;
  return edit && { description: "List the kinds that the command applies, but for the risky ones", edits: [edit] };
}
