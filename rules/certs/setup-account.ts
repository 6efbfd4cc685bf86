import { readable, UNKNOWN } from "../../src/model/index.js";
import type { CheckedSubject, Facts, Rule, Settings, CertSetup } from "../../src/model/index.js";

/** One entry for each install. The renders of a chart count as one. */
export function* accountForSetups(facts: Facts, settings: Settings, rules: readonly Rule[]): Iterable<CheckedSubject> {
  const byName = new Map<string, [CertSetup, ...CertSetup[]]>();
  for (const setup of facts.certSetups) {
    const identity = `${setup.at.path} ${setup.name}`;
    const variants = byName.get(identity);
    if (variants) variants.push(setup);
    else byName.set(identity, [setup]);
  }

  for (const setups of byName.values()) {
    const [{ name, at }] = setups;
    // Installs share files, so a finding's location does not say which of them it is about.
    const broken = rules.filter((rule) => [...rule.check({ ...facts, certSetups: setups }, settings)].length > 0);
    const gap = gapIn(setups[0]);
    const entry = { kind: "unit", key: name, subject: name, path: at.path, line: at.line } as const;
    if (broken.length > 0)
      yield { ...entry, state: "violates", why: `breaks ${broken.map(({ id }) => id).join(", ")}` };
    else if (gap) yield { ...entry, state: "unknown", why: readable(gap) };
    else yield { ...entry, state: "conforms", why: issuersOf(setups) };
  }
}

function gapIn(setup: CertSetup): string | undefined {
  const decisive = [
    ...setup.services.flatMap(({ wranglerSecret }) => wranglerSecret ?? []),
    ...setup.certificates.map(({ secretName }) => secretName),
    ...setup.webhookReferences.flatMap(({ injections }) => injections),
  ];
  const unknown = decisive.find(({ text }) => text.includes(UNKNOWN));
  return (
    setup.incomplete ?? setup.uncertain ?? (unknown && `has an unknown value at ${unknown.at.path}:${unknown.at.line}`)
  );
}

function issuersOf(setups: readonly CertSetup[]): string {
  const wrangler = setups.some(({ services }) => services.some(({ wranglerSecret }) => wranglerSecret));
  const certManager = setups.some((setup) => setup.certificates.length + setup.certManagerObjects.length > 0);
  if (wrangler && certManager) return "uses wrangler and cert-manager, for different things";
  if (wrangler || certManager) return `uses only ${wrangler ? "wrangler" : "cert-manager"}`;
  return "uses neither wrangler nor cert-manager";
}
