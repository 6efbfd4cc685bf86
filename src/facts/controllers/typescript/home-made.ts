// Reconcilers that no library registers: a class with a `reconcile` method, or an exported `reconcile…` function.
import {
  calleeName,
  type Closure,
  declaredName,
  fieldOf,
  fileOf,
  methodsOf,
  type Program,
  stringOf,
  type ts,
} from "../../../lang/typescript/index.js";
import { isBuiltInGroup, isCoreKind, type Kind, type SourceFile } from "../../../model/index.js";
import type { Kinds, KindSource } from "../../typescript/kinds.js";
import type { TracedCall } from "./trace.js";

export interface HomeMade {
  readonly name: string;
  readonly handler: Closure;
}

export function isNamedLikeReconcile(name: string | undefined): name is string {
  return name !== undefined && /^reconcile(?![a-z])/.test(name);
}

export function homeMadeIn(program: Program, files: readonly SourceFile[]): HomeMade[] {
  const functions = files.flatMap(({ path }) =>
    [...program.exportsOf(path)].flatMap(([exported, handler]) => {
      if (handler.type !== "closure") return [];
      const name = exported === "default" ? declaredName(handler.node) : exported;
      return isNamedLikeReconcile(name) ? [{ name, handler }] : [];
    }),
  );
  const wanted = new Set(files);
  const classes = [...program.classes.values()].flatMap((owner) => {
    const instance = wanted.has(fileOf(owner.node)) ? program.typicalInstance(owner) : undefined;
    const methods = instance ? [...methodsOf(owner, instance), ...methodsOf(owner, owner)] : [];
    const handler = fieldOf(instance, "reconcile") ?? methods.find(({ node }) => declaredName(node) === "reconcile");
    return handler?.type === "closure" ? [{ name: declaredName(owner.node) ?? "reconcile", handler }] : [];
  });
  return [...new Map([...functions, ...classes].map((each) => [each.handler.node, each])).values()];
}

/** The parameters that may be the object: all but those that are plainly a name or a number. */
export function objectParameters({ node }: Closure): number[] {
  const isPlain = ({ name, type }: ts.ParameterDeclaration) =>
    type ? /^(string|number|boolean)$/.test(type.getText()) : /^(name|namespace|ns|key|id)$/.test(name.getText());
  return node.parameters.flatMap((parameter, index) => (isPlain(parameter) ? [] : [index]));
}

/**
 * The custom kind that it passes to a client: the one whose status it writes, or else the first
 * that it reads or changes. What it creates or deletes is more likely a child, and a Cluster its owner.
 */
export function kindReconciledBy(calls: readonly TracedCall[], kinds: Kinds): Kind | undefined {
  const uses = calls.flatMap((call) => {
    const kind = kinds.resolve(call.request?.kind ?? namedKind(call));
    const verb = call.request?.verb ?? /^(create|delete|apply)/i.exec(calleeName(call))?.[0].toLowerCase();
    const isStatus = call.request?.isBookkeeping ?? /status/i.test(calleeName(call));
    const isChild = verb === "create" || verb === "delete" || verb === "apply";
    return kind && !isBuiltInGroup(kind.group)
      ? [{ kind, isStatus: isStatus && call.writes, isChild, writes: call.writes }]
      : [];
  });
  const own = uses.filter(({ kind, isChild, writes }) => !isChild && (writes || !isCoreKind(kind, "Cluster")));
  return (uses.find(({ isStatus }) => isStatus) ?? own[0])?.kind;
}

/** `{ group, plural }`, `{ group, kind }` or `{ apiVersion, kind }`, given to a client that we don't know. */
function namedKind({ args }: TracedCall): KindSource | undefined {
  for (const arg of args) {
    const group = fieldOf(arg, "group");
    const name = fieldOf(arg, "kind") ?? fieldOf(arg, "plural");
    if (name) return group ? { group, name } : { object: arg };
  }
  const [group, ...others] = args.filter((arg) => stringOf(arg) !== undefined);
  const version = others.findIndex((arg) => /^v\d+((alpha|beta)\d+)?$/.test(stringOf(arg) ?? ""));
  const isGroup = /^[a-z\d-]+(\.[a-z\d-]+)+$/.test(stringOf(group) ?? "");
  return isGroup && version === 0 && others.length === 2 ? { group, name: others[1] } : undefined;
}
