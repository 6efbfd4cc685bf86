// Recognises work on a copy of the objects, which has no effect until the copy is used.
import { functionOf, lastName } from "../../../lang/go/index.js";
import type { GoFile, GoFunction, Local, Statement, Syntax } from "../../../lang/go/index.js";
import type { ModuleCode } from "./module-code.js";
import { definingNodesOf, localOf } from "./words.js";

const COPIES = /copy|clone/i;
const CALLS_COPY = /(Copy|Clone)\w*\(/;

/** Where the copies that a statement changes or returns are used afterwards. Empty if that can't be told. */
export function usesOfCopies(code: ModuleCode, func: GoFunction, statement: Statement): Syntax[] {
  if (statement.kind !== "assign" && statement.kind !== "expression") return [];
  const locals = definingNodesOf(statement).flatMap((node) => localOf(node) ?? []);
  const copies = new Set(locals.filter((local) => holdsCopy(func.file, local)));
  // A named result is used by a bare `return`.
  if (copies.size === 0 || func.syntax?.results.some((result) => copies.has(result))) return [];
  const isUse = (node: Syntax, ancestors: readonly Syntax[]) => {
    const local = localOf(node);
    return local !== undefined && copies.has(local) && node.line > statement.endLine && !isSetter(ancestors.at(-1));
  };
  return code.find(func, isUse).map(({ node }) => node);
}

function holdsCopy(file: GoFile, { name, sources }: Local): boolean {
  return name !== "err" && sources.some(({ value, range }) => !range && makesCopy(file, value));
}

/** As `obj.DeepCopy()`, `convert(clone(objs))`, or a function of the repository that copies. */
function makesCopy(file: GoFile, value: Syntax): boolean {
  if (value.kind !== "call") return false;
  if (COPIES.test(lastName(value.callee) ?? "") || functionOf(file, value.callee)?.mentions(CALLS_COPY)) return true;
  return value.args.some((argument) => makesCopy(file, argument));
}

function isSetter(node: Syntax | undefined): boolean {
  return node?.kind === "selector" && node.name.startsWith("Set");
}
