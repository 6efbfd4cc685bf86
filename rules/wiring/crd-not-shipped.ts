import { defineRule, groupKindOf, isResolved, mayHideKinds } from "../../src/model/index.js";
import type { Crd, Facts, Fix, InstalledCrd, OwnKind, ReconciledKinds, WiredInstall } from "../../src/model/index.js";
import { conforms, exempt, judgeInstalls, unknown, violates, violationsOf } from "./verdict.js";
import type { Judgement, Verdict } from "./verdict.js";

export default defineRule({
  id: "wiring/crd-not-shipped",
  summary: "An install lacks the CRD of a kind that its program always reconciles.",
  check: (facts) => violationsOf(judgeShipping(facts)),
});

type ForController = ReconciledKinds["controllers"][number];

export function judgeShipping(facts: Facts): Verdict[] {
  const { wiredInstalls, reconciledKinds } = facts;
  const verdicts = judgeInstalls(wiredInstalls, (install) =>
    reconciledKinds.flatMap((program) => {
      // An install is taken to be for a program if it has the CRD of any of its kinds.
      const neighbour = program.controllers.map(({ kind }) => crdIn(install, kind)).find(Boolean);
      if (!neighbour) return [];
      return program.controllers.map((controller) => {
        const { kind } = controller;
        const judgement =
          excuse(install, program, controller, facts) ?? faultOf(install, program, controller, neighbour);
        return { kind: "crd", key: groupKindOf(kind), subject: kind.name, at: kind.at, ...judgement };
      });
    }),
  );
  return verdicts.map((verdict) => withFix(verdict, facts));
}

function crdIn({ crds }: WiredInstall, kind: Crd): InstalledCrd | undefined {
  return crds.find((crd) => groupKindOf(crd) === groupKindOf(kind));
}

function excuse(
  install: WiredInstall,
  program: ReconciledKinds,
  { kind, isAlways }: ForController,
  { wiredInstalls, reconciledKinds }: Facts,
): Judgement | undefined {
  if (crdIn(install, kind)) return conforms(`${install.name} has its CRD`);
  if (!isAlways) return exempt("its controller is set up only under a condition");
  if (install.mayShip(kind)) return exempt(`${install.name} may give its CRD under other values`);

  const sibling = wiredInstalls.find((other) => crdIn(other, kind) && !other.crds.some((crd) => crdIn(install, crd)));
  if (sibling) return exempt(`its CRD is installed apart, by ${sibling.name}`);
  const agent = reconciledKinds.find(
    (other) =>
      other !== program && other.controllers.length > 0 && other.controllers.every((each) => crdIn(install, each.kind)),
  );
  if (agent) return exempt(`${install.name} has all that ${agent.program} needs, and may be for that`);

  const gap = install.gaps.find(
    (each) => each.mayHide.includes("field") || mayHideKinds(each, ["CustomResourceDefinition"]),
  );
  if (gap) return unknown(`${install.name} ${gap.reason}`);
  if (install.crds.some((crd) => crd.uncertain || !isResolved(groupKindOf(crd)))) {
    return unknown(`${install.name} has a CRD that can't be evaluated`);
  }
  const creation = program.createsCrdsAt();
  return creation && exempt(`${program.program} may create CRDs itself (${creation.path}:${creation.line})`);
}

function faultOf(
  install: WiredInstall,
  { program }: ReconciledKinds,
  { kind, at: setup }: ForController,
  neighbour: InstalledCrd,
): Judgement {
  const at = neighbour.listing()?.list ?? install.at;
  return violates(`${install.name} lacks its CRD`, {
    at,
    cause: `CRDs of ${at.path}`,
    message:
      `${install.name} lacks the CRD of ${kind.name}, which ${program} always reconciles, so the manager waits two ` +
      `minutes for it and exits. Install ${kind.plural}.${kind.group} with the other CRDs.`,
    related: [
      { at: setup, note: `the controller for ${kind.name}` },
      { at: kind.at, note: "its CRD" },
    ],
  });
}

/** One finding stands for every install with the fault, so its fix must mend them all. */
function withFix(verdict: Verdict, { ownKinds, wiredInstalls }: Facts): Verdict {
  const kind = ownKinds.find((each) => groupKindOf(each) === verdict.key);
  return verdict.fault && kind
    ? { ...verdict, fault: { ...verdict.fault, fix: () => fixOf(kind, wiredInstalls) } }
    : verdict;
}

function fixOf(kind: OwnKind, installs: readonly WiredInstall[]): Fix {
  const edits = installs.flatMap((install) => (crdIn(install, kind) ? [] : (install.editsToShip(kind) ?? [])));
  const distinct = new Map(edits.map((edit) => [edit.path, edit]));
  return { description: `List the CRD of ${kind.name}`, edits: [...distinct.values()] };
}
