// Puts each install's workloads beside the code that they run.
import { loadGo } from "../../lang/go/index.js";
import {
  perScan,
  readable,
  type Grants,
  type Install,
  type KubeObject,
  type ManagerInstall,
  type Scan,
  type Unjudged,
  type InstalledWorkload,
} from "../../model/index.js";
import { findInstalls } from "../installs/index.js";
import { isShipped } from "../installs/scope.js";
import { findPrograms } from "../managers/index.js";
import { findMains } from "../managers/mains.js";
import { findResources } from "../resources/index.js";
import { Needs } from "./needs.js";
import { Pairing, type Paired } from "./pairing.js";

const WORKLOAD_KINDS = ["Deployment", "StatefulSet"];

/** Those that have a workload, or may. */
export const findProductInstalls = perScan(async (scan) =>
  (await findInstalls(scan, WORKLOAD_KINDS)).filter(
    (install) => isProduct(install) && (workloadsOf(install).length > 0 || unreadPartOf(install)),
  ),
);

export async function describeInstalls(scan: Scan): Promise<ManagerInstall[]> {
  const go = loadGo(scan);
  if (findMains(go).length === 0) return [];
  const installs = await findProductInstalls(scan);
  if (installs.length === 0) return [];

  const pairing = new Pairing(go, await findPrograms(scan));
  const needs = new Needs(scan, await findResources(scan));
  return installs.map((install) => ({
    name: install.name,
    at: install.at,
    includedBy: install.includedBy ?? [],
    unread: unreadPartOf(install),
    workloads: workloadsOf(install).map((object) => describeWorkload(object, install, pairing, needs)),
  }));
}

/** A folder of plain manifests is as often the output of an old release, which today's code says nothing about. */
function isProduct({ source, at }: Install): boolean {
  return (source === "kustomize" || source === "helm") && isShipped(at.path);
}

export function workloadsOf({ objects }: Install): KubeObject[] {
  return objects.items.filter(({ group, kind }) => /^(apps|extensions)$/.test(group) && WORKLOAD_KINDS.includes(kind));
}

function unreadPartOf({ objects }: Install): ManagerInstall["unread"] {
  return objects.unresolved.find(({ isUnread }) => isUnread);
}

function describeWorkload(object: KubeObject, install: Install, pairing: Pairing, needs: Needs): InstalledWorkload {
  const grants = install.grantsOf(object);
  const paired = pairing.startedBy(object, install);
  const code = whyUnjudged(paired, grants, needs.ownGroups) ?? needs.of(paired.started);
  return { name: readable(object.name), writtenName: object.writtenName, grants, code };
}

function whyUnjudged({ started, doubt }: Paired, grants: Grants, ownGroups: ReadonlySet<string>): Unjudged | undefined {
  const isUnpaired = started.length === 0 && doubt === undefined;
  if (isUnpaired && (ownGroups.size === 0 || isThirdParty(grants, ownGroups))) {
    return { state: "exempt", why: "its containers name none of the repository's managers" };
  }
  if (isUnpaired)
    return { state: "unknown", why: "it has grants in the repository's API groups, but names no manager" };
  const blindSpot = grants.unresolved.find(({ mayGrant }) => !mayGrant);
  if (blindSpot) return { state: "unknown", why: `the install ${blindSpot.reason}` };
  if (isThirdParty(grants, ownGroups)) {
    return { state: "exempt", why: "it has no grant in the repository's API groups, and so may be another project's" };
  }
  return doubt === undefined ? undefined : { state: "unknown", why: doubt };
}

function isThirdParty({ items }: Grants, ownGroups: ReadonlySet<string>): boolean {
  const isOwn = (group: string) => group === "*" || ownGroups.has(group);
  return ownGroups.size > 0 && !items.some(({ groups }) => groups.some(isOwn));
}
