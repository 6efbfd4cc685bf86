// Finds the files that may run a pruning command, without parsing any.
import {
  fileNameOf,
  isYamlOrJsonSource,
  perFile,
  SYMLINK_REASON,
  type PruneSite,
  type Scan,
  type SourceFile,
} from "../../../model/index.js";
import { PRUNE_FLAG } from "../kubectl.js";
import { hostNamed, hostOf, mayHoldScripts, scriptFilesWith } from "../script-files.js";

const MAX_INCLUDE_DEPTH = 5;

/** Most repositories that mention the flag give it only to git. */
const mayPrune = perFile(({ text }) =>
  text.split("\n").some((line) => line.includes(PRUNE_FLAG) && !/^[\s@-]*(run: *)?git [^|;&]*$/.test(line)),
);

export async function commandSites(scan: Scan): Promise<PruneSite[]> {
  // A link without an extension is far more often a folder than a script, and not worth a mention.
  const isLink = (path: string) => scan.tree.files.get(path)?.problem?.reason === SYMLINK_REASON;
  const isWanted = (path: string) => mayHoldScripts(path) && (hostNamed(path) !== undefined || !isLink(path));
  const marked = scan.find(isWanted, [PRUNE_FLAG]).filter(mayPrune);
  const entries = [...withIncluders(scan, marked)].filter(hostOf);
  if (entries.length === 0) return [];
  const { sitesIn } = await import("./hosts.js");
  return sitesIn(scan, entries);
}

/** A command's flags and the command itself may stand in different files, one of which includes the other. */
function withIncluders(scan: Scan, marked: readonly SourceFile[]): Set<SourceFile> {
  const found = new Set(marked);
  let latest = marked.filter(({ path }) => !isYamlOrJsonSource(path));
  for (let depth = 0; depth < MAX_INCLUDE_DEPTH && latest.length > 0; depth++) {
    const names = new Set(latest.map(({ path }) => fileNameOf(path)));
    if (latest.some(({ path }) => path.endsWith(".mk"))) names.add("*.mk");
    const includers = scriptFilesWith(scan, ["source ", "include ", ". "]);
    latest = includers.filter((file) => !found.has(file) && includedNames(file).some((name) => names.has(name)));
    for (const file of latest) found.add(file);
  }
  return found;
}

/** The last part of each word on a line that sources or includes. */
const includedNames = perFile(({ text }) =>
  [...text.matchAll(/(?:^|[\s@;-])(?:source|s?include|\.) +([^\n]*)/g)].flatMap(([, rest = ""]) =>
    rest.split(/[\s"';)]+/).map(fileNameOf),
  ),
);
