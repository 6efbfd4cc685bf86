// Where a call through an interface or a function field may lead, when the run has not seen it filled.
import { isTestDouble, remember } from "../../../model/index.js";
import {
  fieldsOf,
  isExported,
  memberOf,
  receiverTypeOf,
  sourcesOfField,
  type Expression,
  type GoFile,
  type GoFunction,
  type NamedType,
} from "../index.js";
import { evaluate } from "./expressions.js";
import { Frame } from "./frame.js";
import type { Run } from "./run.js";
import { FunctionValue, isAbstract, ObjectValue, unknown, type Atom, type Value } from "./values.js";

/** With more candidates than this, following them all says little about any one. The call stays unresolved. */
const MAX_TARGETS = 6;

/** Undefined if there are too many. */
export function indirectTargets(run: Run, owner: ObjectValue, name: string): Atom[] | undefined {
  const { type } = owner;
  if (type?.kind !== "named" || !type.declaration) return [];
  if (isAbstract(type)) {
    return implementations(type, name)?.map((func) => {
      const receiver = unknown({ type: () => receiverTypeOf(func), owner, name: "" });
      return new FunctionValue({ func, receiver, typeArgs: [] });
    });
  }
  const isFunction = (atom: Atom) =>
    atom instanceof FunctionValue || (atom instanceof ObjectValue && atom.origin.symbol);
  return valuesGivenToField(run, type, name).flatMap((value) => value.map(({ atom }) => atom).filter(isFunction));
}

/** What the repository puts into a field anywhere, in a literal of its type or by assignment. */
export function valuesGivenToField(run: Run, type: NamedType, name: string): Value[] {
  return (fieldSources(type, name) ?? []).map(({ func, value }) =>
    run.inFrame(new Frame(func.file, { func }), () => evaluate(run, value)),
  );
}

/** Makes a search of the repository happen once for each type and member. */
function perMember<T>(search: (type: NamedType, name: string) => T[]) {
  const known = new WeakMap<object, Map<string, T[]>>();
  return (type: NamedType, name: string): T[] | undefined => {
    const members = remember(known, type.declaration ?? type, () => new Map<string, T[]>());
    const found = remember(members, name, () => search(type, name));
    return found.length > MAX_TARGETS ? undefined : found;
  };
}

/** The methods of that name on the types that have every method of the interface. */
const implementations = perMember((type, name): GoFunction[] => {
  const wanted = fieldsOf(type).filter(({ embedded }) => !embedded);
  const arity = (signature: Expression | undefined) =>
    signature && "parameters" in signature ? `${signature.parameters.length} ${signature.results.length}` : "";
  const wantedArity = arity(wanted.find((method) => method.name === name)?.type);
  const fits = (func: GoFunction) => {
    const candidate = arity(func.signature) === wantedArity && receiverTypeOf(func);
    return candidate && wanted.every((method) => memberOf(candidate, method.name));
  };
  const implementationsIn = (files: readonly GoFile[]) => {
    const found: GoFunction[] = [];
    for (const file of files) {
      if (found.length > MAX_TARGETS) break;
      if (isTestDouble(file.path)) continue;
      found.push(...file.functions.filter((func) => func.receiver && func.name === name && fits(func)));
    }
    return found;
  };
  const home = type.declaration?.file.package;
  const marker = `) ${name}(${wantedArity.startsWith("0 ") ? ")" : ""}`;
  // An interface that is implemented beside its declaration is seldom implemented elsewhere too.
  const near = implementationsIn(home?.filesMentioning(marker) ?? []);
  if (near.length > 0 || !home || !isExported(name)) return near;
  return implementationsIn(home.program.filesWithMethod(name).filter(({ source }) => source.mentions(marker)));
});

const fieldSources = perMember(sourcesOfField);
