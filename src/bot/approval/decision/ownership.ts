import { folderOf, type Skipped, type SourceFile } from "../../../model/index.js";
import { type Aliases, type Filter, OWNERS, OWNERS_ALIASES, type OwnersFile } from "./owners-file.js";
import { parseAliases, parseOwners } from "./owners-file.js";
import { Patterns } from "./patterns.js";

/** Changed files that the same people can approve. */
export interface OwnedFiles {
  /** The nearest file that names one of the approvers. Without one, nobody can approve. */
  readonly ownersFile: string | undefined;
  readonly paths: readonly string[];
  /** The nearest first. */
  readonly approvers: ReadonlySet<string>;
}

export interface Ownership {
  readonly fileGroups: readonly OwnedFiles[];
  /** Everyone who approves or reviews any of the files. */
  readonly owners: ReadonlySet<string>;
  readonly skipped: readonly Skipped[];
}

/** A filter that applies to a path. */
interface Match {
  readonly file: OwnersFile;
  readonly filter: Filter;
  /** Unique among all files' filters. */
  readonly key: string;
}

/** The files that `ownershipOf` would read, if they exist. */
export function ownersPathsFor(paths: readonly string[]): Set<string> {
  const wanted = new Set([OWNERS_ALIASES]);
  for (const path of paths) for (const folder of foldersAbove(path)) wanted.add(folder + OWNERS);
  return wanted;
}

/**
 * Who owns these paths, by Prow's rules. Throws `OwnersTooCostly`.
 * @param files The OWNERS files and OWNERS_ALIASES.
 */
export function ownershipOf(paths: readonly string[], files: readonly SourceFile[]): Ownership {
  const skipped: Skipped[] = [];
  const patterns = new Patterns();
  const aliasesFile = files.find(({ path }) => path === OWNERS_ALIASES);
  const aliases: Aliases = (aliasesFile && parseAliases(aliasesFile, skipped)) ?? new Map();
  const byPath = new Map<string, OwnersFile>();
  for (const file of files) {
    const parsed = file === aliasesFile ? undefined : parseOwners(file, skipped);
    if (parsed) byPath.set(file.path, parsed);
    for (const { pattern } of parsed?.filters ?? []) {
      const problem = patterns.problemWith(pattern);
      if (problem)
        skipped.push({ path: file.path, reason: `has a filter that ${problem}, and is ignored: ${pattern}` });
    }
  }

  function expand(names: readonly string[]): string[] {
    return names.flatMap((name) => {
      const members = aliases.get(name) ?? [name];
      patterns.spend(1 + members.length * 10);
      return members;
    });
  }

  /** The union up to the root. `no_parent_owners` ends the search, but only once somebody has matched. */
  function matchesAbove(path: string, role: "approvers" | "reviewers"): Match[] {
    const matches: Match[] = [];
    for (const folder of foldersAbove(path)) {
      const file = byPath.get(folder + OWNERS);
      file?.filters.forEach((filter, index) => {
        patterns.spend(10 + filter[role].length + folder.length);
        const namesSomebody = filter[role].some((name) => aliases.get(name)?.length !== 0);
        if (namesSomebody && patterns.matches(filter.pattern, path.slice(folder.length)))
          matches.push({ file, filter, key: `${index}:${file.path}` });
      });
      if (file?.noParentOwners && matches.length > 0) break;
    }
    return matches;
  }

  const fileGroups = new Map<string, OwnedFiles & { paths: string[] }>();
  const reviewing = new Set<Filter>();
  for (const path of paths) {
    const matches = matchesAbove(path, "approvers");
    const key = matches.map((match) => match.key).join("\0");
    const group = fileGroups.get(key) ?? {
      ownersFile: matches[0]?.file.path,
      paths: [],
      approvers: new Set(matches.flatMap(({ filter }) => expand(filter.approvers))),
    };
    group.paths.push(path);
    fileGroups.set(key, group);
    for (const { filter } of matchesAbove(path, "reviewers")) reviewing.add(filter);
  }

  const approvers = [...fileGroups.values()].flatMap((group) => [...group.approvers]);
  const reviewers = [...reviewing].flatMap((filter) => expand(filter.reviewers));
  return { fileGroups: [...fileGroups.values()], owners: new Set([...approvers, ...reviewers]), skipped };
}

/** From the nearest to the root, each as a prefix: `a/b/`, `a/`, and the empty one. */
function* foldersAbove(path: string): Iterable<string> {
  for (let folder = folderOf(path); folder !== ""; folder = folderOf(folder)) yield `${folder}/`;
  yield "";
}
