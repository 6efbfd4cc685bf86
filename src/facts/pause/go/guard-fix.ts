// Writes the guard that pause/missing and pause/cluster-ignored ask for.
import { addImports, resolveType, type GoPackage } from "../../../lang/go/index.js";
import type { Fix, Wiring } from "../../../model/index.js";
import { CLUSTER_API, isResultType, requiresAtLeast } from "../../controllers/go/index.js";
import type { GuardSite } from "./guard-site.js";

export function guardFix(site: GuardSite, wiring: Wiring | undefined): Fix | undefined {
  const { file, func, after, before, cluster, object } = site;
  const helpers = helpersOf(file.package);
  const result = resultTypeOf(site);
  if (!helpers || !result || !fitsHelpers(site)) return undefined;

  // Without an event that ends the pause, only a requeue brings the reconciler back.
  const requeues = !wiring?.clusterWatch || wiring.clusterWatch === "nothing" || wiring.generationFilters.annotations;
  const { names, edits } = addImports(file, func, requeues ? [helpers.path, "time"] : [helpers.path]);
  const [helper, time] = names;

  const isPaused = `${helper}.IsPaused(${cluster}, ${object})`;
  const nilSafe = `${cluster} != nil && ${isPaused}`;
  const orAnnotated = helpers.hasPaused ? `(${nilSafe}) || ${helper}.${helpers.hasPaused}(${object})` : nilSafe;
  const test = site.clusterMayBeNil ? orAnnotated : isPaused;
  const indent = /^\s*/.exec(file.source.line(before.line) ?? "")?.[0] ?? "\t";
  const guard = [`if ${test} {`, `\treturn ${result}{${requeues ? `RequeueAfter: ${time}.Minute` : ""}}, nil`, "}"];
  const lines = [
    file.source.line(after.endLine) ?? "",
    "",
    ...guard.map((line) => indent + line),
    ...(file.source.line(after.endLine + 1)?.trim() ? [""] : []),
  ];
  return {
    description: `Return while the Cluster or the object is paused${requeues ? ", and look again each minute" : ""}`,
    edits: [...edits, { path: file.path, line: after.endLine, endLine: after.endLine, lines }],
  };
}

const HAS_PAUSED = [
  ["1.1.0", "HasPaused"],
  ["0.3.3", "HasPausedAnnotation"],
] as const;

function helpersOf(home: GoPackage): { path: string; hasPaused?: string } | undefined {
  const { module } = home;
  const paths = [`${CLUSTER_API}/util/annotations`, `${CLUSTER_API}/util`] as const;
  // Where the repository holds Cluster API's source, that tells better than a version.
  if (home.imported(paths[1])) {
    const has = (path: string, name: string) => home.imported(path)?.lookUp(name) !== undefined;
    const path = paths.find((each) => has(each, "IsPaused"));
    return path && { path, hasPaused: HAS_PAUSED.find(([, name]) => has(path, name))?.[1] };
  }
  if (!module?.requires.has(CLUSTER_API) || !requiresAtLeast(module, CLUSTER_API, "0.3.0")) return undefined;
  return {
    path: paths[requiresAtLeast(module, CLUSTER_API, "0.3.6") ? 0 : 1],
    hasPaused: HAS_PAUSED.find(([since]) => requiresAtLeast(module, CLUSTER_API, since))?.[1],
  };
}

/** From v1.11 the helpers take a v1beta2 Cluster, which not every provider fetches yet. */
function fitsHelpers({ file, clusterPackage }: GuardSite): boolean {
  return !clusterPackage?.endsWith("/v1beta1") || !requiresAtLeast(file.package.module, CLUSTER_API, "1.11.0");
}

/** How the function spells its Result, if it returns that and an error. */
function resultTypeOf({ file, func: { results } }: GuardSite): string | undefined {
  const written = results.length === 2 ? results[0]?.type : undefined;
  const type = written && resolveType(file, written);
  if (type?.kind !== "named" || !isResultType(type.id)) return undefined;
  if (written?.kind === "name") return written.name;
  return written?.kind === "selector" && written.operand.kind === "name"
    ? `${written.operand.name}.${written.name}`
    : undefined;
}
