// Says in a few lines what a change does to access.
import {
  count,
  groupBy,
  listed,
  VERB_PHRASES,
  type AccessChange,
  type AccessEntry,
  type GrantEntry,
} from "../model/index.js";

const MAX_LINES = 10;
const MAX_CLAUSES = 4;

const VERBS = new Map([["*", "*"], ...Object.entries(VERB_PHRASES)]);

type Entry = AccessEntry & Pick<GrantEntry, "namespaced" | "names">;
type Clause = (verbs: readonly string[], resources: string) => string;

/**
 * Such as "KilnReconciler now deletes secrets". Empty if nothing changed.
 * @param quote Makes text from the repository safe.
 */
export function describeAccess(access: AccessChange | undefined, quote: (text: string) => string): string[] {
  if (!access) return [];
  const { calls, grants } = access;
  const does: Clause = (verbs, resources) => `${listed(verbs.map((verb) => VERBS.get(verb) ?? verb))} ${resources}`;
  const grant: Clause = (verbs, resources) =>
    `${listed(verbs.map((verb) => (/^[a-z]+$/.test(verb) ? verb : quote(verb))))} on ${resources}`;

  const ofCalls = (entries: AccessChange["calls"]["added"], when: string) =>
    [...groupBy(entries, ({ controller }) => controller)].map(
      ([name, own]) => `${quote(name)} ${when} ${clausesOf(own, does, quote)}`,
    );
  const ofGrants = (entries: readonly GrantEntry[], when: string) => {
    const installs = [...groupBy(entries, ({ install }) => install)];
    // Overlays of one base change alike.
    return [...groupBy(installs, ([, own]) => clausesOf(own, grant, quote))].map(([clauses, alike]) => {
      const names = alike.map(([name]) => quote(name));
      return `${listed(names)} ${when} ${names.length === 1 ? "grants" : "grant"} ${clauses}`;
    });
  };
  const lines = [
    ...ofCalls(calls.added, "now"),
    ...ofGrants(grants.added, "now"),
    ...ofCalls(calls.removed, "no longer"),
    ...ofGrants(grants.removed, "no longer"),
  ];
  if (lines.length <= MAX_LINES) return lines;
  return [...lines.slice(0, MAX_LINES - 1), `… and ${lines.length - MAX_LINES + 1} more, which the JSON report lists`];
}

/** Resources with the same verbs share a clause. */
function clausesOf(entries: readonly Entry[], clause: Clause, quote: (text: string) => string): string {
  const sorted = entries.toSorted((a, b) => rankOf(a.verb) - rankOf(b.verb));
  const resources = [...groupBy(sorted, (entry) => describeResource(entry, quote))];
  const groups = [...groupBy(resources, ([, own]) => own.map(({ verb }) => verb).join()).values()];
  const clauses = groups.slice(0, MAX_CLAUSES).map((alike) => {
    const verbs = new Set(alike.flatMap(([, own]) => own.map(({ verb }) => verb)));
    return clause([...verbs], listed(alike.map(([resource]) => resource)));
  });
  const rest = groups.slice(MAX_CLAUSES).flat().length;
  return clauses.join("; ") + (rest > 0 ? ` (and ${count(rest, "more resource")})` : "");
}

function describeResource({ resource, namespaced, names }: Entry, quote: (text: string) => string): string {
  return (
    quote(resource) + (names ? ` named ${listed(names.map(quote))}` : "") + (namespaced ? " in one namespace" : "")
  );
}

/** Verbs such as `escalate` and `impersonate` come first. */
function rankOf(verb: string): number {
  return [...VERBS.keys()].indexOf(verb);
}
