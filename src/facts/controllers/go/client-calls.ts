// Reads a method call on a Kubernetes client as a request to the API server.
import { isNamedLikeContext, spell, type GoType } from "../../../lang/go/index.js";
import {
  objectsIn,
  objectsInAll,
  ObjectValue,
  receiversOf,
  spellingOf,
  stringIn,
  type ExternalCall,
  type Value,
} from "../../../lang/go/interpret/index.js";
import type { Kind, Verb } from "../../../model/index.js";
import { looksLikeFetch } from "./guesses.js";
import { kindOf } from "./kinds.js";
import { CLIENT_METHODS, isClientPackage, isPatchHelperPackage } from "./libraries.js";
import { typedClientOf } from "./typed-clients.js";

export interface ClientCall {
  readonly verb: Verb;
  readonly client: Value;
  /** What the argument that holds the object may be. */
  readonly objects: readonly ObjectValue[];
  /** Present if something other than the object tells it. */
  readonly kind?: Kind;
  readonly subresource?: string;
  readonly isPatchHelper?: boolean;
  /** Present if the call itself tells, whatever was edited before it. */
  readonly isBookkeeping?: boolean;
  /** The type of the object that it returns. */
  readonly returns?: GoType;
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
  const isFetch = looksLikeFetch(call) && part?.name !== "SubResource";
  const objects = objectsIn(args[isFetch ? 2 : 1]);
  const isKnownClient = packages.some(isClientPackage);
  // `controller.Watch(source)` sets up a watch, and makes no request itself.
  if (verb === "watch") return undefined;
  if (!isKnownClient && !(isFetch && objects.some(({ type }) => kindOf(type)))) return undefined;

  return {
    verb,
    client: receiversOf(call),
    objects,
    subresource: method.subresource ?? subresourceOf(part),
    isPatchHelper: packages.some(isPatchHelperPackage),
    storesNothing: objectsInAll(args).some(storesNothing),
  };
}

/** A call on a typed client or a lister. */
export function typedCallOf(call: ExternalCall): ClientCall | undefined {
  const client = typedClientOf(call);
  const method = CLIENT_METHODS.get(call.name);
  if (!client || !method) return undefined;
  const { type, isStandIn } = client;
  const { verb } = method;
  const args = call.args.slice(Number(takesContext(call)));
  const isForMany = verb === "list" || verb === "watch" || verb === "deletecollection";

  const given = /^(Create|Update|UpdateStatus)$/.test(call.name) ? objectsIn(args[0]) : [];
  const real = isStandIn ? given.find((object) => kindOf(object.type))?.type : undefined;
  for (const object of given) object.seenAs(() => type);
  // `Patch(ctx, name, type, data, options, subresources...)`
  const patched = call.name === "Patch" ? args[takesContext(call) ? 4 : 3] : undefined;
  const subresource = method.subresource ?? (patched && (stringIn(patched) ?? ""));
  return {
    verb,
    client: receiversOf(call),
    objects: given.length > 0 || isForMany ? given : [new ObjectValue({ type: () => type })],
    kind: kindOf(real ?? type),
    subresource,
    // An update shows its object, and so what has changed in it. A patch is only bytes.
    isBookkeeping: call.name === "Update" ? undefined : subresource === "status",
    returns: isForMany || verb === "delete" || (subresource && subresource !== "status") ? undefined : (real ?? type),
    storesNothing: objectsInAll(args).some(storesNothing),
  };
}

/** Which argument of a typed `Get` is the object's name. */
export function namePositionIn(call: ExternalCall): number {
  return Number(takesContext(call));
}

/** Listers take none, and neither did clients before Kubernetes 1.18. */
function takesContext({ name, args, syntax }: ExternalCall): boolean {
  const [first] = syntax?.args ?? [];
  return name === "Patch" ? args.length >= 5 && !!first && isNamedLikeContext(spell(first)) : args.length >= 3;
}

/** `c.Status()` or `c.SubResource("scale")`. A name that can't be resolved is empty. */
function subresourceOf(part: ExternalCall | undefined): string | undefined {
  if (part?.name === "Status") return "status";
  return part?.name === "SubResource" ? (stringIn(part.args[0]) ?? "") : undefined;
}

function storesNothing(arg: ObjectValue): boolean {
  return spellingOf(arg) === "DryRunAll" || /^k8s\.io\/api\/auth\w+\/\w+\.\w+Review$/.test(arg.typeId ?? "");
}
