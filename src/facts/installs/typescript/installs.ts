import {
  assume,
  declaredName,
  fileOf,
  linksSince,
  locate,
  nameOf,
  not,
  outcomesOf,
  type Path,
  Program,
  rootOf,
  ts,
  UNDEFINED,
  type Value,
} from "../../../lang/typescript/index.js";
import { idOf } from "../../../lang/yaml/index.js";
import { perScan, remember, unknownNode } from "../../../model/index.js";
import type { InstallGap, InstallOrigin, RenderedInstall, Scan, SourceFile, YamlNode } from "../../../model/index.js";
import { Kinds } from "../../typescript/kinds.js";
import { LIBRARIES } from "../../typescript/libraries.js";
import { contextGap, type Manifest, objectsOf, unreadGap } from "../objects.js";
import type { InstallQuery } from "../query.js";
import type { Cluster } from "./clusters.js";
import { type Creation, Creations } from "./creations.js";
import { isImplied, ManifestWriter, valueOnPath } from "./manifests.js";

const MAX_CONDITIONS = 256;

interface Evaluation {
  readonly program: Program;
  readonly kinds: Kinds;
  readonly creations: readonly Creation[];
}

/** By the paths of the files that were started from. */
const evaluations = perScan(() => new Map<string, Evaluation>());

export function installsCreatedBy(scan: Scan, files: readonly SourceFile[], query: InstallQuery): RenderedInstall[] {
  const paths = files.map(({ path }) => path).sort();
  const { program, kinds, creations } = remember(evaluations(scan), paths.join("\0"), () => evaluate(scan, files));
  const groups = groupsOf(creations).flatMap((group) => [group, ...partsByCluster(group)]);
  const largest = new Map<ts.Node, number>();
  for (const group of groups) {
    for (const { node } of group) largest.set(node, Math.max(largest.get(node) ?? 0, group.length));
  }
  return groups.flatMap((group) => {
    const isPartOfAnother = group.every(({ node }) => (largest.get(node) ?? 0) > group.length);
    const render = () => installsOf(scan, group, { kinds, isPartOfAnother, query });
    return (group[0] && program.attempt(group[0].node, render)) ?? [];
  });
}

function evaluate(scan: Scan, files: readonly SourceFile[]): Evaluation {
  const kinds = new Kinds();
  const creations = new Creations();
  const program = new Program(scan, LIBRARIES, {
    leaves: (call, result) => kinds.observe(call) || creations.observe(call, result),
  });
  program.explore(files);
  return { program, kinds, creations: creations.all };
}

/** What one function or module creates, with all that it calls, for one chart or provider. */
function groupsOf(creations: readonly Creation[]): Creation[][] {
  const byRun = new Map<Path, Map<Value | undefined, Creation[]>>();
  for (const creation of creations) {
    const byTarget = byRun.get(rootOf(creation.path)) ?? new Map<Value | undefined, Creation[]>();
    byRun.set(rootOf(creation.path), byTarget);
    if (!byTarget.get(creation.target)?.push(creation)) byTarget.set(creation.target, [creation]);
  }
  return [...byRun.values()].flatMap((byTarget) => [...byTarget.values()]);
}

/** What goes to each cluster, if there may be several. Only within one of these is a clash proven. */
function partsByCluster(group: readonly Creation[]): Creation[][] {
  const parts = new Map<Cluster, Creation[]>();
  for (const creation of group) {
    const { cluster } = creation;
    if (cluster !== undefined && !parts.get(cluster)?.push(creation)) parts.set(cluster, [creation]);
  }
  return parts.size > 1 ? [...parts.values()] : [];
}

/** An install for each condition under which an object or a marked annotation is created, with what is sure to be there too. */
function installsOf(
  scan: Scan,
  group: readonly Creation[],
  { kinds, isPartOfAnother, query }: { kinds: Kinds; isPartOfAnother: boolean; query: InstallQuery },
): RenderedInstall[] {
  const { markers, scriptMarkers = markers } = query;
  const conditions = [...new Set(group.flatMap((creation) => conditionsOf(creation, markers)))];
  const spansClusters = partsByCluster(group).length > 0;

  return conditions.slice(0, MAX_CONDITIONS).flatMap((path): RenderedInstall | [] => {
    const { manifests, unresolved, isPartial } = manifestsOn(path, group, kinds);
    if (!manifests.some(({ node }) => mentions(node, scriptMarkers))) return [];
    const { name, at } = installOriginOf(path, group);
    const gaps: InstallGap[] = [];
    if (unresolved) {
      const call = locate(unresolved.node);
      const reason = `creates an object at line ${call.line} that could not be resolved`;
      gaps.push(unreadGap(call, reason, "object"));
      manifests.push({ node: unknownNode(call) });
      scan.skip(at.path, `holds the unit ${name}, which ${reason}`);
    }
    if (isPartial || isPartOfAnother) {
      gaps.push(contextGap(at, "has more objects under other conditions or in its callers", "object"));
    }
    if (spansClusters) gaps.push(contextGap(at, "writes through clients that may lead to different clusters", "field"));
    if (conditions.length > MAX_CONDITIONS) {
      scan.skipPastLimit(at.path, `creates the objects of ${name} under more than ${MAX_CONDITIONS} conditions`);
    }
    return { source: "typescript", name, at, condition: describeCondition(path), objects: objectsOf(manifests, gaps) };
  });
}

