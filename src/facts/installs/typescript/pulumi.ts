// Which provider a Pulumi resource goes to.
import { fieldOf, mergedItems, originOf, stepNamed, UNDEFINED, type Value } from "../../../lang/typescript/index.js";
import { PULUMI } from "../../typescript/libraries.js";
import type { Cluster } from "./clusters.js";

const MAX_ANCESTORS = 32;
const DEFAULT_PROVIDER: Placement = { cluster: "the default provider" };

interface Placement {
  /** The provider, if the code names it. */
  readonly target?: Value;
  readonly namespace?: Value;
  /** Otherwise the default one, or the value out of sight that decides. */
  readonly cluster?: Cluster;
}

/** A resource takes the provider in its options, or else that of its parent. */
export function placementOf(options: Value | undefined, depth = 0): Placement {
  if (options === undefined || options === UNDEFINED) return DEFAULT_PROVIDER;
  if (options.type !== "struct" || depth > MAX_ANCESTORS) return { cluster: options };

  const providers = fieldOf(options, "providers");
  const provider = fieldOf(options, "provider") ?? (providers && kubernetesProviderIn(providers));
  if (provider && provider !== UNDEFINED) {
    const settings = stepNamed(originOf(provider, PULUMI), "Provider")?.args?.[1];
    return { target: provider, namespace: fieldOf(settings, "namespace") };
  }
  const parent = fieldOf(options, "parent");
  const inherited = parent ? placementOfParent(parent, depth + 1) : DEFAULT_PROVIDER;
  const unseen = providers ?? options.rest;
  return inherited === DEFAULT_PROVIDER && unseen ? { cluster: unseen } : inherited;
}

/** Options follow the name and the arguments, and in a component its type too. */
function placementOfParent(parent: Value, depth: number): Placement {
  const resource = parent.type === "struct" ? parent.rest : parent;
  if (resource?.type !== "result") return parent === UNDEFINED ? DEFAULT_PROVIDER : { cluster: parent };
  const origin = originOf(resource, /^@pulumi\//);
  if (!origin) return { cluster: parent };
  const isComponent = stepNamed(origin, "ComponentResource") !== undefined;
  return placementOf(resource.args[isComponent ? 3 : 2], depth);
}

/** `providers` is a list, or a map by package. */
function kubernetesProviderIn(providers: Value): Value | undefined {
  if (providers.type !== "list") return fieldOf(providers, "kubernetes");
  return mergedItems(providers).find(({ value }) => originOf(value, PULUMI))?.value;
}
