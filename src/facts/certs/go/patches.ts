import { loadGo, type Declaration, type GoFunction } from "../../../lang/go/index.js";
import { withinLimits, type CertPatch, type PatchSite, type Scan } from "../../../model/index.js";
import { isInstalled } from "../../installs/scope.js";
import { Callers } from "./callers.js";
import { isPredicate } from "./conditions.js";
import type { Site } from "./conversion-observer.js";
import { isExported, ModuleCode } from "./module-code.js";
import { buildsOwnService, certificateReadBy } from "./purpose.js";
import { relationsAmong } from "./relations.js";
import { rolloutIn } from "./rollout.js";
import { Sites, type GatedSite } from "./sites.js";
import { wordsOf } from "./words.js";

const WRANGLER_TEXT = "need-a-cert";
const CERT_MANAGER_TEXTS = [
  "cert-manager.io",
  "certmanager.k8s.io",
  "inject-",
  '"Certificate"',
  "CertificateKind",
  "WantInject",
];
const CERTIFICATE_TYPE = /\.Certificate(s|List)?\b/;
const RAW_MANIFESTS = /GetKind|[uU]nstructured/;
const WRITES_TO_CLUSTER = /\.(Update|Patch)\(/;
/** How many times a name for a text can stand in the definition of another. */
const MAX_RENAMINGS = 3;

/** One for each module that gives wrangler a Service that it didn't build. */
export function certPatchesOf(scan: Scan): CertPatch[] {
  const program = loadGo(scan);
  const files = program.filesMentioning([WRANGLER_TEXT]).filter(({ path }) => isInstalled(path));
  // A module can also use the key through a constant of another one.
  const keyNames = files
    .flatMap((file) => file.specsMentioning(WRANGLER_TEXT))
    .filter((spec) => holdsText(spec, WRANGLER_TEXT))
    .map(({ name }) => name);
  const users = [...files, ...program.filesMentioning(keyNames).filter(({ path }) => isInstalled(path))];
  const firstUsers = new Map(users.toReversed().map((file) => [file.package.module, file]));

  return [...firstUsers].flatMap(([module, { path }]) => {
    const code = new ModuleCode(program, module);
    return withinLimits(scan, path, () => patchOf(code, module?.path || "the repository", keyNames)) ?? [];
  });
}

function patchOf(code: ModuleCode, module: string, keyNames: readonly string[]): CertPatch | undefined {
  const adders = new Set(code.functionsMentioning(...withAliases(code, [WRANGLER_TEXT, ...keyNames])));
  const removers = possibleRemovers(code);
  const isConverting = (site: Site) => site.action !== "add" || !buildsOwnService(code, site);

  // Each function that may hold a site is followed by itself first. Most hold none, and their callers are never read.
  const local = new Sites();
  const exploreAlone = (func: GoFunction) =>
    local.explore({ code, adders, removers, callers: new Callers(code, [func], 0) }, func);
  adders.forEach(exploreAlone);
  if (!local.all.some((site) => site.action === "add" && isConverting(site))) return undefined;
  for (const func of removers) if (!adders.has(func)) exploreAlone(func);

  const holders = local.all.filter(isConverting).map(({ func }) => func);
  const callers = new Callers(code, holders);
  const sites = new Sites();
  for (const root of callers.roots) {
    const doubts = callers.isCutOff(root) ? [`the callers of ${root.name}`] : [];
    sites.explore({ code, adders, removers, callers }, root, doubts);
  }
  sites.addMissing(local);

  const all = inOrderOf(holders, sites.all.filter(isConverting));
  const allAdds = all.filter(({ action }) => action === "add");
  const allRemovals = removalsAmong(all, allAdds);
  const [first, ...others] = withoutDead(allAdds, allRemovals, callers);
  if (!first) return undefined;
  const gates = new Map(sites.tests.filter(({ kind }) => kind === "gate").map((gate) => [gate.id, gate]));
  const locations = all.map(({ at }) => at);
  return {
    module,
    adds: [patchSiteOf(first), ...others.map(patchSiteOf)],
    removals: withoutDead(allRemovals, allAdds, callers).map((site) => ({
      ...patchSiteOf(site),
      dropsCertificates: site.action !== "delete-annotation",
    })),
    tests: sites.tests,
    readsCertificate: [first, ...others].map((site) => certificateReadBy(code, site)).find(Boolean),
    rollout: rolloutIn(code),
    gateRelations: relationsAmong(code, callers, locations, [...gates.values()]),
    incomplete: code.hasGaps || [...adders, ...removers].some(({ syntax }) => !syntax),
  };
}

function possibleRemovers(code: ModuleCode): Set<GoFunction> {
  // Other packages have a `Certificate` too, such as crypto/tls.
  const typed = code.functionsMentioning(CERTIFICATE_TYPE).filter(({ file }) => file.source.mentions("cert-manager"));
  const found = new Set([...typed, ...code.functionsMentioning(...withAliases(code, CERT_MANAGER_TEXTS))]);
  // A filter may leave the test to a predicate, and that to another.
  for (const func of found) {
    if (!func.mentions("bool") || !isPredicate(func.signature)) continue;
    for (const user of code.functionsMentioning(func.name)) found.add(user);
  }
  return found;
}

/** The texts, and the names of the constants and variables that are made from them. */
function withAliases(code: ModuleCode, texts: readonly string[]): string[] {
  const renamings = new Map(texts.map((text) => [text, 0]));
  for (const [text, count] of renamings) {
    const aliases = count < MAX_RENAMINGS ? code.valuesMentioning(text).filter((spec) => holdsText(spec, text)) : [];
    for (const { name } of aliases) if (!renamings.has(name)) renamings.set(name, count + 1);
  }
  return [...renamings.keys()];
}

function holdsText(spec: Declaration, text: string): boolean {
  const words = "value" in spec && spec.value ? wordsOf(spec.file, spec.value) : [];
  return words.some((word) => `"${word}"`.includes(text));
}

/** As they stand in the source, whichever the interpreter gets to first. */
function inOrderOf(funcs: readonly GoFunction[], sites: GatedSite[]): GatedSite[] {
  return sites.sort((a, b) => funcs.indexOf(a.func) - funcs.indexOf(b.func) || a.at.line - b.at.line);
}

/** Deleting a Certificate from a cluster is no use where the converted manifests apply it again. */
function removalsAmong(sites: readonly GatedSite[], adds: readonly GatedSite[]): GatedSite[] {
  const convertsManifests =
    sites.some(({ action }) => action === "filter-certificates") ||
    adds.some(({ func }) => func.mentions(RAW_MANIFESTS) && !func.mentions(WRITES_TO_CLUSTER));
  return sites.filter(({ action }) => action !== "add" && !(action === "delete-certificate" && convertsManifests));
}

/**
 * Leaves out the sites of functions that nothing calls. An exported one may be an entry point, but
 * not if it tests nothing while the other half is wired up behind a switch: then it was forgotten.
 */
function withoutDead(sites: readonly GatedSite[], otherHalf: readonly GatedSite[], callers: Callers): GatedSite[] {
  const isSwitched = ({ when }: GatedSite) => when.every((states) => states.size > 0);
  return sites.filter((site) => {
    const { func } = site;
    const leadsToOther = [...callers.references, ...otherHalf].some((other) => other.func === func);
    if (leadsToOther || isSwitched(site) || !callers.isUnused(func)) return true;
    return isExported(func) && !otherHalf.some(isSwitched);
  });
}

function patchSiteOf({ func, at, when }: GatedSite): PatchSite {
  return { name: func.name, at, when };
}
