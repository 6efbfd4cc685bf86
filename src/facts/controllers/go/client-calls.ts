// Reads a method call on a Kubernetes client as a request to the API server.
import {
  objectsIn,
  receiversOf,
  spellingOf,
  stringIn,
  type ExternalCall,
  type ObjectValue,
  type Value,
} from "../../../lang/go/interpret/index.js";
import type { Kind, Verb } from "../../../model/index.js";
import { looksLikeFetch } from "./guesses.js";
import { kindOf, kindOfTypedClient } from "./kinds.js";
import { CLIENT_METHODS, isClientPackage, isPatchHelperPackage } from "./libraries.js";

export interface ClientCall {
  readonly verb: Verb;
  readonly client: Value;
  /** What the argument that holds the object may be. */
  readonly objects: readonly ObjectValue[];
  /** Present if something other than the object tells it. */
  readonly kind?: Kind;
  readonly subresource?: string;
  readonly isPatchHelper?: boolean;
  /** A dry run, or a question that is put as a create, such as a SubjectAccessReview. */
  readonly storesNothing?: boolean;
}

/** `packages` are those that the method may come from. */
export function clientCallOf(call: ExternalCall, packages: readonly string[]): ClientCall | undefined {
  const { receiver, name, args } = call;
  const method = CLIENT_METHODS.get(name);
  if (!receiver || !method) return undefined;
  const { verb } = method;
  const part = receiver.origin.call;
  const kind = part?.receiver && kindOfTypedClient(part.receiver.origin.call?.name ?? "", part.name);
  const isFetch = looksLikeFetch(call) && !kind && part?.name !== "SubResource";
  const objects = objectsIn(args[isFetch ? 2 : 1]);
  const isKnownClient = packages.some(isClientPackage);
  // `controller.Watch(source)` sets up a watch, and makes no request itself.
  if (verb === "watch" && !kind) return undefined;
  if (!isKnownClient && !(isFetch && objects.some(({ type }) => kindOf(type)))) return undefined;

  return {
    verb,
    client: receiversOf(call),
    objects,
    kind,
    subresource: method.subresource ?? subresourceOf(part),
    isPatchHelper: packages.some(isPatchHelperPackage),
    storesNothing: args.flatMap(objectsIn).some(storesNothing),
  };
}

/** `c.Status()` or `c.SubResource("scale")`. A name that can't be resolved is empty. */
function subresourceOf(part: ExternalCall | undefined): string | undefined {
  if (part?.name === "Status") return "status";
  return part?.name === "SubResource" ? (stringIn(part.args[0]) ?? "") : undefined;
}

function storesNothing(arg: ObjectValue): boolean {
  return spellingOf(arg) === "DryRunAll" || /^k8s\.io\/api\/auth\w+\/\w+\.\w+Review$/.test(arg.typeId ?? "");
}
