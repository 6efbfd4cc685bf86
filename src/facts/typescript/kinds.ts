import {
  type Call,
  calleeName,
  fieldOf,
  originOf,
  spellings,
  stringOf,
  type Value,
} from "../../lang/typescript/index.js";
import { splitApiVersion } from "../../lang/yaml/index.js";
import { isResolved, type Kind, UNKNOWN } from "../../model/index.js";
import { FLUENT } from "./libraries.js";

/** What a call says of a kind. A model can be resolved only when every `RegisterKind` has been seen. */
export type KindSource =
  | { readonly known: Kind }
  | { readonly model: Value; readonly override?: Value }
  | { readonly group: Value | undefined; readonly name: Value | undefined }
  | { readonly object: Value }
  | { readonly path: Value };

const BUILT_IN_GROUPS: readonly [RegExp, string][] = [
  [/^(Deployment|StatefulSet|DaemonSet|ReplicaSet)$/, "apps"],
  [/^(Cron)?Job$/, "batch"],
  [/^(Ingress|NetworkPolicy)$/, "networking.k8s.io"],
  [/^(Cluster)?Role(Binding)?$/, "rbac.authorization.k8s.io"],
  [/WebhookConfiguration$/, "admissionregistration.k8s.io"],
  [/^CustomResourceDefinition$/, "apiextensions.k8s.io"],
  [/^APIService$/, "apiregistration.k8s.io"],
];

/** A kind that Kubernetes serves. One that no rule tells from the core group is put there. */
export function builtInKind(spelled: string): Kind {
  const name = spelled === "ApiService" ? "APIService" : spelled;
  return { group: BUILT_IN_GROUPS.find(([kinds]) => kinds.test(name))?.[1] ?? "", name };
}

/** Resolves kinds, with what the repository's calls of `RegisterKind` declare. */
export class Kinds {
  readonly #registered = new Map<unknown, Kind | undefined>();

  /** Takes note of a call, if it is a `RegisterKind`. */
  observe(call: Call): boolean {
    const [model, declaration] = call.args;
    if (!model || calleeName(call) !== "RegisterKind" || !originOf(call.callee, FLUENT)) return false;
    this.#registered.set(identityOf(model), declaredKind(declaration));
    return true;
  }

  resolve(source: KindSource | undefined): Kind | undefined {
    if (!source || "known" in source) return source?.known;
    if ("path" in source) return kindInPath(source.path);
    if ("group" in source) return kindOf(stringOf(source.group), stringOf(source.name));
    if ("object" in source) {
      const apiVersion = stringOf(fieldOf(source.object, "apiVersion"));
      return kindOf(apiVersion && splitApiVersion(apiVersion).group, stringOf(fieldOf(source.object, "kind")));
    }
    return declaredKind(source.override) ?? this.#registered.get(identityOf(source.model)) ?? libraryKind(source.model);
  }
}

/** A module may be evaluated twice, so a class is known by its syntax. */
function identityOf(model: Value): unknown {
  return model.type === "class" ? model.node : model;
}

function kindOf(group: string | undefined, name: string | undefined): Kind | undefined {
  return group !== undefined && name ? { group, name } : undefined;
}

function declaredKind(declaration: Value | undefined): Kind | undefined {
  return kindOf(stringOf(fieldOf(declaration, "group")), stringOf(fieldOf(declaration, "kind")));
}

/** `a.Pod` or `kind.Pod`. */
function libraryKind(model: Value): Kind | undefined {
  const name = model.type === "member" ? originOf(model, FLUENT)?.steps.at(-1)?.name : undefined;
  return name && name !== "GenericKind" ? builtInKind(name) : undefined;
}

const API_PATH = /^\/?(?:api|apis\/([^/]+))\/[^/]+\/(?:.*\/)?([^/]+)$/;

/** The kind in `/apis/GROUP/VERSION/…/PLURAL`, if every way in which the path can turn out names the same one. */
function kindInPath(path: Value): Kind | undefined {
  const kinds = spellings(path, () => UNKNOWN).map((spelled) => {
    // An unknown part that touches the plural or the version can only be the namespace.
    const bare = spelled.replace(/\?.*|\/$/, "").replace(new RegExp(`/${UNKNOWN}(?=[a-z]{3})`), "/");
    const [, group = "", name] = API_PATH.exec(bare) ?? [];
    return name && isResolved(group + name) ? { group, name } : undefined;
  });
  const [first] = kinds;
  return kinds.every((kind) => kind?.group === first?.group && kind?.name === first?.name) ? first : undefined;
}
