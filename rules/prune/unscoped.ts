import { defineRule, type PruneSite, type ScopeKind, type Violation } from "../../src/model/index.js";
import { errorOutsideTests } from "./violations.js";

const FLAGS: Record<ScopeKind, string> = { selector: "-l", all: "--all", applyset: "--applyset" };

export default defineRule({
  id: "prune/unscoped",
  summary: "Pruning has no selector, so it either cannot run or reaches what others applied.",
  gates: true,

  *check({ pruneSites }) {
    for (const site of pruneSites) {
      const fault = faultOf(site);
      const { key, otherKeys, subject, at } = site;
      if (fault) yield { key, otherKeys, renamable: key !== "", subject, at, ...fault };
    }
  },
});

function faultOf(site: PruneSite): Pick<Violation, "severity" | "message"> | undefined {
  const { form, subject, live, scope, list } = site;
  const refused = (message: string) => ({ severity: errorOutsideTests(site), message: `${subject} ${message}` });

  if (scope.always.length > 1) {
    const flags = scope.always.map((kind) => FLAGS[kind]).join(" and ");
    return refused(`is given ${flags}, which kubectl refuses together, so nothing is applied. Keep one.`);
  }
  if (scope.isMissing) {
    return refused(
      form === "reconciler"
        ? "passes WithApplyPrune without WithLabels, so Init fails and the controller never starts. Add WithLabels."
        : "has none of -l, --all and --applyset, so kubectl refuses it and nothing is applied. Add -l with a label that only these objects carry.",
    );
  }
  if (!live || !scope.by.includes("all")) return undefined;
  const kinds = list.state === "present" ? "of the listed kinds" : "of the pruned kinds";
  return {
    severity: "warning",
    message: `${subject} deletes every object ${kinds} that was applied earlier and is left out now, other applications' included. Replace --all by -l with a label that only these objects carry.`,
  };
}
