import { UNKNOWN } from "../../src/model/index.js";
import type { CheckedSubject, Facts, Rule, Settings, CertSetup } from "../../src/model/index.js";
import { readable } from "./verdict.js";

/** One entry for each unit. The renders of a chart count as one. */
export function* accountForUnits(facts: Facts, settings: Settings, rules: readonly Rule[]): Iterable<CheckedSubject> {
  const byName = new Map<string, [CertSetup, ...CertSetup[]]>();
  for (const unit of facts.certSetups) {
    const identity = `${unit.at.path} ${unit.name}`;
    const variants = byName.get(identity);
    if (variants) variants.push(unit);
    else byName.set(identity, [unit]);
  }

  for (const units of byName.values()) {
    const [{ name, at }] = units;
    // Units share files, so a finding's place does not say which of them it is about.
    const broken = rules.filter((rule) => [...rule.check({ ...facts, certSetups: units }, settings)].length > 0);
    const gap = gapIn(units[0]);
    const entry = { kind: "unit", key: name, subject: name, path: at.path, line: at.line } as const;
    if (broken.length > 0)
      yield { ...entry, state: "violates", why: `breaks ${broken.map(({ id }) => id).join(", ")}` };
    else if (gap) yield { ...entry, state: "unknown", why: readable(gap) };
    else yield { ...entry, state: "conforms", why: issuersOf(units) };
  }
}

function gapIn(unit: CertSetup): string | undefined {
  const decisive = [
    ...unit.services.flatMap(({ wranglerSecret }) => wranglerSecret ?? []),
    ...unit.certificates.map(({ secretName }) => secretName),
    ...unit.webhookReferences.flatMap(({ injections }) => injections),
  ];
  const unknown = decisive.find(({ text }) => text.includes(UNKNOWN));
  return (
    unit.incomplete ?? unit.uncertain ?? (unknown && `has an unknown value at ${unknown.at.path}:${unknown.at.line}`)
  );
}

function issuersOf(units: readonly CertSetup[]): string {
  const wrangler = units.some(({ services }) => services.some(({ wranglerSecret }) => wranglerSecret));
  const certManager = units.some((unit) => unit.certificates.length + unit.certManagerObjects.length > 0);
  if (wrangler && certManager) return "uses wrangler and cert-manager, for different things";
  if (wrangler || certManager) return `uses only ${wrangler ? "wrangler" : "cert-manager"}`;
  return "uses neither wrangler nor cert-manager";
}
