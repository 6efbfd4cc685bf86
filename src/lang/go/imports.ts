// Adds imports to a file the way gofmt would leave them.
import type { Edit } from "../../model/index.js";
import type { Func } from "./ast.js";
import type { GoFile } from "./file.js";
import { walk } from "./walk.js";

/**
 * The names by which `func`, or else the top of the file, can refer to these packages, and the edits that import
 * those which it can't yet.
 */
export function addImports(
  file: GoFile,
  func: Func | undefined,
  paths: readonly string[],
): { names: string[]; edits: Edit[] } {
  const declared = func ? [func.receiver, ...func.parameters, ...func.results] : [];
  const locals = new Set(declared.map((local) => local?.name));
  walk(func?.body ?? [], (node) => void (node.kind === "name" && node.local && locals.add(node.name)));

  const edited = new Map<number, string[]>();
  const names = paths.map((path) => {
    const [own = "", parent = "go"] = path.split("/").reverse();
    const present = file.outline.imports.filter((each) => each.path === path).map(({ alias }) => alias ?? own);
    const usable = present.find((name) => !locals.has(name) && name !== "." && name !== "_");
    if (usable) return usable;

    const isFree = (name: string) => !locals.has(name) && !file.importNamed(name) && !file.package.lookUp(name);
    const qualified = `${parent.replace(/\W/g, "")}${own}`;
    // A bare `v1` tells the reader nothing, so by custom it is imported as `appsv1`.
    const name = (/^v\d/.test(own) ? [qualified, own] : [own, qualified]).find(isFree) ?? `${own}pkg`;
    const { line, goesAbove } = positionFor(file, path);
    const neighbour = file.source.line(line) ?? "";
    const spec = `${/^\s*(import )?/.exec(neighbour)?.[0]}${name === own ? "" : `${name} `}"${path}"`;
    const lines = edited.get(line) ?? [neighbour];
    edited.set(line, goesAbove ? [spec, ...lines] : [...lines, spec]);
    return name;
  });
  return { names, edits: [...edited].map(([line, lines]) => ({ path: file.path, line, endLine: line, lines })) };
}

interface ImportLine {
  readonly path: string;
  readonly line: number;
}

/** gofmt sorts each run of adjacent lines by path. The new one joins the run that holds the path most like it. */
function positionFor({ outline, source }: GoFile, path: string): { line: number; goesAbove: boolean } {
  const imports = outline.imports.map((each) => ({ path: each.path, line: source.lineAt(each.offset) }));
  const isStandard = (each: string) => !each.split("/")[0]?.includes(".");
  const similarity = (other: ImportLine) =>
    isStandard(other.path) === isStandard(path)
      ? 1 + [...`${path}\0`].findIndex((char, at) => char !== other.path[at])
      : 0;
  const [nearest] = imports.toSorted((a, b) => similarity(b) - similarity(a));
  const offset = (each: ImportLine) => each.line - imports.indexOf(each);
  const run = imports.filter((each) => nearest && offset(each) === offset(nearest));
  const earlier = run.findLast((each) => each.path <= path);
  return earlier ? { line: earlier.line, goesAbove: false } : { line: run[0]?.line ?? 1, goesAbove: true };
}
