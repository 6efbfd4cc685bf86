import { defineRule } from "../../src/model/index.js";
import type { CertPatch, Violation } from "../../src/model/index.js";
import { gatingOf, type Gating } from "./gating.js";

type Split = Extract<Gating, { kind: "split" }>;

export default defineRule({
  id: "certs/split-gate",
  summary: "Code that converts manifests can add wrangler without removing cert-manager, or the reverse.",
  gates: true,

  *check({ certPatches }) {
    for (const patch of certPatches) {
      if (patch.incomplete) continue;
      const [add] = patch.adds;
      const [removal] = patch.removals;
      const finding = { key: patch.module, subject: add.name };

      if (removal) {
        const gating = gatingOf(patch);
        if (gating.kind === "split") yield { ...finding, ...explainSplit(patch, removal.name, gating) };
      } else if (patch.readsCertificate) {
        yield {
          ...finding,
          at: add.at,
          severity: "warning",
          message:
            `${add.name} gives a Certificate's Secret to wrangler, but nothing that runs in the module removes ` +
            `cert-manager, so both keep rewriting that Secret. Drop the Certificates and the inject annotations ` +
            `in the same step.`,
          related: [{ at: patch.readsCertificate, note: "reads the Certificate" }],
        };
      }
    }
  },
});

function explainSplit(patch: CertPatch, remover: string, split: Split): Omit<Violation, "key" | "subject"> {
  const { alone, example, tests } = split;
  const adder = patch.adds[0].name;
  const states = example.map(({ switch: { name }, on }) => `${name} ${on ? "on" : "off"}`).join(" and ");
  const fault =
    alone === "add"
      ? `${adder} hands Services to wrangler but ${remover} does not remove cert-manager, so both write the same certificate`
      : `${remover} removes cert-manager but ${adder} does not hand the Services to wrangler, so nothing issues their certificate`;
  const gates = new Set(tests.map(({ id }) => id));
  const relation = patch.gateRelations.find((other) => other.gates.filter((id) => gates.has(id)).length > 1);
  const caveat = relation ? " Another condition relates these gates, and may rule this out." : "";

  // The test to edit is one that only the removal depends on, and that is the one that is off.
  const culprit = example.find(({ on }) => !on)?.switch.id;
  return {
    at: (tests.find(({ id }) => id === culprit) ?? tests[0] ?? patch.adds[0]).at,
    severity: alone === "add" && !relation && oneFunctionTestsOnlyGates(split) ? "error" : "warning",
    message: `${states ? `With ${states}, ` : ""}${fault}. Put both halves behind one feature gate.${caveat}`,
    related: [
      { at: patch.adds[0].at, note: "adds wrangler's annotation" },
      ...patch.removals.slice(0, 3).map(({ at }) => ({ at, note: "removes cert-manager" })),
      ...example.map(({ switch: { at, name } }) => ({ at, note: `tests ${name}` })),
      ...(relation ? [{ at: relation.at, note: "relates the gates" }] : []),
    ],
  };
}

/** Settings may be validated elsewhere, and separate functions may never run together. */
function oneFunctionTestsOnlyGates({ tests, example }: Split): boolean {
  if (tests.some(({ kind }) => kind !== "gate")) return false;
  return [...new Set(tests.map(({ testedIn }) => testedIn))].some((func) =>
    example.every(({ switch: { id } }) => tests.some((test) => test.id === id && test.testedIn === func)),
  );
}
