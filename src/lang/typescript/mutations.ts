// Which variables and fields may no longer hold what they were first given.
import { ts } from "ts-morph";
import { perFile, perScan, type Scan } from "../../model/index.js";
import { isSourceScript } from "./files.js";
import { descendants, fileOf, isAssignment, isIncrement, lastName, parseScript } from "./syntax.js";
import type { Slot } from "./value.js";

/** Whether code that ran at another time may have changed a slot. */
export function mayBeMutated({ node, value }: Slot, name: string, scan: Scan): boolean {
  if (namesMutatedInFunctions(fileOf(node)).has(name)) return true;
  if (ts.isVariableDeclaration(node)) {
    const isExported = ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Export;
    return value.type === "list" && isExported !== 0 && mutationsAnywhere(scan).has(`${name}.push`);
  }
  // Nearly every name is assigned in some file, so doubt only flags and numbers: a stale one would hide live code.
  return value.type === "literal" && typeof value.value !== "string" && isFieldAssigned(name, scan);
}

export function isFieldAssigned(name: string, scan: Scan): boolean {
  return mutationsAnywhere(scan).has(`.${name}`);
}

/** `.field` for each assignment to a field and `list.push` for each push, found without parsing. */
const mutationsIn = perFile((file) => [
  ...new Set(file.text.match(/(?<!this)\.[\w$]{1,80}(?= ?=[^=>])|(?<![\w$])[\w$]{1,80}\.push(?=\()/g)),
]);

const mutationsAnywhere = perScan(
  ({ tree }) =>
    new Set([...tree.files.values()].flatMap((file) => (isSourceScript(file.path) ? mutationsIn(file) : []))),
);

/** The variable or property that this node assigns to, or whose contents it changes. */
export function mutationTargetOf(node: ts.Node): ts.Expression | undefined {
  if (isIncrement(node)) return node.operand;
  if (isAssignment(node)) return node.left;
  if (ts.isDeleteExpression(node)) return node.expression;
  if (!ts.isCallExpression(node) || !ts.isPropertyAccessExpression(node.expression)) return undefined;
  const { name, expression } = node.expression;
  if (name.text === "assign") return node.arguments[0];
  return /^(push|unshift|splice|pop|shift)$/.test(name.text) ? expression : undefined;
}

/** The names of the variables and properties that a file's functions change, other than while constructing. */
const namesMutatedInFunctions = perFile((file): ReadonlySet<string> => {
  const names = new Set<string>();
  const syntax = parseScript(file);
  for (const node of "reason" in syntax ? [] : descendants(syntax)) {
    const target = mutationTargetOf(node);
    const owner = target && ts.findAncestor(node, ts.isFunctionLike);
    if (!owner || ts.isConstructorDeclaration(owner)) continue;
    const name = lastName(target) ?? (ts.isElementAccessExpression(target) ? lastName(target.expression) : undefined);
    if (name !== undefined) names.add(name);
  }
  return names;
});
