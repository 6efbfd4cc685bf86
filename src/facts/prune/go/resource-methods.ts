// `Prune` and `PruneWhiteList`, through which a custom resource tells the declarative pattern what to prune.
import { lastName, memberOf, type GoFunction, type GoType, type Member } from "../../../lang/go/index.js";
import { isNonZero, listsIn, unknown, type Value } from "../../../lang/go/interpret/index.js";
import type { SourceText } from "../../../model/index.js";
import { LIBRARY } from "./declarative.js";
import { FunctionObserver } from "./function-observer.js";
import { literalEntries } from "./words.js";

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

/** What a `PruneWhiteList` method may return. */
export function listReturnedBy(method: GoFunction): { isAlwaysEmpty: boolean; entries: SourceText[] } {
  const observer = new FunctionObserver(method);
  const items = listsIn({ value: resultOf(observer), at: method.file.at(method) }).flat();
  return { isAlwaysEmpty: items.length === 0, entries: literalEntries(observer, items) };
}

export function alwaysOptsOut(type: GoType): boolean {
  const method = methodOf(type, "Prune");
  return (
    typeof method === "object" && resultOf(new FunctionObserver(method.func)).every((each) => isNonZero(each) === false)
  );
}

/** Unknown if the method never returns, or is past a limit. */
export function resultOf(observer: FunctionObserver): Value {
  const result = observer.follow()?.[0];
  return result?.length ? result : unknown();
}
