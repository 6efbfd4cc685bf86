import { defineRule, groupKindOf, isResolved, UNKNOWN } from "../../src/model/index.js";
import type { Crd, Facts, InstalledCrd, WiredInstall } from "../../src/model/index.js";
import { conforms, doubtAboutFields, exempt, judgeInstalls, unknown, violates, violationsOf } from "./verdict.js";
import type { Judgement, Verdict } from "./verdict.js";

export default defineRule({
  id: "wiring/contract-label",
  summary: "A Cluster API provider's CRD has no contract label, or one that names a version which is not served.",
  check: (facts) => violationsOf(judgeContractLabels(facts)),
});

const LABEL_PREFIX = "cluster.x-k8s.io/";
const VERSION = /^v(\d+)(?:(alpha|beta)(\d+))?$/;

export function judgeContractLabels({ wiredInstalls, ownKinds }: Facts): Verdict[] {
  const allKinds = new Set([...ownKinds, ...wiredInstalls.flatMap(({ crds }) => crds)].map(groupKindOf));
  return judgeInstalls(wiredInstalls, (install) =>
    install.crds
      .filter((crd) => install.isDeployed && isContractKind(crd, allKinds))
      .map((crd) => ({ kind: "crd", key: groupKindOf(crd), subject: crd.name, at: crd.at, ...judge(crd, install) })),
  );
}

/** The kinds that Cluster API's own objects refer to. A `…Machine` without a template is often an inventory record. */
function isContractKind({ group, name }: Crd, allKinds: ReadonlySet<string>): boolean {
  if (group === "bootstrap.cluster.x-k8s.io") return /Config(Template)?$/.test(name);
  if (group === "controlplane.cluster.x-k8s.io") return /ControlPlane(Template)?$/.test(name);
  if (!group.endsWith("infrastructure.cluster.x-k8s.io")) return false;
  if (name.endsWith("Machine")) return allKinds.has(groupKindOf({ group, name: `${name}Template` }));
  return /((Cluster|MachinePool)(Template)?|MachineTemplate)$/.test(name);
}

function judge(crd: InstalledCrd, install: WiredInstall): Judgement {
  if (install.predatesContractLabels) return exempt("Cluster API reads no contract label before v0.3");
  const doubt = doubtAboutFields(install, crd);
  if (doubt) return unknown(doubt);
  if ([...crd.labels.keys()].some((key) => key.includes(UNKNOWN))) return unknown("its labels can't be evaluated");

  const contracts = [...crd.labels].flatMap(([key, { value }]) =>
    key.startsWith(LABEL_PREFIX) && value !== "" ? key.slice(LABEL_PREFIX.length) : [],
  );
  const key = LABEL_PREFIX + highestOf(contracts.filter((contract) => VERSION.test(contract)));
  const label = crd.labels.get(key);
  if (!label) return judgeUnlabelled(crd, install);

  const served = crd.versions.flatMap(({ name, isServed }) => (isServed ? name : []));
  if (![label.value, ...served].every(isResolved)) return unknown(`${key} or a version can't be evaluated`);
  const version = highestOf(label.value.split("_"));
  if (served.includes(version)) return conforms(`${key} names ${version}, which is served`);
  return violates(`${key} names ${version}, which is not served`, {
    at: label.at,
    cause: `contract label at ${label.at.path}:${label.at.line}`,
    message:
      `In ${install.name}, the label ${key} tells Cluster API to read ${crd.name} as ${version}, but its CRD serves ` +
      `${served.join(", ") || "nothing"}, so every such read fails. Make a served version the highest in the label.`,
    related: [{ at: crd.at, note: `the CRD of ${crd.name}` }],
  });
}

function judgeUnlabelled(crd: InstalledCrd, install: WiredInstall): Judgement {
  const script = install.labellingScript();
  if (script) return unknown(`it has no contract label, but ${script} may add one`);
  const at = crd.listing()?.entry ?? crd.at;
  return violates("it has no contract label", {
    at,
    cause: `contract labels of ${at.path}`,
    message:
      `In ${install.name}, the CRD of ${crd.name} has no contract label, so Cluster API can't tell which version of ` +
      `it to read. Label it ${LABEL_PREFIX}CONTRACT with the version that meets that contract.`,
    related: crd.at === at ? [] : [{ at: crd.at, note: `the CRD of ${crd.name}` }],
  });
}

/** As Kubernetes orders versions: v2, v1, v2beta1, v1beta2, v1beta1, v1alpha4, and then any others. */
function highestOf(versions: readonly string[]): string {
  const rank = (version: string) => {
    const [isVersion, major = "0", stage, minor = "0"] = VERSION.exec(version) ?? [];
    const stability = isVersion ? ["alpha", "beta", undefined].indexOf(stage) + 1 : 0;
    return [stability, major, minor].map((part) => String(part).padStart(10, "0")).join();
  };
  return versions
    .toSorted()
    .reduce((best, version) => (best === "" || rank(version) > rank(best) ? version : best), "");
}
