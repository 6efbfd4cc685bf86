// What sets one call of a function apart from another: the constants, types and functions that it passes.
import { remember } from "../../../model/index.js";
import { valuesIn } from "./lists.js";
import type { Run } from "./run.js";
import { FunctionValue, ListValue, objectsInAll, ObjectValue, soleAtom, type Atom, type Value } from "./values.js";

export function signatureOf(run: Run, args: readonly Value[]): string {
  // A call that a flag may rule out can't stand for one that is always made.
  let signature = String(run.path.premises?.length ?? 0);
  for (const arg of args) {
    signature += ";";
    for (const value of valuesIn(arg)) signature += `${describeAll(run, value)},`;
  }
  return signature;
}

function describeAll(run: Run, value: Value): string {
  const sole = soleAtom(value);
  return sole === undefined
    ? [...new Set(value.map(({ atom }) => describe(run, atom)))].join("|")
    : describe(run, sole);
}

function describe(run: Run, atom: Atom): string {
  if (atom instanceof ListValue) return `[${atom.items.length}]`;
  if (atom instanceof FunctionValue) {
    const { target } = atom;
    return "func" in target
      ? `${target.func.file.path} ${target.func.name}`
      : `${target.file.path} ${target.literal.line}`;
  }
  if (atom instanceof ObjectValue) {
    return atom.origin.builtAt
      ? remember(run.visits.literals, atom, () => describeLiteral(run, atom))
      : describeObject(run, atom);
  }
  // A sentence is a message, and chooses no step.
  return run.onlyLists && typeof atom === "string" && atom.includes(" ") ? "text" : String(atom);
}

/** What a literal holds counts too, as in `apply(ctx, Step{Object: &corev1.Secret{}})`. */
function describeLiteral(run: Run, literal: ObjectValue): string {
  const fields = [...literal.fields.values()].filter((cell) => !cell.isPlaceholder);
  const objects = [literal, ...objectsInAll(fields.map(({ initial }) => initial))];
  return objects.map((object) => describeObject(run, object)).join();
}

function describeObject({ observer }: Run, object: ObjectValue): string {
  return `${object.origin.symbol ?? object.typeId ?? ""} ${observer.distinguish?.(object) ?? ""}`;
}
