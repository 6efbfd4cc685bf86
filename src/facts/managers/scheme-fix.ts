// Adds a package to a scheme in the way that the code adds its neighbours.
import { addImports, spell, walk, type GoFile, type Statement } from "../../lang/go/index.js";
import type { Edit } from "../../model/index.js";
import { isNamedLikeVersion, type Mention } from "./scheme-values.js";

interface Lines {
  readonly line: number;
  readonly endLine: number;
}

/** @param neighbours The additions to that scheme. The last one that can be repeated is. */
export function editsToAdd(path: string, neighbours: readonly Mention[]): Edit[] | undefined {
  for (const neighbour of neighbours.toReversed()) {
    const { file, func, syntax } = neighbour;
    const lines = syntax.kind === "selector" ? linesToRepeat(neighbour) : undefined;
    const adder = lines && adderOf(file, path);
    if (!adder || syntax.kind !== "selector") continue;

    const { names, edits } = addImports(file, func?.syntax, [path]);
    const old = new RegExp(String.raw`\b${spell(syntax.operand)}\.(SchemeBuilder\.AddToScheme|${syntax.name})\b`);
    const written = textOf(file, lines);
    const copy = written.map((text) => text.replace(old, `${names[0]}.${adder}`));
    return [
      ...edits,
      { path: file.path, line: lines.endLine, endLine: lines.endLine, lines: [...written.slice(-1), ...copy] },
    ];
  }
  return undefined;
}

/** Undefined if the module can't import the package, or the package may have no such function. */
function adderOf({ package: home }: GoFile, path: string): string | undefined {
  const modules = [home.module?.path, ...(home.module?.requires.keys() ?? [])];
  if (!modules.some((module) => module && `${path}/`.startsWith(`${module}/`))) return undefined;
  const own = home.imported(path);
  if (!own) return isNamedLikeVersion(path) ? "AddToScheme" : undefined;
  return own === home ? undefined : ["AddToScheme", "Install"].find((name) => own.lookUp(name));
}

/** An item of a list with a line of its own, or a statement that runs under no condition and declares nothing. */
function linesToRepeat({ file, func, syntax }: Mention): Lines | undefined {
  const { line } = syntax;
  if (/^\s*\w+\.(SchemeBuilder\.)?(AddToScheme|Install),$/.test(file.source.line(line) ?? ""))
    return { line, endLine: line };

  const statement = func?.syntax?.body.find((each) => each.line === line);
  if (!statement || !isSelfContained(statement)) return undefined;
  let mentions = 0;
  walk(
    [statement],
    (node) => void (node.kind === "selector" && /^(AddToScheme|Install)$/.test(node.name) && mentions++),
  );
  return mentions === 1 && file.source.line(line)?.trimStart().startsWith("func ") === false ? statement : undefined;
}

/** `Must(v1.AddToScheme(s))`, `_ = v1.AddToScheme(s)` or `if err := v1.AddToScheme(s); err != nil {…}`. */
function isSelfContained(statement: Statement): boolean {
  if (statement.kind === "assign") return statement.targets.every((target) => spell(target) === "_");
  return statement.kind === "expression" || (statement.kind === "if" && statement.init !== undefined);
}

function textOf({ source }: GoFile, { line, endLine }: Lines): string[] {
  return Array.from({ length: endLine - line + 1 }, (_, index) => source.line(line + index) ?? "");
}
