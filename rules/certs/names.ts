// Comparing the names of objects, when parts of them may be unknown.
import { UNKNOWN, isResolved } from "../../src/model/index.js";
import type { CaInjection, CertSetup, ObjectSummary } from "../../src/model/index.js";

/** `__NAME__`, `<name>`, `%NAME%` or `@NAME@`. Not kubebuilder's `CERTIFICATE_NAME`, which kustomize is to replace. */
const MARKED_PLACEHOLDER = /__\w+__|<[\w-]+>|([%@])\w+\1/;

export interface Named {
  readonly name: string;
  readonly namespace: string | undefined;
}

/** "likely": the names are equal, but only one side has a namespace. */
type Comparison = "same" | "likely" | "unknown" | "different";

/** An object that a name leads to. It is not certain if its namespace or its existence is uncertain. */
export interface Match<T extends ObjectSummary = ObjectSummary> {
  readonly object: T;
  readonly certain: boolean;
}

/** Any other text, such as `TLS_SECRET`, is a placeholder that a script may fill in. */
export function isObjectName(text: string): boolean {
  return /^[a-z0-9.-]+$/.test(text);
}

export function compareTexts(a: string, b: string): Comparison {
  if (a === b) return a.includes(UNKNOWN) ? "unknown" : "same";
  return isResolved(a) && isResolved(b) ? "different" : "unknown";
}

export function compareNamespaces(a: string | undefined, b: string | undefined): Comparison {
  if (a !== undefined && b !== undefined) return compareTexts(a, b);
  if (a === b) return "same";
  return (a ?? b)?.includes(UNKNOWN) ? "unknown" : "likely";
}

export function compare(a: Named, b: Named): Comparison {
  const names = compareTexts(a.name, b.name);
  const namespaces = compareNamespaces(a.namespace, b.namespace);
  return names === "same" || namespaces === "different" ? namespaces : names;
}

export function matchOf<T extends ObjectSummary>(object: T, comparison: Comparison): Match<T>[] {
  if (comparison !== "same" && comparison !== "likely") return [];
  return [{ object, certain: comparison === "same" && !object.uncertain }];
}

/** Makes a look-up of objects by their own names, or by those that they refer to. */
export function indexBy<T extends ObjectSummary>(
  objects: readonly T[],
  namesOf: (object: T) => readonly Named[],
): (wanted: Named) => Match<T>[] {
  const byName = new Map<string, { object: T; named: Named }[]>();
  for (const object of objects) {
    for (const named of namesOf(object)) {
      const bucket = byName.get(named.name) ?? [];
      const last = bucket.at(-1);
      if (last?.object !== object || last.named.namespace !== named.namespace) bucket.push({ object, named });
      byName.set(named.name, bucket);
    }
  }
  return (wanted) =>
    (byName.get(wanted.name) ?? []).flatMap(({ object, named }) => matchOf(object, compare(named, wanted)));
}

/** Where in an install an inject annotation gets its CA: an object, `absent` if it provably has no source, or `unknown`. */
export function sourceOf(setup: CertSetup, { from, text }: CaInjection): Match | "absent" | "unknown" {
  const candidates: readonly ObjectSummary[] = from === "secret" ? setup.injectableSecrets : setup.certificates;
  if (text.includes(UNKNOWN)) return candidates.length > 0 || text === UNKNOWN ? "unknown" : "absent";

  if (MARKED_PLACEHOLDER.test(text)) return "unknown";

  const slash = text.indexOf("/");
  // cainjector rejects a name without a namespace, but a variable may hold both.
  if (slash === -1) return isResolved(text) ? "absent" : "unknown";
  const wanted = { namespace: text.slice(0, slash), name: text.slice(slash + 1) };
  const near = candidates.filter((candidate) => compare(candidate, wanted) !== "different");
  const matches = near.flatMap((candidate) => matchOf(candidate, compare(candidate, wanted)));
  return (
    matches.find(({ certain }) => certain) ??
    matches[0] ??
    (near.length > 0 || setup.holdsUnknownObject ? "unknown" : "absent")
  );
}
