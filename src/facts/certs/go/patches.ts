import { loadGo, type Declaration, type GoFunction } from "../../../lang/go/index.js";
import { partsOf, switchesIn } from "../../../model/index.js";
import type { CertPatch, Condition, PatchSite, Scan } from "../../../model/index.js";
import { isInstalled } from "../../installs/scope.js";
import { spotsAffecting } from "./annotations.js";
import { all, ALWAYS } from "./conditions.js";
import { certificateDeletionsIn, filtersIn } from "./filters.js";
import { ModuleCode, TooManySteps, type Spot } from "./module-code.js";
import { buildsOwnService, certificateReadBy } from "./purpose.js";
import { Reach } from "./reach.js";
import { relationsAmong } from "./relations.js";
import { rolloutIn } from "./rollout.js";
import { isPredicate } from "./switches.js";
import { wordsOf } from "./values.js";

const WRANGLER_KEY = /^need-a-cert\.cattle\.io\/secret-name$/;
const INJECT_KEY = /^(cert-manager\.io|certmanager\.k8s\.io)\/inject-(ca-from(-secret)?|apiserver-ca)$/;
/** A JSON patch or a merge patch that deletes an inject annotation. */
const DELETING_PATCH = /\.io~1inject-|\/inject-[\w-]+": *null/;

const WRANGLER_TEXTS = ["need-a-cert"];
const CERT_MANAGER_TEXTS = [
  "cert-manager.io",
  "certmanager.k8s.io",
  "inject-",
  '"Certificate"',
  "CertificateKind",
  "WantInject",
];
const RAW_MANIFESTS = /GetKind|[uU]nstructured/;
const CERTIFICATE_TYPE = /\.Certificate\b/;
/** How many times a name for a text can stand in the definition of another. */
const MAX_RENAMINGS = 3;
const MAX_CONDITION_PARTS = 2000;

interface Site extends PatchSite {
  readonly spot: Spot;
}

/** One for each module that gives wrangler a Service that it didn't build. */
export async function certPatchesOf(scan: Scan): Promise<CertPatch[]> {
  const program = await loadGo(scan);
  const files = program.filesMentioning(WRANGLER_TEXTS).filter(({ path }) => isInstalled(path));
  // A module can also use the key through a constant of another one.
  const names = files
    .flatMap((file) => file.specsMentioning("need-a-cert"))
    .filter((spec) => holdsText(spec, WRANGLER_TEXTS));
  const keyNames = names.map(({ name }) => name);
  const users = [...files, ...program.filesMentioning(keyNames).filter(({ path }) => isInstalled(path))];

  return [...new Map(users.toReversed().map((file) => [file.package.module, file]))].flatMap(([module, file]) => {
    try {
      return patchOf(new ModuleCode(program, module), module?.path || "the repository", keyNames) ?? [];
    } catch (error) {
      if (!(error instanceof TooManySteps)) throw error;
      scan.skipPastLimit(file.path, "is part of a certificate conversion that takes too many steps to follow");
      return [];
    }
  });
}

function patchOf(code: ModuleCode, module: string, keyNames: readonly string[]): CertPatch | undefined {
  const addSpots = code
    .functionsMentioning(...withAliases(code, [...WRANGLER_TEXTS, ...keyNames]))
    .flatMap((func) => spotsAffecting(code, func, "write", WRANGLER_KEY))
    .filter((spot) => !buildsOwnService(code, spot));
  if (addSpots.length === 0) return undefined;

  const reach = new Reach(code);
  const siteOf = (spot: Spot, only: Condition = ALWAYS): Site => {
    const { func, node } = spot;
    const when = all(reach.of(spot), only);
    if (partsOf(when).length > MAX_CONDITION_PARTS) throw new TooManySteps();
    return { spot, name: func.name, at: func.file.at(node), when };
  };
  const allAdds = addSpots.map((spot) => siteOf(spot));
  const removers = possibleRemovers(code);
  const inManifests = removers.flatMap((func) => [
    ...spotsAffecting(code, func, "delete", INJECT_KEY).map((spot) => siteOf(spot)),
    ...code.find(func, (node) => node.kind === "string" && DELETING_PATCH.test(node.value)).map((spot) => siteOf(spot)),
    ...filtersIn(code, func).map(({ spot, drops }) => siteOf(spot, drops)),
  ]);
  // Deleting a live Certificate is no use where the converted manifests apply it again.
  const worksOnCluster = inManifests.length === 0 && !addSpots.some(({ func }) => func.mentions(RAW_MANIFESTS));
  const allRemovals = worksOnCluster
    ? removers.flatMap((func) => certificateDeletionsIn(code, func)).map((spot) => siteOf(spot))
    : inManifests;

  const [first, ...adds] = withoutDead(allAdds, allRemovals, reach);
  if (!first) return undefined;
  const removals = withoutDead(allRemovals, allAdds, reach);
  const gates = [first, ...adds, ...removals]
    .flatMap(({ when }) => switchesIn(when))
    .filter(({ kind }) => kind === "gate");
  return {
    module,
    adds: [plain(first), ...adds.map(plain)],
    removals: removals.map(plain),
    readsCertificate: [first, ...adds].map(({ spot }) => certificateReadBy(code, spot)).find(Boolean),
    rollout: rolloutIn(code),
    gateRelations: relationsAmong(code, reach, gates),
    incomplete: code.hasGaps,
  };
}

function possibleRemovers(code: ModuleCode): GoFunction[] {
  const direct = code.functionsMentioning(CERTIFICATE_TYPE, ...withAliases(code, CERT_MANAGER_TEXTS));
  const found = new Set(direct);
  // A filter may leave the test to a predicate, and that to another.
  for (const func of found) {
    if (!func.mentions("bool") || !func.syntax || !isPredicate(func.syntax)) continue;
    for (const user of code.functionsMentioning(func.name)) found.add(user);
  }
  return [...found];
}

/** The texts, and the names of the constants and variables that are made from them. */
function withAliases(code: ModuleCode, texts: readonly string[]): string[] {
  const known = new Set(texts);
  for (let [fresh, round] = [texts, 0]; round < MAX_RENAMINGS; round++) {
    const made = fresh.flatMap((text) => code.valuesMentioning(text).filter((spec) => holdsText(spec, [text])));
    fresh = [...new Set(made.map(({ name }) => name))].filter((name) => !known.has(name));
    for (const name of fresh) known.add(name);
  }
  return [...known];
}

function holdsText(spec: Declaration, texts: readonly string[]): boolean {
  const words = "value" in spec && spec.value ? wordsOf(spec.file, spec.value) : [];
  return words.some((word) => texts.some((text) => `"${word}"`.includes(text)));
}

/**
 * Leaves out the sites of functions that nothing calls. An exported one may be an entry point, but
 * not if it tests nothing while the other half is wired up behind a switch: then it was forgotten.
 */
function withoutDead(sites: readonly Site[], otherHalf: readonly Site[], reach: Reach): Site[] {
  const isOtherSwitched = otherHalf.some(({ when }) => when !== ALWAYS);
  return sites.filter(({ spot: { func }, when }) => {
    const leadsToOther = reach.callers.has(func) || otherHalf.some(({ spot }) => spot.func === func);
    if (leadsToOther || when !== ALWAYS || !reach.isUnused(func)) return true;
    return /^\p{Lu}/u.test(func.name) && !isOtherSwitched;
  });
}

function plain({ name, at, when }: Site): PatchSite {
  return { name, at, when };
}
