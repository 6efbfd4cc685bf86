// `Prune` and `PruneWhiteList`, through which a custom resource tells the declarative pattern what to prune.
import { lastName, memberOf, type GoFunction, type GoType, type Member } from "../../../lang/go/index.js";
import type { Budget } from "../../../model/index.js";
import { LIBRARY } from "./declarative.js";
import { itemOf, placeIn, returnsOf, type Place } from "./evaluate.js";

export const LIST_METHOD = "PruneWhiteList";

export type Method = Extract<Member, { kind: "method" }>;

/** The method with the signature that the library looks for. `unknown`: code that we can't read may supply it. */
export function methodOf(type: GoType, name: "Prune" | typeof LIST_METHOD): Method | "unknown" | undefined {
  const member = memberOf(type, name);
  if (member?.kind === "external") {
    const isKnownToLackIt = (path: string) => path.startsWith("k8s.io/") || path.startsWith(LIBRARY);
    return member.owners.every(({ path }) => isKnownToLackIt(path)) ? undefined : "unknown";
  }
  if (member?.kind === "field")
    return member.type?.kind === "literal" && member.through.length > 0 && member.type.syntax.kind === "funcType"
      ? "unknown"
      : undefined;
  if (!member) return undefined;
  const { syntax } = member.func;
  if (!syntax) return "unknown";
  const [result, ...more] = syntax.results;
  const written = name === "Prune" ? result?.type : result?.type?.kind === "listType" ? result.type.element : undefined;
  const fits = written && lastName(written) === (name === "Prune" ? "bool" : "string");
  return fits && more.length === 0 && syntax.parameters.length === 0 ? member : undefined;
}

export function bodyOf({ file, syntax }: GoFunction, budget: Budget): Place {
  return placeIn(file, syntax, budget);
}

export function alwaysOptsOut(type: GoType, budget: Budget): boolean {
  const method = methodOf(type, "Prune");
  const returns = typeof method === "object" ? returnsOf(bodyOf(method.func, budget)) : [];
  return returns.length > 0 && returns.every(({ value, place }) => itemOf(value, place).text === "false");
}
