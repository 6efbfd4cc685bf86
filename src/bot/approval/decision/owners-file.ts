import { entriesAt, nodeAt, parseYamlFile, textAt, type YamlNode } from "../../../lang/yaml/index.js";
import type { Skipped, SourceFile } from "../../../model/index.js";

export const OWNERS = "OWNERS";
export const OWNERS_ALIASES = "OWNERS_ALIASES";
/** The filter that top-level lists stand for. */
export const EVERY_FILE = ".*";

/** Who owns the files whose path, from the OWNERS file's folder, matches a pattern. Names may be aliases. */
export interface Filter {
  readonly pattern: string;
  readonly approvers: readonly string[];
  readonly reviewers: readonly string[];
}

export interface OwnersFile {
  readonly path: string;
  readonly filters: readonly Filter[];
  readonly noParentOwners: boolean;
}

export type Aliases = ReadonlyMap<string, readonly string[]>;

class Malformed extends Error {}

/** As in Prow, a file that is broken counts as absent. Unlike there, it is added to `skipped`. */
export function parseOwners(file: SourceFile, skipped: Skipped[]): OwnersFile | undefined {
  return parse(file, skipped, (root) => {
    const top = filterOf(EVERY_FILE, root);
    const hasTopLevelLists = ["approvers", "reviewers", "required_reviewers", "labels"].some(
      (key) => namesOf(nodeAt(root, key)).length > 0,
    );
    const filters = [...entriesAt(root, "filters")].map(([pattern, { value }]) => filterOf(pattern, value));
    if (hasTopLevelLists && filters.length > 0)
      skipped.push({ path: file.path, reason: "has top-level lists, so its filters are ignored" });
    return {
      path: file.path,
      filters: hasTopLevelLists ? [top] : filters,
      // Prow reads YAML 1.1.
      noParentOwners: /^(true|yes|y|on)$/i.test(textAt(root, "options", "no_parent_owners") ?? ""),
    };
  });
}

export function parseAliases(file: SourceFile, skipped: Skipped[]): Aliases | undefined {
  return parse(file, skipped, (root) => {
    const membersOf = (node: YamlNode) => (node.kind === "map" ? [...node.entries.keys()].map(login) : namesOf(node));
    return new Map([...entriesAt(root, "aliases")].map(([alias, { value }]) => [login(alias), membersOf(value)]));
  });
}

function parse<T>(file: SourceFile, skipped: Skipped[], read: (root: YamlNode | undefined) => T): T | undefined {
  try {
    const { documents, problems } = parseYamlFile(file);
    const problem = file.problem ?? problems[0];
    if (problem) throw new Malformed(problem.reason);
    if (documents[0] && documents[0].kind !== "map") throw new Malformed("is not a YAML map");
    return read(documents[0]);
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    skipped.push({ path: file.path, reason: `${error.message}, so it is ignored` });
    return undefined;
  }
}

function filterOf(pattern: string, node: YamlNode | undefined): Filter {
  return { pattern, approvers: namesOf(nodeAt(node, "approvers")), reviewers: namesOf(nodeAt(node, "reviewers")) };
}

function namesOf(node: YamlNode | undefined): string[] {
  if (!node || (node.kind === "scalar" && node.value === null)) return [];
  if (node.kind !== "list" || node.items.some(({ kind }) => kind !== "scalar"))
    throw new Malformed(`needs a list of names on line ${node.line}`);
  return node.items.map((item) => login(textAt(item) ?? "")).filter(Boolean);
}

function login(name: string): string {
  return name.replace(/^@/, "").toLowerCase();
}
