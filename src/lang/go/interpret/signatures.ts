// What sets one call of a function apart from another: the constants, types and functions that it passes.
import { remember } from "../../../model/index.js";
import { valuesIn } from "./lists.js";
import type { Run } from "./run.js";
import {
  FunctionValue,
  isNonZero,
  ListValue,
  objectsInAll,
  ObjectValue,
  soleAtom,
  ZERO,
  type Atom,
  type Value,
} from "./values.js";

/** One this long goes by its types. A list that gathers results has a new length at every call, and costs the most. */
const LONG_LIST = 4;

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
  if (sole !== undefined) return describe(run, sole);
  // Nil adds nothing to a value that may be nil anyway.
  const isOpen = value.some((each) => isNonZero(each) === undefined);
  const atoms = value.map(({ atom }) => atom).filter((atom) => atom !== ZERO || !isOpen || !run.onlyLists);
  return [...new Set(atoms.map((atom) => describe(run, atom)))].sort().join("|");
}

function describe(run: Run, atom: Atom): string {
  if (atom instanceof ListValue) return describeList(run, atom);
  if (atom instanceof FunctionValue) return describeFunction(atom);
  if (atom instanceof ObjectValue) {
    return atom.origin.builtAt
      ? remember(run.visits.literals, atom, () => describeLiteral(run, atom))
      : describeObject(run, atom);
  }
  // A sentence is a message, and chooses no step.
  return run.onlyLists && typeof atom === "string" && atom.includes(" ") ? "text" : String(atom);
}

function describeList(run: Run, { items }: ListValue): string {
  if (items.length < LONG_LIST) return `[${items.length}]`;
  const types = objectsInAll(items.map(({ value }) => value)).map((object) => describeObject(run, object));
  return `[${[...new Set(types)].sort().join()}]`;
}

function describeFunction({ target }: FunctionValue): string {
  if ("literal" in target) return `${target.file.path} ${target.literal.line}`;
  const { file, chunk, syntax } = target.func;
  // One without a body only serves as a name, as of a hook.
  return syntax?.body.length === 0 ? "empty" : `${file.path} ${chunk.id}`;
}

/** What a literal holds counts too, as in `apply(ctx, Step{Object: &corev1.Secret{}, DryRun: true})`. */
function describeLiteral(run: Run, literal: ObjectValue): string {
  const own = describeObject(run, literal);
  if (isData(run, literal)) return own;
  const fields = new Set<string>();
  literal.fields.forEach(({ initial, isPlaceholder }, name) => {
    for (const { atom } of isPlaceholder ? [] : initial) {
      const field = atom instanceof ObjectValue ? describeObject(run, atom) : describe(run, atom);
      if (field !== "") fields.add(`${name}:${field}`);
    }
  });
  return [own, ...[...fields].sort()].join();
}

function describeObject(run: Run, object: ObjectValue): string {
  const { symbol } = object.origin;
  const name = symbol ?? (isData(run, object) ? "" : (object.typeId ?? ""));
  return `${name} ${run.observer.distinguish?.(object) ?? ""}`.trim();
}

function isData({ observer, onlyLists }: Run, { type }: ObjectValue): boolean {
  return onlyLists && type !== undefined && observer.isMereData?.(type) === true;
}
