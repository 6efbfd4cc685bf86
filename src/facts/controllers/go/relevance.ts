// Which functions a run must enter if it only lists requests. Most of a controller computes and compares.
import {
  elementOf,
  isUnmatched,
  leadingTo,
  outsideCallsOf,
  perFunction,
  resolveType,
  underlying,
  type GoFile,
  type GoFunction,
  type GoType,
  type OutsideCall,
} from "../../../lang/go/index.js";
import { FunctionValue, isAbstract, ObjectValue, valuesIn, type Value } from "../../../lang/go/interpret/index.js";
import { isClient } from "./clients.js";
import { isNamedLikeContext, mentionsClient } from "./guesses.js";
import { kindOf } from "./kinds.js";
import { CLIENT_METHODS, isClientPackage, isRecorderMethod, libraryFunction } from "./libraries.js";

/** A getter, a setter or a test of a field costs next to nothing. */
const SHORT_FUNCTION = 200;

/** It may make a request, or move a client, a function or an object of unknown kind to where one is made. */
export function mayBearOnRequests(func: GoFunction, args: readonly Value[]): boolean {
  return isAlwaysEntered(func) || args.some(isWorthFollowing);
}

const isAlwaysEntered = perFunction(
  (func) => func.text.length <= SHORT_FUNCTION || needsItsResults(func) || mayRequest(func),
);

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
  // A lister's `Get`, or an old typed client's `Update`, has one argument.
  const isChained = qualifier === "" && (name !== "Get" || mayUseLister(caller));
  const mayBeTyped = argumentCount === 1 && (isChained || /lister$/i.test(qualifier ?? ""));
  if (CLIENT_METHODS.has(name)) return mayBeTyped || (argumentCount >= 2 && (takesContext || !id));
  // A variable or a field that holds a function may hold any.
  return !id && takesContext && isUnmatched(caller, call) && (!/^[A-Z]/.test(name) || isFieldName(caller, name));
}

/** `x.Pods(namespace).Get(name)`, or any `Get` in a package that names a lister. */
function mayUseLister(func: GoFunction): boolean {
  const namesLister = ({ source }: GoFile) => source.mentions("Lister") || source.mentions("lister");
  return func.mentions(/s\([^)\n][^\n]*\)\.\s*Get\(/) || func.file.package.files.some(namesLister);
}

function isFieldName({ file }: GoFunction, name: string): boolean {
  return file.package.files.some(({ source }) => source.mentions(`\n\t${name} `));
}

function needsItsResults({ file, signature }: GoFunction): boolean {
  return (signature?.results ?? []).some(({ type }) => type && !isToldByType(resolveType(file, type)));
}

/** Whether knowing the type of a value is as good as having seen it made. */
function isToldByType(type: GoType | undefined): boolean {
  const base = underlying(type);
  if (!type || !base) return false;
  const element = elementOf(type);
  if (element) return element.kind === "named" && isToldByType(element);
  if (type.kind !== "named") return false;
  if (type.name === "error") return true;
  if (isAbstract(type) || isClientPackage(type.path)) return type.name === "Result";
  const isApiType = kindOf(type)?.version !== undefined;
  return !type.declaration || isApiType || base.kind === "named";
}
