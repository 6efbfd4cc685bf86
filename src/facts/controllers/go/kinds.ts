// From a Go type to the Kubernetes kind that it stands for.
import { constantOf, walk, type GoPackage, type GoType, type NamedType } from "../../../lang/go/index.js";
import { ELEMENT, type ObjectValue } from "../../../lang/go/interpret/index.js";
import { CORE_GROUP, isCoreKind, remember, type Kind } from "../../../model/index.js";

export const CLUSTER_API = "sigs.k8s.io/cluster-api";

/** Upstream's API packages, over all the layouts that it has had. The first match wins. */
const UPSTREAM_GROUPS: readonly (readonly [RegExp, string])[] = [
  [/\/ipam\//, `ipam.${CORE_GROUP}`],
  [/\/addons\//, `addons.${CORE_GROUP}`],
  [/\/runtime\//, `runtime.${CORE_GROUP}`],
  [/\/clusterctl\//, `clusterctl.${CORE_GROUP}`],
  [/\/bootstrap\//, `bootstrap.${CORE_GROUP}`],
  [/\/controlplane\//, `controlplane.${CORE_GROUP}`],
  [/\/infrastructure\//, `infrastructure.${CORE_GROUP}`],
  [/\/apis?\/(.+\/)?v\d/, CORE_GROUP],
];

const BUILT_IN_FOLDERS = new Map([
  ["core", ""],
  ["rbac", "rbac.authorization.k8s.io"],
  ["flowcontrol", "flowcontrol.apiserver.k8s.io"],
  ...["apps", "autoscaling", "batch", "extensions", "policy"].map((group) => [group, group] as const),
]);

/** Undefined for a type that can hold any kind. */
export function kindOf(type: GoType | undefined): Kind | undefined {
  if (type?.kind !== "named" || !type.path || /^k8s\.io\/apimachinery\/|\/controller-runtime\b/.test(type.path)) {
    return undefined;
  }
  if (type.declaration && type.declaration.type.kind === "interfaceType") return undefined;
  const home = type.declaration?.file.package;
  const version = /\/(v\d+(?:(?:alpha|beta)\d+)?)$/.exec(type.path)?.[1];
  return { group: (home && declaredGroup(home)) ?? groupByPath(type), name: type.name, version, package: type.path };
}

/** `Pod` for `PodList`. */
export function itemKindOf(type: GoType | undefined): Kind | undefined {
  const list = kindOf(type);
  return list?.name.endsWith("List") ? { ...list, name: list.name.slice(0, -"List".length) } : undefined;
}

/** Also of `list.Items[i]`, where the list's type is declared outside the repository. */
export function kindOfObject({ type, origin: { name, owner } }: ObjectValue): Kind | undefined {
  const isItem = name === ELEMENT && owner?.origin.name === "Items";
  return kindOf(type) ?? (isItem ? itemKindOf(owner.origin.owner?.type) : undefined);
}

/** A stand-in for the type that one of Cluster API's helpers returns. Its version is not known. */
export function upstreamTypeOf({ name }: Kind): GoType {
  const path = `${CLUSTER_API}/api/v1`;
  return { kind: "named", id: `${path}.${name}`, path, name, args: [] };
}

function builtInGroupOf(folder: string): string {
  return BUILT_IN_FOLDERS.get(folder) ?? `${folder}.k8s.io`;
}

export function isCoreCluster(type: GoType | undefined): boolean {
  const kind = type?.kind === "named" && type.name === "Cluster" ? kindOf(type) : undefined;
  return kind !== undefined && isCoreKind(kind, "Cluster");
}

/** Where nothing gives the group, the import path stands in for it: that tells kinds apart and binds none. */
function groupByPath({ path, declaration }: NamedType): string {
  const builtIn = /^k8s\.io\/(?:api|[\w-]+\/pkg\/apis)\/(\w+)\//.exec(path)?.[1];
  if (builtIn) return builtInGroupOf(builtIn);
  if (path.startsWith(`${CLUSTER_API}/`)) return UPSTREAM_GROUPS.find(([folder]) => folder.test(path))?.[1] ?? path;

  const isProvider = /\/cluster-api-[\w-]*provider/.test(path);
  if (!isProvider && !declaration?.file.package.module?.requires.has(CLUSTER_API)) return path;
  const role = /[/-](bootstrap|control-?plane|infrastructure)[/-]/.exec(path)?.[1]?.replace("-", "");
  // Of a provider in another repository we can see no more than its name.
  const likely = role ?? (!declaration && path.includes("/cluster-api-provider-") ? "infrastructure" : undefined);
  return likely ? `${likely}.${CORE_GROUP}` : path;
}

const declaredGroups = new WeakMap<GoPackage, string | undefined>();

export function declaredGroup(home: GoPackage): string | undefined {
  return remember(declaredGroups, home, () => groupMarker(home) ?? groupVersionField(home, "Group"));
}

/** What a package registers its types as in a scheme, as far as its code says. A folder's name may differ from it. */
export function registeredGroupVersion(home: GoPackage): { group?: string; version?: string } {
  return { group: groupVersionField(home, "Group") ?? groupMarker(home), version: groupVersionField(home, "Version") };
}

function groupMarker(home: GoPackage): string | undefined {
  const marked = home.filesMentioning("+groupName");
  return marked.map(({ source }) => /\+groupName:?="?([\w.-]+)/.exec(source.text)?.[1]).find(Boolean);
}

/** A field of `GroupVersion` or `SchemeGroupVersion`. */
function groupVersionField(home: GoPackage, field: "Group" | "Version"): string | undefined {
  const position = field === "Group" ? 0 : 1;
  let text: string | undefined;
  for (const name of ["GroupVersion", "SchemeGroupVersion"]) {
    const declaration = home.lookUp(name);
    if (declaration?.kind !== "var" || !declaration.value) continue;
    walk([declaration.value], (node) => {
      if (node.kind !== "composite") return;
      const element = node.elements.find(({ key }, index) =>
        key ? key.kind === "name" && key.name === field : index === position,
      );
      const value = element && constantOf(declaration.file, element.value);
      if (typeof value === "string") text ??= value;
    });
  }
  return text;
}
