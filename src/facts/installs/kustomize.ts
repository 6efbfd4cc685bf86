import { build, isKustomization, kustomizationIn, outlineOf } from "../../lang/kustomize/index.js";
import { folderOf, perScan, remember } from "../../model/index.js";
import type { RenderedInstall, Scan, SourceFile } from "../../model/index.js";
import { objectsOf, unreadGap } from "./objects.js";
import type { InstallQuery } from "./query.js";
import { isInstalled } from "./scope.js";

/** Those of tests don't count: an overlay that only a test builds on is still installed by itself. */
export const kustomizationsOf = perScan((scan) =>
  scan.find((path) => isKustomization(path) && isInstalled(path), [""]),
);

const builtInstalls = perScan(() => new Map<SourceFile, RenderedInstall>());

export function kustomizeInstalls(scan: Scan, { markers }: InstallQuery): RenderedInstall[] {
  const { roots, listedBy } = graphOf(scan);
  const marked = [...listedBy.keys()].filter((file) => markers.some((marker) => file.mentions(marker)));
  const wanted = reachable(marked, (file) => listedBy.get(file) ?? []);
  return roots
    .filter((file) => wanted.has(file))
    .map((file) => remember(builtInstalls(scan), file, () => kustomizeInstall(scan, file)));
}

/** The kustomizations that somebody would install, and that take a file directly or through their bases. */
export function rootsThatList(scan: Scan, file: SourceFile): SourceFile[] {
  const { roots, listedBy } = graphOf(scan);
  const users = reachable([file], (part) => listedBy.get(part) ?? []);
  return roots.filter((root) => users.has(root));
}

export function kustomizeInstall(scan: Scan, file: SourceFile): RenderedInstall {
  const { objects, gaps } = scan.reuse(["kustomize", file.path], () => build(scan, file));
  for (const { at, reason, pastLimit } of gaps) {
    if (pastLimit) scan.skipPastLimit(at.path, reason);
    else scan.skip(at.path, reason);
  }
  const unresolved = gaps.map(({ at, reason, mayHide }) =>
    unreadGap(at, at.path === file.path ? reason : `uses ${at.path}, which ${reason}`, mayHide),
  );
  return {
    source: "kustomize",
    name: nameOf(file),
    at: { path: file.path, line: 1 },
    objects: objectsOf(objects, unresolved),
    includedBy: rootsThatList(scan, file)
      .filter((root) => root !== file)
      .map(nameOf),
  };
}

function nameOf({ path }: SourceFile): string {
  return folderOf(path) || path;
}

interface Graph {
  /** The kustomizations that somebody would install. */
  readonly roots: readonly SourceFile[];
  /** For each kustomization, and each file that one names, the kustomizations that list it. */
  readonly listedBy: ReadonlyMap<SourceFile, readonly SourceFile[]>;
}

const graphOf = perScan((scan): Graph => {
  const all = kustomizationsOf(scan);
  const partsOf = (file: SourceFile) =>
    isKustomization(file.path)
      ? outlineOf(file).references.flatMap(
          (path) => kustomizationIn(scan.tree, path) ?? scan.tree.files.get(path) ?? [],
        )
      : [];
  const used = reachable(all, partsOf);
  const listedBy = new Map([...used].map((file): [SourceFile, SourceFile[]] => [file, []]));
  for (const file of used) {
    for (const part of partsOf(file)) listedBy.get(part)?.push(file);
  }

  // Overlays often build on kubebuilder's config/default, which is installed by itself too.
  const roots = all.filter((file) => listedBy.get(file)?.length === 0 || /(^|\/)default$/.test(folderOf(file.path)));
  // Nothing leads into a cycle from outside, yet it must not pass unseen.
  const covered = reachable(roots, partsOf);
  for (const file of all) {
    if (covered.has(file)) continue;
    roots.push(file);
    reachable([file], partsOf, covered);
  }
  return { roots: roots.filter((file) => !outlineOf(file).isComponent), listedBy };
});

/** Adds to `found` all that can be reached from some files. */
function reachable(
  starts: readonly SourceFile[],
  next: (file: SourceFile) => readonly SourceFile[],
  found = new Set<SourceFile>(),
): Set<SourceFile> {
  const waiting = [...starts];
  for (let file = waiting.pop(); file; file = waiting.pop()) {
    if (found.has(file)) continue;
    found.add(file);
    for (const other of next(file)) waiting.push(other);
  }
  return found;
}
