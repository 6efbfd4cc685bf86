// The kinds that a repository defines. A CRD says how one is served; without one, the markers on its Go type do.
import { isGoSource } from "../../lang/go/index.js";
import { isYamlOrJson, perScan, remember, type OwnResource } from "../../model/index.js";
import { isInstalled } from "../installs/scope.js";

const isManifest = (path: string) => isYamlOrJson(path) && isInstalled(path);

export const findResources = perScan(async (scan): Promise<OwnResource[]> => {
  const manifests = scan.find(isManifest, ["CustomResourceDefinition"]);
  const groupFiles = scan.find(isGoSource, ["+groupName", "GroupVersion{"]).filter(({ path }) => isInstalled(path));
  const crds = manifests.length > 0 ? (await import("./crds.js")).resourcesOfCrds(manifests) : [];
  const types = groupFiles.length > 0 ? (await import("./go-types.js")).resourcesOfTypes(scan, groupFiles) : [];

  const byKind = new Map<string, OwnResource[]>();
  for (const each of [...crds, ...types]) remember(byKind, `${each.group}/${each.kind}`, () => []).push(each);
  return [...byKind.values()].flatMap((all) => {
    const named = all.find(({ plural }) => plural !== "");
    return named ? { ...named, crds: all.flatMap((each) => each.crds), types: all.flatMap((each) => each.types) } : [];
  });
});
