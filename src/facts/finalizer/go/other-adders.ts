// Finds a webhook, or code that builds an object, that gives it a finalizer before its reconciler does.
import {
  constantOf,
  lastName,
  resolveType,
  someNode,
  typeOf,
  withoutPointer,
  type Expression,
  type GoFunction,
  type GoType,
  type Syntax,
} from "../../../lang/go/index.js";
import type { GoController } from "../../controllers/go/index.js";
import type { AddLines } from "./add-lines.js";

export function isAddedElsewhere({ file, types }: GoController, name: string, ownLines: AddLines): boolean {
  const ids = types.map((type) => (type.kind === "named" ? type.id : ""));
  return file.package.program.allFunctionsMentioning(["Finalizer"]).some((func) => {
    const isOwn = (node: Syntax) => ownLines.has(func.file.at(node));
    const isOfKind = (type: GoType | undefined) => type?.kind === "named" && ids.includes(type.id);
    return someNode(func.syntax?.body ?? [], (node, ancestors) => {
      const objects = isOwn(node) || !givesFinalizer(node) ? [] : objectTypesAt(func, node, ancestors);
      // A webhook for several kinds takes any object.
      const fits = objects.some(isOfKind) || (objects.length > 0 && isWebhook(func) && !objects.some(isDeclared));
      return fits && namesFinalizer(func, node, name);
    });
  });
}

/** `AddFinalizer(…)`, `x.SetFinalizers(…)`, `x.Finalizers = append(…)` or `Finalizers: …` */
function givesFinalizer(node: Syntax): boolean {
  if (node.kind === "composite") return node.elements.some(({ key }) => key && lastName(key) === "Finalizers");
  if (node.kind === "call") {
    const name = lastName(node.callee) ?? "";
    return name === "SetFinalizers" ? isGrown(node.args[0]) : /^(add|ensure|set|with)\w*finalizer/i.test(name);
  }
  const [target] = node.kind === "assign" ? node.targets : [];
  return node.kind === "assign" && target !== undefined && lastName(target) === "Finalizers" && isGrown(node.values[0]);
}

function isGrown(list: Expression | undefined): boolean {
  return list?.kind === "composite" || (list?.kind === "call" && lastName(list.callee) === "append");
}

/** The types of what may be the object that gets the finalizer. */
function objectTypesAt({ file }: GoFunction, node: Syntax, ancestors: readonly Syntax[]): (GoType | undefined)[] {
  if (node.kind === "composite") {
    const parent = ancestors.at(-1);
    const [target] = parent?.kind === "assign" ? parent.targets : [];
    if (target) return [typeOf(file, holderOf(target))];
    return parent?.kind === "composite" ? [parent.type && resolveType(file, parent.type)] : [];
  }
  const parts = node.kind === "call" ? [node.callee, ...node.args] : node.kind === "assign" ? node.targets : [];
  return parts.map((part) => typeOf(file, holderOf(part)));
}

/** `x` in `x.ObjectMeta.Finalizers` or `x.SetFinalizers`. */
function holderOf(expression: Expression): Expression {
  const bare = withoutPointer(expression);
  return bare.kind === "selector" && /Finalizers$|^ObjectMeta$/.test(bare.name) ? holderOf(bare.operand) : bare;
}

function isDeclared(type: GoType | undefined): boolean {
  return type?.kind === "named" && type.declaration?.type.kind === "structType";
}

function isWebhook({ name, file }: GoFunction): boolean {
  return /^(Default|Handle)$/.test(name) || /webhook/i.test(file.path);
}

function namesFinalizer({ file }: GoFunction, node: Syntax, name: string): boolean {
  return someNode([node], (part) => {
    if (part.kind !== "string" && part.kind !== "name" && part.kind !== "selector") return false;
    return (constantOf(file, part) ?? lastName(part)) === name;
  });
}
