import { defineRule } from "../../src/model/index.js";
import type { CertPatch, Violation } from "../../src/model/index.js";
import { gatingOf, type Gating } from "./gating.js";

type Split = Extract<Gating, { kind: "split" }>;
type Explanation = Omit<Violation, "key" | "subject">;

export default defineRule({
  id: "certs/split-gate",
  summary: "Code that converts manifests can add wrangler without removing cert-manager, or the reverse.",
  gates: true,

  *check({ certPatches }) {
    // A repository's only conversion is still the same one when its module is renamed.
    const otherKeys = certPatches.length === 1 ? ["the only conversion"] : undefined;
    for (const patch of certPatches) {
      const explanation = patch.incomplete ? undefined : (explainSplit(patch) ?? explainKeptCertificate(patch));
      if (explanation)
        yield { key: patch.module, otherKeys, renamable: true, subject: patch.adds[0].name, ...explanation };
    }
  },
});

function explainSplit(patch: CertPatch): Explanation | undefined {
  const [add] = patch.adds;
  const [removal] = patch.removals;
  const split = gatingOf(patch);
  if (!removal || split.kind !== "split") return undefined;

  const fault =
    split.alone === "add"
      ? `${add.name} hands Services to wrangler but ${removal.name} does not remove cert-manager, so both write the same certificate`
      : `${removal.name} removes cert-manager but ${add.name} does not hand the Services to wrangler, so nothing issues their certificate`;
  const gates = new Set(split.tests.map(({ id }) => id));
  const relation = patch.gateRelations.find((other) => other.gates.every((id) => gates.has(id)));
  const caveat = relation ? " Another condition relates these gates, and may rule this out." : "";
  return {
    at: (testToEdit(split) ?? add).at,
    severity: split.alone === "add" && !relation && oneFunctionTestsOnlyGates(split) ? "error" : "warning",
    message: `${statesOf(split)}${fault}. Put both halves behind one feature gate.${caveat}`,
    related: [
      { at: add.at, note: "adds wrangler's annotation" },
      ...patch.removals.slice(0, 3).map(({ at }) => ({ at, note: "removes cert-manager" })),
      ...split.example.map(({ test: { at, name } }) => ({ at, note: `tests ${name}` })),
      ...(relation ? [{ at: relation.at, note: "relates the gates" }] : []),
    ],
  };
}

/** Deleting the inject annotations alone leaves two writers of the Secret. */
function explainKeptCertificate(patch: CertPatch): Explanation | undefined {
  const { adds, removals, readsCertificate } = patch;
  const [add] = adds;
  if (!readsCertificate) return undefined;
  const related = [{ at: readsCertificate, note: "reads the Certificate" }];
  const explain = (fault: string) =>
    `${add.name} gives a Certificate's Secret to wrangler, but ${fault}, so both keep rewriting that Secret. ` +
    `Drop the Certificates and the inject annotations in the same step.`;

  const drops = removals.filter(({ dropsCertificates }) => dropsCertificates);
  const [drop] = drops;
  if (!drop) {
    const missing = removals.length > 0 ? "drops the Certificate" : "removes cert-manager";
    return { at: add.at, severity: "warning", message: explain(`nothing that runs in the module ${missing}`), related };
  }
  const split = gatingOf({ ...patch, removals: drops });
  if (split.kind !== "split" || split.alone !== "add") return undefined;
  return {
    at: (testToEdit(split) ?? add).at,
    severity: "warning",
    message: statesOf(split) + explain(`${drop.name} does not drop the Certificate`),
    related: [...related, { at: drop.at, note: "drops Certificates" }],
  };
}

function statesOf({ example }: Split): string {
  const states = example.map(({ test, on }) => `${test.name} ${on ? "on" : "off"}`);
  return states.length > 0 ? `With ${states.join(" and ")}, ` : "";
}

/** The switch that is off is the one that keeps a half from running. */
function testToEdit({ example }: Split) {
  return (example.find(({ on }) => !on) ?? example[0])?.test;
}

/** Settings may be validated elsewhere, and separate functions may never run together. */
function oneFunctionTestsOnlyGates({ tests, example }: Split): boolean {
  if (tests.some(({ kind }) => kind !== "gate")) return false;
  return [...new Set(tests.map(({ testedIn }) => testedIn))].some((func) =>
    example.every(({ test: { id } }) => tests.some((test) => test.id === id && test.testedIn === func)),
  );
}