/** Whether a key or a text of an object holds a marker. */
function mentions(node: YamlNode, markers: readonly string[]): boolean {
  const isMarked = (text: string) => markers.some((marker) => text.includes(marker));
  if (node.kind === "map")
    return [...node.entries].some(([key, { value }]) => isMarked(key) || mentions(value, markers));
  if (node.kind === "list") return node.items.some((item) => mentions(item, markers));
  return node.kind === "scalar" && isMarked(node.text);
}

function manifestsOn(path: Path, group: readonly Creation[], kinds: Kinds) {
  const writer = new ManifestWriter(path, kinds);
  const manifests = new Map<unknown, Manifest>();
  let unresolved: Creation | undefined;
  let isPartial = false;
  const failed = failedBlocksOn(path);
  for (const creation of group) {
    const isCreated = isImplied(creation.path, path);
    if (isCreated === false || valueOnPath(creation.body, path) === UNDEFINED) continue;
    const isSure = isCreated && !isWithin(creation, failed);
    const manifest = isSure && writer.manifestOf(creation);
    if (!manifest) {
      if (isSure) unresolved ??= creation;
      else isPartial = true;
      continue;
    }
    // Code that creates an object, and replaces it if that fails, names it twice.
    const { kind, name, namespace = manifest.namespace } = idOf(manifest.node);
    manifests.set(name ? `${kind} ${namespace}/${name}` : creation, manifest);
  }
  return { manifests: [...manifests.values()], unresolved, isPartial };
}

/** The `try` blocks whose `catch` runs on this path. What they create may be just what failed. */
function failedBlocksOn(path: Path): ts.Node[] {
  return linksSince(rootOf(path), path).flatMap(({ node, holds }) =>
    holds && ts.isCatchClause(node) ? node.parent.tryBlock : [],
  );
}

function isWithin(creation: Creation, blocks: readonly ts.Node[]): boolean {
  return [creation, ...creation.stack].some(({ node }) => ts.findAncestor(node, (outer) => blocks.includes(outer)));
}

/** The paths on which an object is created, and on which each of its marked annotations takes each form. */
function conditionsOf({ path, body, node, added = [] }: Creation, markers: readonly string[]): Path[] {
  const paths = [path, ...added.map((annotation) => annotation.path)];
  const visit = (given: Value, on: Path, fieldPath: readonly string[]): void => {
    const value = valueOnPath(given, on);
    if (value.type === "choice" && paths.length <= MAX_CONDITIONS) {
      for (const test of [value.test, not(value.test)]) {
        const arm = assume(on, test, node, 0);
        paths.push(arm);
        visit(test === value.test ? value.then : value.otherwise, arm, fieldPath);
      }
    } else if (value.type === "struct") {
      const [next, ...rest] = fieldPath;
      for (const [key, slot] of value.slots) {
        const isAnnotation = next === undefined && markers.some((marker) => key.startsWith(marker));
        const isConditional = isAnnotation && outcomesOf(slot.value).includes(UNDEFINED);
        if (key === next || isConditional) visit(slot.value, on, rest);
      }
    }
  };
  visit(body, path, ["metadata", "annotations"]);
  return paths;
}

/** An install goes by the name of its chart, or else of the function or file that creates it. */
function installOriginOf(path: Path, [first]: readonly Creation[]): InstallOrigin {
  const node = (first?.target?.type === "struct" ? first.target.class?.node : undefined) ?? rootOf(path).node;
  const name = ts.isFunctionLike(node) || ts.isClassLike(node) ? declaredName(node) : undefined;
  return { name: name ?? fileOf(node).path, at: locate(node) };
}

function describeCondition(path: Path): string | undefined {
  const tests = linksSince(rootOf(path), path).flatMap(({ test, holds }) => {
    const name = nameOf(test);
    if (name === undefined) return [];
    return holds ? name : name.includes(" === ") ? name.replace(" === ", " !== ") : `!${name}`;
  });
  return tests.slice(-3).join(" && ") || undefined;
}
