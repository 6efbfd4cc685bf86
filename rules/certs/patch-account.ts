import type { CheckedSubject, CertPatch, Facts, Rule, Settings } from "../../src/model/index.js";
import { gatingOf } from "./gating.js";

/** One entry for each module that converts manifests. */
export function* accountForPatches(facts: Facts, settings: Settings, rules: readonly Rule[]): Iterable<CheckedSubject> {
  for (const patch of facts.certPatches) {
    const [{ name, at }] = patch.adds;
    const broken = rules.filter((rule) => [...rule.check({ ...facts, certPatches: [patch] }, settings)].length > 0);
    const verdict: Verdict =
      broken.length > 0
        ? { state: "violates", why: `breaks ${broken.map(({ id }) => id).join(", ")}` }
        : verdictOn(patch);
    yield { kind: "cert-patch", key: patch.module, subject: name, path: at.path, line: at.line, ...verdict };
  }
}

type Verdict = Pick<CheckedSubject, "state" | "why">;

function verdictOn(patch: CertPatch): Verdict {
  if (patch.incomplete) return { state: "unknown", why: "some of its module's code could not be parsed" };
  if (patch.removals.length === 0) return { state: "exempt", why: "annotates a Service, but reads no Certificate" };
  const gating = gatingOf(patch);
  if (gating.kind === "unresolved")
    return { state: "unknown", why: `whether both halves run depends on ${gating.why}` };
  return { state: "conforms", why: "adds wrangler and removes cert-manager under one condition, and restarts pods" };
}
