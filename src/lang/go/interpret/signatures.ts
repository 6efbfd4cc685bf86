// What sets one call of a function apart from another: the constants, types and functions that it passes.
import { valuesIn } from "./lists.js";
import type { Run } from "./run.js";
import { FunctionValue, ListValue, ObjectValue, objectsIn, type Atom, type Value } from "./values.js";

export function signatureOf(run: Run, args: readonly Value[]): string {
  const describeAll = (value: Value) =>
    value.length === 1 && value[0]
      ? describe(run, value[0].atom)
      : [...new Set(value.map(({ atom }) => describe(run, atom)))].join("|");
  // A call that a flag may rule out can't stand for one that is always made.
  const premises = run.path.premises?.length ?? 0;
  return `${premises} ${args.map((arg) => valuesIn(arg).map(describeAll).join()).join(";")}`;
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
    if (!atom.origin.builtAt) return describeObject(run, atom);
    // What a literal holds counts too, as in `apply(ctx, Step{Object: &corev1.Secret{}})`.
    const fields = [...atom.fields.values()].filter((cell) => !cell.isPlaceholder);
    const objects = [atom, ...fields.flatMap(({ initial }) => objectsIn(initial))];
    return objects.map((object) => describeObject(run, object)).join();
  }
  // A sentence is a message, and chooses no step.
  return run.onlyLists && typeof atom === "string" && atom.includes(" ") ? "text" : String(atom);
}

function describeObject({ observer }: Run, object: ObjectValue): string {
  return `${object.origin.symbol ?? object.typeId ?? ""} ${observer.distinguish?.(object) ?? ""}`;
}
