// How the four manifest rules word, grade and count what they find.
import { UNKNOWN, rank } from "../../src/model/index.js";
import type { Certificate, Location, Severity, CertSetup, ObjectSummary, Violation } from "../../src/model/index.js";
import type { WranglerService } from "./wrangler.js";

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

/** One violation for a Service, from its best evidence. `most` is the severity that proof earns. */
export function violationAt(
  { unit, service, secret }: WranglerService,
  evidence: readonly Evidence[],
  most: Severity,
): Violation | undefined {
  const best = evidence.find(({ certain }) => certain) ?? evidence[0];
  if (!best) return undefined;
  const doubt = most === "error" ? doubtAbout(unit, best.certain && !service.uncertain) : undefined;
  return {
    key: service.key,
    renamable: true,
    subject: readable(service.name),
    at: secret.at,
    severity: doubt || unit.values ? "warning" : most,
    message: messageIn(unit, `${best.fault}. ${best.remedy}.${doubt ? ` This is not proven: ${doubt}.` : ""}`),
    related: relatedOf([best, ...evidence].flatMap(({ related }) => related)),
  };
}

function doubtAbout(unit: CertSetup, certain: boolean): string | undefined {
  if (unit.uncertain) return `the unit ${unit.uncertain}`;
  return certain ? undefined : "it depends on a namespace, a value or a condition that is settled at install time";
}

export function messageIn({ name, values, condition }: CertSetup, sentences: string): string {
  return readable(`In ${name}${values ? ` with ${values}` : ""}${condition ? ` when ${condition}` : ""}, ${sentences}`);
}

export function relatedOf(related: Evidence["related"]): Evidence["related"] {
  const distinct = new Map(related.map(({ at, note }) => [siteOf(at) + note, { at, note: readable(note) }]));
  return [...distinct.values()].slice(0, MAX_RELATED);
}

export function readable(text: string): string {
  return text.replaceAll(UNKNOWN, "…");
}

export function siteOf({ path, line }: Location): string {
  return `${path}:${line}`;
}

export function objectAtSite({ key, at }: Violation): string {
  return `${key} ${siteOf(at)}`;
}

/** Overlays and renders repeat the faults of what they share. This keeps the first of the gravest of each. */
export function gravest(violations: readonly Violation[], sameness = objectAtSite): Map<string, Violation> {
  const kept = new Map<string, Violation>();
  for (const violation of violations) {
    const earlier = kept.get(sameness(violation));
    if (!earlier || rank(violation.severity) > rank(earlier.severity)) kept.set(sameness(violation), violation);
  }
  return kept;
}
