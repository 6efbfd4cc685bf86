// The kinds that have both a Go type and a CRD in the repository.
import { loadGo, type GoProgram } from "../../lang/go/index.js";
import {
  folderOf,
  groupKindOf,
  isResolved,
  type Location,
  type OwnKind,
  type OwnResource,
  type Scan,
  type WiredInstall,
} from "../../model/index.js";
import { registeredGroupVersion } from "../controllers/go/index.js";
import { isShipped } from "../installs/scope.js";
import { readCrd } from "./crds.js";

export function ownKindsOf(
  scan: Scan,
  resources: readonly OwnResource[],
  installs: readonly WiredInstall[],
): OwnKind[] {
  const go = loadGo(scan);
  // A chart's template may be the only copy, and a patch may add a version.
  const rendered = installs.flatMap(({ crds }) => crds).filter(({ plural }) => isResolved(plural));
  return resources.flatMap(({ group, kind: name, crds, types }) => {
    const copies = [
      ...crds.map(readCrd).filter(({ at }) => isShipped(at.path)),
      ...rendered.filter((crd) => groupKindOf(crd) === groupKindOf({ group, name })),
    ];
    const [first] = copies;
    if (!first || types.length === 0) return [];
    const versions = new Map(copies.flatMap((crd) => crd.versions).map((version) => [version.name, version]));
    const { plural, at } = first;
    return { group, name, plural, at, versions: [...versions.values()], types: types.map((type) => typeAt(go, type)) };
  });
}

function typeAt(go: GoProgram, { path }: Location): OwnKind["types"][number] {
  const home = go.package(folderOf(path));
  return {
    version: registeredGroupVersion(home).version ?? /\bv\d\w*$/.exec(home.folder)?.[0],
    package: home.importPath,
  };
}
