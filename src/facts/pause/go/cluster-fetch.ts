// Which functions may fetch a Cluster, judged before they are parsed.
import { isGenerated, type GoFunction, type GoPackage } from "../../../lang/go/index.js";
import { remember } from "../../../model/index.js";

const FETCH_TEXT = /Get\w*Cluster\w*\(|\.Cluster(\{|\n|\)\n)/;
const MAX_HOPS = 4;
const fetchers = new WeakMap<GoPackage, Set<GoFunction>>();

/** By its text alone: it names a fetch, or leads to one within its package. */
export function mayFetchCluster(func: GoFunction): boolean {
  const home = func.file.package;
  return remember(fetchers, home, () => fetchersIn(home)).has(func);
}

function fetchersIn({ files }: GoPackage): Set<GoFunction> {
  const all = files.flatMap((file) => (isGenerated(file.source) ? [] : file.functions));
  const found = new Set<GoFunction>();
  let marker = FETCH_TEXT;
  for (let hop = 0; hop < MAX_HOPS; hop++) {
    const next = all.filter((func) => !found.has(func) && func.mentions(marker));
    if (next.length === 0) break;
    for (const func of next) found.add(func);
    marker = new RegExp(`\\b(${next.map(({ name }) => name).join("|")})\\b`);
  }
  return found;
}
