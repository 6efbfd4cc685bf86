// The API packages whose types each manager looks up in its scheme.
import { loadGo, type GoModule, type GoPackage } from "../../lang/go/index.js";
import {
  folderOf,
  groupKindOf,
  nameOfProgram,
  type ApiCall,
  type InstalledCrd,
  type Kind,
  type Manager,
  type OwnKind,
  type Program,
  type Scan,
  type SchemeUse,
  type SchemeUses,
  type WiredInstall,
} from "../../model/index.js";
import { CLUSTER_API, requiresAtLeast } from "../controllers/go/index.js";
import { isNamedLikeVersion } from "../managers/scheme-values.js";
import { reachOf, requestsOf } from "./programs.js";

const CORE_HELPERS = /^Get(OwnerCluster|OwnerMachine|ClusterFromMetadata|ClusterByName)$/;
/** The package whose types those helpers fetch, from each release of Cluster API on. */
const CORE_PACKAGES = [
  ["1.11.0", "api/core/v1beta2"],
  ["1.0.0", "api/v1beta1"],
  ["0.4.0", "api/v1alpha4"],
  ["0.3.0", "api/v1alpha3"],
] as const;
/** The type that the interpreter gives to what such a helper returns. */
const STAND_IN_PACKAGE = `${CLUSTER_API}/api/v1`;

export function schemeUsesOf(
  scan: Scan,
  programs: readonly Program[],
  ownKinds: readonly OwnKind[],
  installs: readonly WiredInstall[],
): SchemeUses[] {
  const go = loadGo(scan);
  const converting = installs
    .flatMap(({ isDeployed, crds }) => (isDeployed ? crds : []))
    .filter(({ convertsByWebhook, uncertain }) => convertsByWebhook && !uncertain);

  return programs.flatMap((program): SchemeUses[] => {
    const { at, managers } = program;
    if (managers.items.length === 0) {
      const isLost = reachOf(go, program)?.createsManager();
      return isLost ? [{ program: nameOfProgram(program), at, items: [], unresolved: managers.unresolved }] : [];
    }
    const home = go.package(folderOf(at.path));
    const requests = requestsOf(program);
    return managers.items.map((manager) => ({
      program: nameOfProgram(program, manager),
      at,
      scheme: manager.scheme,
      items: [
        ...requests.flatMap((call) => (call.manager === manager.id ? usesOfRequest(call, home) : [])),
        ...manager.webhookKinds.flatMap(({ kind, at }) => useOf(kind, home, { by: "webhook", at })),
        ...conversionsOf(manager, ownKinds, converting),
      ],
      unresolved: manager.controllers.unresolved,
    }));
  });
}

function usesOfRequest({ kind, verb, helper, at }: ApiCall, home: GoPackage): SchemeUse[] {
  if (!kind) return [];
  if (kind.package !== undefined) return useOf(kind, home, { by: verb === "watch" ? "watch" : "request", at });
  const path = CORE_HELPERS.test(helper ?? "") ? corePackageOf(home.module) : undefined;
  return path === undefined ? [] : [{ package: path, kind: kind.name, by: "request", helper, at }];
}

function corePackageOf(module: GoModule | undefined): string | undefined {
  const { version } = module?.replaces.get(CLUSTER_API) ?? module?.requires.get(CLUSTER_API) ?? {};
  // A pseudo-version or a pre-release lies between two releases, and the package may have changed by then.
  if (version === undefined || version.includes("-")) return undefined;
  const folder = CORE_PACKAGES.find(([release]) => requiresAtLeast(module, CLUSTER_API, release))?.[1];
  return folder && `${CLUSTER_API}/${folder}`;
}

function useOf(kind: Kind, home: GoPackage, how: Pick<SchemeUse, "by" | "at">): SchemeUse[] {
  const { package: path, name } = kind;
  return path !== undefined && needsScheme(path, name, home) ? [{ package: path, kind: name, ...how }] : [];
}

/** The static type of an object may also be an interface, a wrapper or an apply configuration. */
function needsScheme(path: string, name: string, home: GoPackage): boolean {
  if (path === STAND_IN_PACKAGE || name.endsWith("ApplyConfiguration")) return false;
  const own = home.imported(path);
  if (!own)
    return (isNamedLikeVersion(path) && !home.module?.requires.has(path)) || /\/v\d+(alpha|beta)\d+\//.test(path);
  const declaration = own.lookUp(name);
  const fields = declaration?.kind === "type" && declaration.type.kind === "structType" ? declaration.type.fields : [];
  return fields.some((field) => field.embedded && field.name === "TypeMeta");
}

/** The conversion webhook decodes every served version with the manager's scheme. */
function conversionsOf(manager: Manager, ownKinds: readonly OwnKind[], crds: readonly InstalledCrd[]): SchemeUse[] {
  return manager.webhookKinds.flatMap(({ kind, at }) => {
    const isSame = (other: Kind) => groupKindOf(other) === groupKindOf(kind);
    const types = ownKinds.find(isSame)?.types ?? [];
    const served = crds.filter(isSame).flatMap(({ versions }) => versions.filter(({ isServed }) => isServed));
    return [...new Set(served.map(({ name }) => name))].flatMap((version) => {
      const packages = types.flatMap((type) => (type.version === version ? type.package : []));
      const [nearest, ...alternatives] = packages.toSorted((a, b) => sharedStart(b, kind) - sharedStart(a, kind));
      return nearest ? [{ package: nearest, alternatives, kind: kind.name, by: "conversion" as const, at }] : [];
    });
  });
}

function sharedStart(path: string, { package: other = "" }: Kind): number {
  return [...`${path}\0`].findIndex((char, index) => char !== other[index]);
}
