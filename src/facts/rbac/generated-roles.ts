// Puts each role that controller-gen writes beside the markers that it is written from.
import { loadGo, type GoFile, type GoProgram } from "../../lang/go/index.js";
import { idOf, parseManifestFile } from "../../lang/yaml/index.js";
import {
  entriesAt,
  entryOf,
  itemsAt,
  listNode,
  locationOf,
  mapNode,
  nodeAt,
  remember,
  scalarNode,
  textAt,
  type GeneratedRole,
  type GrantGap,
  type Grants,
  type KubeObject,
  type Scan,
  type SourceFile,
  type YamlNode,
} from "../../model/index.js";
import { objectsOf } from "../installs/objects.js";
import { grantGap, grantsOfRole, mergeGrants, onlyGaps } from "../installs/roles.js";
import { findGenerators, type Generator } from "./generators.js";
import { markersIn } from "./markers.js";

/** `go` passes over these folders and files when it matches `...`. */
const HIDDEN = /(^|\/)[._]/;
/** Only with a tag is such a file built. */
const NEEDS_TAG = /^\/\/(go:build| \+build) (?!(![\w.]+|linux|unix)$)/m;

export function describeRoles(scan: Scan, marked: readonly SourceFile[]): GeneratedRole[] {
  const generators = findGenerators(scan);
  if (generators.length === 0) return [];
  const go = loadGo(scan);
  const files = marked.filter(({ text }) => !NEEDS_TAG.test(text)).map((source) => go.file(source));

  const writers = new Map<string, { generator: Generator; covered: GoFile[] }[]>();
  for (const generator of generators) {
    const covered = files.filter((file) => generator.paths.some((pattern) => covers(go, pattern, file)));
    if (covered.length > 0) remember(writers, generator.output, () => []).push({ generator, covered });
  }
  return [...writers.values()].flatMap((all) => {
    // Any of several recipes may have written the file last, so only the markers that all of them read count.
    const common = files.filter((file) => all.every(({ covered }) => covered.includes(file)));
    return all.map(({ generator }) => roleOf(scan, generator, common)).find(Boolean) ?? [];
  });
}

/** Undefined if the file has no role of that name, and so is kept by hand. */
function roleOf(
  scan: Scan,
  { at: generator, roleName: name, output }: Generator,
  files: readonly GoFile[],
): GeneratedRole | undefined {
  const source = scan.read(output);
  if (!source) return undefined;
  const { documents, problems } = parseManifestFile(source);
  const nodes = documents.filter((node) => /^(Cluster)?Role$/.test(idOf(node).kind));
  const roles = objectsOf(
    nodes.map((node) => ({ node: withCoreGroup(node) })),
    [],
  ).items;
  const named = roles.find((role) => role.name === name) ?? (problems[0] && { at: locationOf(problems[0]) });
  if (!named) return undefined;

  const grants = mergeGrants([
    ...roles.map(writtenIn),
    onlyGaps(...problems.map((problem) => grantGap(problem, problem.reason))),
  ]);
  return { name, at: named.at, generator, grants, markers: files.flatMap(markersIn) };
}

/** A marker asks only what the file says, so a malformed rule casts doubt on no resource but those that it lists. */
function writtenIn(role: KubeObject): Grants {
  const { items, unresolved } = grantsOfRole(role, { clusterWide: role.kind === "ClusterRole" }, []);
  const narrowed = unresolved.map((gap): GrantGap => {
    const rule = itemsAt(role.node, "rules").find(({ line }) => line === gap.at.line);
    const listed = itemsAt(rule, "resources").map((item) => textAt(item) ?? "*");
    if (gap.mayGrant || listed.length === 0 || listed.some((name) => name.includes("*"))) return gap;
    return { ...gap, mayGrant: ({ resource }) => listed.includes(resource) };
  });
  return { items, unresolved: narrowed };
}

/** For `groups=` with nothing after it, controller-gen once wrote a rule without `apiGroups`. */
function withCoreGroup(role: YamlNode): YamlNode {
  const rules = nodeAt(role, "rules");
  if (rules?.kind !== "list") return role;
  const core = ["apiGroups", entryOf(listNode([scalarNode("", rules)], rules))] as const;
  const complete = rules.items.map((rule) => (rule.kind === "map" ? mapNode([core, ...rule.entries], rule) : rule));
  return mapNode([...entriesAt(role), ["rules", entryOf(listNode(complete, rules))]], role);
}

/** A pattern with `...` stops at a nested module. */
function covers(go: GoProgram, pattern: string, { package: home }: GoFile): boolean {
  const root = pattern.replace(/\/?\.\.\.$/, "");
  const isBelow = (path: string) =>
    (root === "" || path.startsWith(`${root}/`)) && !HIDDEN.test(path.slice(root.length));
  if (root === home.folder || root === home.importPath) return true;
  if (root === pattern) return false;
  if (isBelow(home.folder)) return go.modules.of(root) === home.module;
  return root !== "" && isBelow(home.importPath) && root.startsWith(home.module?.path ?? "");
}
