// The functions that a run must enter for the values that they move, even if they do nothing else.
import {
  elementOf,
  perFunction,
  resolveType,
  underlying,
  type GoFunction,
  type GoType,
  type NamedType,
} from "../../../lang/go/index.js";
import { FunctionValue, isAbstract, ObjectValue, valuesIn, type Value } from "../../../lang/go/interpret/index.js";
import { isClient } from "./clients.js";
import { kindOf } from "./kinds.js";
import { isClientPackage } from "./libraries.js";

/** A getter, a setter or a test of a field costs next to nothing. */
const SHORT_FUNCTION = 200;
/** A result that is made of more named types than this may hold anything. */
const MAX_TYPES = 64;

/** It may move a client, a function or an object of unknown kind to where other code finds it. */
export function mayCarryValues(func: GoFunction, args: readonly Value[]): boolean {
  return isCarrier(func) || args.some(isWorthFollowing);
}

export const isCarrier = perFunction((func) => func.text.length <= SHORT_FUNCTION || needsItsResults(func));

export function isWorthFollowing(arg: Value): boolean {
  return valuesIn(arg).some((value) =>
    value.some(
      ({ atom }) =>
        atom instanceof FunctionValue || (atom instanceof ObjectValue && (atom.origin.pointee ?? isClient(atom))),
    ),
  );
}

function needsItsResults({ file, signature }: GoFunction): boolean {
  return (signature?.results ?? []).some(({ type }) => type && !isToldByType(resolveType(file, type)));
}

/** Whether knowing the type of a value is as good as having seen it made. */
function isToldByType(type: GoType | undefined, depth = 0): boolean {
  const base = underlying(type);
  if (!type || !base) return false;
  const element = elementOf(type);
  // A run does not tell a map's entries apart, so it learns little by seeing one filled.
  if (base.kind === "literal" && base.syntax.kind === "mapType") return isPlainData(element, new Set());
  if (element) return element.kind === "named" && depth < MAX_TYPES && isToldByType(element, depth + 1);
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
    if (!type.args.every((arg) => isPlainData(arg, seen))) return false;
    if (seen.has(type.id) || isToldByName(type)) return true;
    if (seen.add(type.id).size > MAX_TYPES) return false;
  }
  if (base.kind === "named") return false;
  const { file, syntax, bound } = base;
  if (syntax.kind !== "structType") return isPlainData(elementOf(base), seen);
  return syntax.fields.every((field) => isPlainData(resolveType(file, field.type, bound), seen));
}
