// Which functions a run must enter if it only lists requests. Most of a controller computes and compares.
import {
  elementOf,
  isUnmatched,
  leadingTo,
  passesContext,
  outsideCallsOf,
  perFunction,
  resolveType,
  underlying,
  type GoFunction,
  type GoType,
  type NamedType,
  type OutsideCall,
} from "../../../lang/go/index.js";
import { FunctionValue, isAbstract, ObjectValue, valuesIn, type Value } from "../../../lang/go/interpret/index.js";
import { isClient } from "./clients.js";
import { isNamedLikeContext, mentionsClient } from "./guesses.js";
import { kindOf } from "./kinds.js";
import { CLIENT_METHODS, isClientPackage, isRecorderMethod, libraryFunction } from "./libraries.js";
import { requiresAtLeast } from "./version.js";

/** A getter, a setter or a test of a field costs next to nothing. */
const SHORT_FUNCTION = 200;
const CLIENT_GO = "k8s.io/client-go";

/** It may make a request, or carry what one is made with. */
export function mayBearOnRequests(func: GoFunction, args: readonly Value[]): boolean {
  return isCarrier(func) || mayRequest(func) || args.some(isWorthFollowing);
}

/** It may move a client, a function or an object of unknown kind to where other code finds it. */
export function mayCarryValues(func: GoFunction, args: readonly Value[]): boolean {
  return isCarrier(func) || args.some(isWorthFollowing);
}

const isCarrier = perFunction((func) => func.text.length <= SHORT_FUNCTION || needsItsResults(func));

function isWorthFollowing(arg: Value): boolean {
  return valuesIn(arg).some((value) =>
    value.some(
      ({ atom }) =>
        atom instanceof FunctionValue || (atom instanceof ObjectValue && (atom.origin.pointee ?? isClient(atom))),
    ),
  );
}

const mayRequest = leadingTo(
  (func) => mentionsClient(func.text) || outsideCallsOf(func).some((call) => mayBeRequest(func, call)),
);

function mayBeRequest(caller: GoFunction, call: OutsideCall): boolean {
  const { id, name, qualifier, argumentCount = 0, firstArgument = "" } = call;
  const row = libraryFunction(id);
  if (row) return (row.requests ?? row.blocksOwner ?? row.wrapsClient) !== undefined;
  if (qualifier !== undefined && argumentCount >= 2 && isRecorderMethod(name)) return true;
  const takesContext = isNamedLikeContext(firstArgument);
  if (CLIENT_METHODS.has(name)) {
    if (argumentCount >= 2)
      return takesContext || (!id && (passesContext(caller, call) || mayBeOldClient(caller, call)));
    // A lister's `Get`, or an old typed client's `Update`, has one argument.
    const isChained = qualifier === "" && (name !== "Get" || mayUseLister(caller));
    return argumentCount === 1 && (isChained || /lister$/i.test(qualifier ?? ""));
  }
  // A variable or a field that holds a function may hold any.
  const isPartOfContext = /\.(?!.*(ctx|context))/i.test(firstArgument) && !firstArgument.includes("(");
  return (
    !id &&
    takesContext &&
    !isPartOfContext &&
    isUnmatched(caller, call) &&
    (!/^[A-Z]/.test(name) || isFieldName(caller, name))
  );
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

function needsItsResults({ file, signature }: GoFunction): boolean {
  return (signature?.results ?? []).some(({ type }) => type && !isToldByType(resolveType(file, type)));
}

/** Whether knowing the type of a value is as good as having seen it made. */
function isToldByType(type: GoType | undefined): boolean {
  const base = underlying(type);
  if (!type || !base) return false;
  const element = elementOf(type);
  // A run does not tell a map's entries apart, so it learns little by seeing one filled.
  if (base.kind === "literal" && base.syntax.kind === "mapType") return isPlainData(element, new Set());
  if (element) return element.kind === "named" && isToldByType(element);
  return type.kind === "named" && isToldByName(type);
}

function isToldByName(type: NamedType): boolean {
  if (type.name === "error") return true;
  if (isAbstract(type) || isClientPackage(type.path)) return type.name === "Result";
  const isApiType = kindOf(type)?.version !== undefined;
  return !type.declaration || isApiType || underlying(type)?.kind === "named";
}

/** No part of it can hold a function, a client or an object of unknown kind. */
function isPlainData(type: GoType | undefined, seen: Set<string>): boolean {
  const base = underlying(type);
  if (!type || !base) return false;
  if (type.kind === "named") {
    if (seen.has(type.id) || isToldByName(type)) return true;
    seen.add(type.id);
  }
  if (base.kind === "named") return false;
  const { file, syntax, bound } = base;
  if (syntax.kind !== "structType") return isPlainData(elementOf(base), seen);
  return syntax.fields.every((field) => isPlainData(resolveType(file, field.type, bound), seen));
}
