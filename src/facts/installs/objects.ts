import { idOf, objectsIn } from "../../lang/yaml/index.js";
import { isResolved, locationOf } from "../../model/index.js";
import type { InstallGap, InstallObjects, KubeObject, Location, YamlNode } from "../../model/index.js";

/** An object, or a `List` of them, as a renderer gave it. */
export interface Manifest {
  readonly node: YamlNode;
  /** It exists only under a condition that could not be evaluated. */
  readonly uncertain?: boolean;
  /** Where it is installed if it names no namespace. */
  readonly namespace?: string;
  /** Its name in the source, if rendering renamed it. */
  readonly writtenName?: string;
}

export function objectsOf(manifests: readonly Manifest[], gaps: readonly InstallGap[]): InstallObjects {
  const items = manifests.flatMap((manifest) => objectsIn([manifest.node]).map((node) => objectOf(node, manifest)));
  const ofUnknownKind = items.filter(({ group, kind }) => !isResolved(group + kind));
  return {
    items,
    unresolved: [
      ...gaps,
      ...ofUnknownKind.map(({ at }) => contextGap(at, "holds an object of unknown kind", "object")),
    ],
  };
}

function objectOf(node: YamlNode, manifest: Manifest): KubeObject {
  const id = idOf(node);
  return {
    ...id,
    writtenName: manifest.writtenName ?? id.name,
    namespace: id.namespace ?? manifest.namespace,
    at: locationOf(node),
    node,
    uncertain: manifest.uncertain ?? false,
  };
}

/** A source could not be read or evaluated. */
export function unreadGap(at: Location, reason: string, mayHide: "object" | "field"): InstallGap {
  return { at, reason, mayHide: [mayHide], isUnread: true };
}

/** The objects depend on where and how the install is applied. */
export function contextGap(at: Location, reason: string, mayHide: "object" | "field"): InstallGap {
  return { at, reason, mayHide: [mayHide], isUnread: false };
}
