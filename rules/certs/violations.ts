// The messages, severities and deduplication that the four manifest rules share.
import { readable, rank } from "../../src/model/index.js";
import type { Certificate, Location, Severity, CertSetup, ObjectSummary, Violation } from "../../src/model/index.js";
import type { WranglerRequest } from "./wrangler.js";

const MAX_RELATED = 8;

/** One way in which a Service is at fault. */
export interface Evidence {
  /** Names the fault and its consequence. It follows "In UNIT, ". */
  readonly fault: string;
  readonly remedy: string;
  readonly certain: boolean;
  readonly related: readonly { readonly at: Location; readonly note: string }[];
}

export function describe({ kind, name, impliedBy }: ObjectSummary & Pick<Certificate, "impliedBy">): string {
  return `${kind} ${impliedBy ?? name}`;
}

/** One violation for a Service, from its best evidence. Without proof it is a warning. */
export function violationAt(
  { setup, service, secret }: WranglerRequest,
  evidence: readonly Evidence[],
  severityIfProven: Severity,
): Violation | undefined {
  const best = evidence.find(({ certain }) => certain) ?? evidence[0];
  if (!best) return undefined;
  const caveat = severityIfProven === "error" ? whyUnproven(setup, best.certain && !service.uncertain) : undefined;
  const isOnlyOne = setup.services.filter(({ wranglerSecret }) => wranglerSecret).length === 1;
  return {
    key: service.key,
    // The install's only such Service is still the same one when its name and its Secret's both change.
    otherKeys: isOnlyOne ? [`the wrangler Service of ${setup.name}`] : undefined,
    renamable: true,
    subject: readable(service.name),
    at: secret.at,
    severity: caveat || setup.values ? "warning" : severityIfProven,
    message: messageIn(setup, `${best.fault}. ${best.remedy}.${caveat ? ` This is not proven: ${caveat}.` : ""}`),
    related: relatedOf([best, ...evidence].flatMap(({ related }) => related)),
  };
}

function whyUnproven(setup: CertSetup, certain: boolean): string | undefined {
  if (setup.uncertain) return `the unit ${setup.uncertain}`;
  return certain ? undefined : "it depends on a namespace, a value or a condition that is settled at install time";
}

export function messageIn({ name, values, condition }: CertSetup, sentences: string): string {
  return readable(`In ${name}${values ? ` with ${values}` : ""}${condition ? ` when ${condition}` : ""}, ${sentences}`);
}

export function relatedOf(related: Evidence["related"]): Evidence["related"] {
  const distinct = new Map(related.map(({ at, note }) => [lineKey(at) + note, { at, note: readable(note) }]));
  return [...distinct.values()].slice(0, MAX_RELATED);
}

export function lineKey({ path, line }: Location): string {
  return `${path}:${line}`;
}

export function violationKey({ key, at }: Violation): string {
  return `${key} ${lineKey(at)}`;
}

/** Overlays and renders repeat the faults of what they share. This keeps the first of the most severe of each. */
export function mostSevere(violations: readonly Violation[], keyOf = violationKey): Map<string, Violation> {
  const kept = new Map<string, Violation>();
  for (const violation of violations) {
    const earlier = kept.get(keyOf(violation));
    if (!earlier || rank(violation.severity) > rank(earlier.severity)) kept.set(keyOf(violation), violation);
  }
  return kept;
}
