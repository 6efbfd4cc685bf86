// Which functions a run must enter if it only lists requests. Most of a controller computes and compares.
import {
  hasOutsideCall,
  isUnmatched,
  leadingTo,
  passesContext,
  perFunction,
  type GoFunction,
  type OutsideCall,
} from "../../../lang/go/index.js";
import type { Value } from "../../../lang/go/interpret/index.js";
import { isCarrier, isWorthFollowing } from "./carriers.js";
import { isNamedLikeWholeContext, mentionsClient } from "./guesses.js";
import { CLIENT_METHODS, isRecorderMethod, libraryFunction } from "./libraries.js";
import { requiresAtLeast } from "./version.js";

const CLIENT_GO = "k8s.io/client-go";

/** It may make a request, or carry what one is made with. */
export function mayBearOnRequests(func: GoFunction, args: readonly Value[]): boolean {
  return mayBearWhateverItGets(func) || args.some(isWorthFollowing);
}

/** The cheapest test comes first. */
const mayBearWhateverItGets = perFunction((func) => mentionsClient(func.text) || isCarrier(func) || mayRequest(func));

const mayRequest = leadingTo(
  (func) => mentionsClient(func.text) || hasOutsideCall(func, (call) => mayBeRequest(func, call)),
);

function mayBeRequest(caller: GoFunction, call: OutsideCall): boolean {
  const { id, name, qualifier, argumentCount } = call;
  const row = libraryFunction(id);
  if (row) return (row.requests ?? row.blocksOwner ?? row.wrapsClient) !== undefined;
  if (qualifier !== undefined && argumentCount >= 2 && isRecorderMethod(name)) return true;
  return CLIENT_METHODS.has(name) ? mayCallClient(caller, call) : mayCallAnyFunction(caller, call);
}

/** `stage(ctx)` or `r.next(ctx)`. A variable or a field that holds a function may hold any. */
export function mayCallAnyFunction(caller: GoFunction, call: OutsideCall): boolean {
  const { id, name, firstArgument } = call;
  if (id || !isNamedLikeWholeContext(firstArgument) || !isUnmatched(caller, call)) return false;
  return !/^[A-Z]/.test(name) || isFieldName(caller, name);
}

/** For a call that has the name of a client's method. */
function mayCallClient(caller: GoFunction, call: OutsideCall): boolean {
  const { id, name, qualifier, argumentCount } = call;
  if (argumentCount >= 2) return passesContext(caller, call) || (!id && mayBeOldClient(caller, call));
  // A lister's `Get`, or an old typed client's `Update`, has one argument.
  const isChained = qualifier === "" && (name !== "Get" || mayUseLister(caller));
  return argumentCount === 1 && (isChained || /lister$/i.test(qualifier ?? ""));
}

/** Typed clients took no context before client-go 0.18. Since then, a method of the repository explains such a call. */
function mayBeOldClient(caller: GoFunction, call: OutsideCall): boolean {
  if (call.qualifier === "" || isUnmatched(caller, call)) return true;
  const { module } = caller.file.package;
  return !module?.requires.has(CLIENT_GO) || !requiresAtLeast(module, CLIENT_GO, "0.18.0");
}

/** `x.Pods(namespace).Get(name)`, or any `Get` in a package that names a lister. */
function mayUseLister(func: GoFunction): boolean {
  const isNamed = (word: string) => func.file.package.filesMentioning(word).length > 0;
  return func.mentions(/s\([^)\n][^\n]*\)\.\s*Get\(/) || isNamed("Lister") || isNamed("lister");
}

function isFieldName({ file }: GoFunction, name: string): boolean {
  return file.package.filesMentioning(`\n\t${name} `).length > 0;
}
