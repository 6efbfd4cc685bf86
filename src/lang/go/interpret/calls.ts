// What a call refers to, and what comes of one that can't be followed.
import { ALL_SCENARIOS, type Scenarios } from "../../../model/index.js";
import { candidatesFor, isTypeLiteral, lastName, underlying, type Call, type GoFunction } from "../index.js";
import { callBuiltIn, convert } from "./built-ins.js";
import { evaluate, evaluateAll, itemOf } from "./expressions.js";
import { enter, joinExits, type Invocation } from "./functions.js";
import { indirectTargets } from "./indirect.js";
import { spreadItems } from "./lists.js";
import { inScenarios } from "./path.js";
import { withPlainMethods } from "./plain-receivers.js";
import type { Run } from "./run.js";
import { callStandardLibrary } from "./standard-library.js";
import { markContents, throughUnresolved } from "./unresolved.js";
import {
  ELEMENT,
  FunctionValue,
  isAbstract,
  isUnsetField,
  mayBeFunction,
  NON_ZERO,
  objectsIn,
  ObjectValue,
  only,
  unknown,
  withProvenance,
  ZERO,
  type Alternative,
  type Atom,
  type ExternalCall,
  type Item,
  type UnresolvedTest,
  type Value,
} from "./values.js";
import { boundMethod, holderOf, memberIn, readField } from "./variables.js";

type ExternalTarget = Pick<ExternalCall, "id" | "receiver" | "receivers" | "name" | "signature" | "isUnresolved">;
type Target = FunctionValue | ExternalTarget;

/** Something that may happen in some scenarios. */
export interface Choice<T> {
  readonly choice: T;
  readonly scenarios: Scenarios;
}

export function evaluateCall(run: Run, call: Call, resultCount: number, isTail: boolean): readonly Value[] {
  const { callee } = call;
  const { observer } = run;
  const name = lastName(callee);
  run.line = call.line;
  if (name && observer.skipsCall?.(name, call)) return [];

  const isTypeParameter = callee.kind === "name" && !callee.local && run.frame.types?.has(callee.name);
  if (isTypeParameter) return [convert(run, call, undefined)];

  const candidates = candidatesFor(run.frame.file, callee);
  let targets: readonly Choice<Target>[];
  if (candidates.length === 0 && callee.kind === "selector") {
    const receiver = withoutUnsetFields(evaluate(run, callee.operand));
    const known = observer.method?.(receiver, callee.name) ?? methodOfSwitch(run, receiver, callee.name);
    if (known) return [known];
    targets = choices(run, withPlainMethods(run, callee, receiver), callee.name, methodsOf);
  } else {
    const library = candidates.find(({ id }) => observer.isLibrary?.(id));
    const symbol = library ?? candidates[0];
    const declaration = library ? undefined : symbol?.declaration;
    if (symbol?.path === "" && !symbol.declaration) return callBuiltIn(run, symbol.name, call);
    if (declaration?.kind === "type" || isTypeLiteral(callee)) return [convert(run, call, symbol)];
    targets =
      symbol && !declaration
        ? always(externalFunction(symbol.id, symbol.name))
        : choices(run, evaluate(run, callee), name ?? "", targetsOf);
  }
  return callOneOf(run, targets, { args: argumentsOf(run, call), call, isTail, resultCount });
}

function methodOfSwitch(run: Run, receiver: Value, name: string): Value | undefined {
  const isSwitch = receiver.some(({ atom }) => atom === NON_ZERO);
  const unresolved = isSwitch ? throughUnresolved(run, name, receiver) : undefined;
  return unresolved && unknown({ unresolved });
}

/** After `if r.store == nil { r.store = newStore() }`, a method of `r.store` is called on the new one. */
function withoutUnsetFields(receiver: Value): Value {
  if (receiver.length < 2) return receiver;
  const built = receiver.filter(({ atom }) => atom instanceof ObjectValue && atom.origin.builtAt);
  const covered = built.reduce((sum, { scenarios }) => sum | scenarios, 0);
  const isReplaced = ({ atom, scenarios }: Alternative) =>
    atom instanceof ObjectValue && isUnsetField(atom) && !(scenarios & ~covered);
  if (!receiver.some(isReplaced)) return receiver;
  // The others now stand for its paths too.
  return receiver.filter((each) => !isReplaced(each)).map((each) => withProvenance(each, undefined));
}

/** Calls a function value from outside the code. With `isTail`, its results are those of the whole run. */
export function callValue(run: Run, callee: Value, args: readonly Value[], isTail = true): readonly Value[] {
  const targets = choices(run, callee, "", targetsOf);
  const { at } = run;
  return callOneOf(run, targets, { args: args.map((value) => ({ value, at })), isTail, resultCount: 1 });
}

/** Follows a function from its start, knowing nothing of its arguments and its receiver but their types. */
export function callFunction(run: Run, func: GoFunction): readonly Value[] {
  const receiver = func.receiver ? unknown() : undefined;
  return callValue(run, only(new FunctionValue({ func, receiver, typeArgs: [] })), []);
}

function argumentsOf(run: Run, { args, line }: Call): readonly Item[] {
  const first = args[0];
  const items =
    args.length === 1 && first?.kind === "call" ? resultsAsItems(run, first) : args.map((arg) => itemOf(run, arg));
  run.line = line;
  return items;
}

/** `f(g())` passes all results of g, but we don't know how many an external function has. */
function resultsAsItems(run: Run, call: Call): Item[] {
  const [first = unknown(), ...others] = evaluateAll(run, call, 1);
  const isCountKnown = objectsIn(first).every(({ origin }) => !origin.call && (origin.builtAt ?? !origin.type));
  const at = first[0]?.at ?? run.frame.file.at(call);
  return [first, ...(isCountKnown ? others : [])].map((value) => ({ value, at, syntax: call }));
}

/** Where a call may go, for each thing that its callee or its receiver may be. */
function choices(run: Run, value: Value, name: string, targets: typeof targetsOf): Choice<Target>[] {
  const sole = value.length === 1 ? value[0] : undefined;
  if (sole?.scenarios === ALL_SCENARIOS) return targets(run, sole.atom, name);
  const all: Choice<Target>[] = [];
  for (const { atom, scenarios } of value) {
    for (const target of targets(run, atom, name))
      all.push({ choice: target.choice, scenarios: target.scenarios & scenarios });
  }
  // Calls that are not followed look alike, so one of them will do.
  const external = all.filter((target): target is Choice<ExternalTarget> => !(target.choice instanceof FunctionValue));
  const scenarios = external.reduce((sum, target) => sum | target.scenarios, 0);
  const followed = all.filter(({ choice }) => choice instanceof FunctionValue);
  const receivers = external.flatMap(({ choice }) => choice.receivers ?? choice.receiver ?? []);
  return external[0] ? [...followed, { choice: { ...external[0].choice, receivers }, scenarios }] : followed;
}

function always(choice: Target): Choice<Target>[] {
  // V8 builds a literal inside another many times slower.
  const sole = { choice, scenarios: ALL_SCENARIOS };
  return [sole];
}

function externalFunction(id: string, name: string): ExternalTarget {
  return { id, receiver: undefined, receivers: undefined, name, signature: undefined, isUnresolved: undefined };
}

function externalMethod(
  receiver: ObjectValue,
  name: string,
  signature?: ExternalCall["signature"],
  isUnresolved?: boolean,
): ExternalTarget {
  return { id: undefined, receiver, receivers: undefined, name, signature, isUnresolved };
}

function methodsOf(run: Run, atom: Atom, name: string): Choice<Target>[] {
  if (atom === ZERO) return [];
  if (atom instanceof FunctionValue) return always(atom);
  if (!(atom instanceof ObjectValue)) return always(externalMethod(new ObjectValue(), name));
  const { type } = atom;
  if (type && run.observer.isLibraryType?.(type)) return always(externalMethod(atom, name));
  const member = memberIn(atom, name);
  if (member && member.kind !== "method" && member.through.length > 0) {
    const holder = holderOf(run, atom, member);
    // Which of several embedded types from outside has the method is not known, so the whole stays the receiver.
    const isKnown =
      member.kind === "field" || objectsIn(holder).some((object) => memberIn(object, name)?.kind === "method");
    if (isKnown) return choices(run, holder, name, methodsOf);
  }
  if (member?.kind === "method") {
    return always(
      run.observer.isLibrary?.(member.owner.id) ? externalMethod(atom, name) : boundMethod(run, atom, member),
    );
  }
  if (member?.kind === "field" || atom.fields.has(name)) {
    return choices(run, readField(run, only(atom), name), name, targetsOf);
  }
  return always(externalMethod(atom, name));
}

function targetsOf(run: Run, atom: Atom, name: string): Choice<Target>[] {
  if (atom instanceof FunctionValue) return always(atom);
  if (!(atom instanceof ObjectValue)) return [];
  const { symbol, owner, name: member = name } = atom.origin;
  if (symbol) return always(externalFunction(symbol, symbol.slice(symbol.lastIndexOf(".") + 1)));
  const found = owner ? indirectTargets(run, owner, member) : [];
  if (found?.length) return found.flatMap((each) => targetsOf(run, each, member));
  const type = underlying(atom.type);
  const signature = type?.kind === "literal" && type.syntax.kind === "funcType" ? type.syntax : undefined;
  // An interface that nothing in the repository implements stands for a library, as does a function that one returns.
  const isOfLibraryType = owner?.type?.kind === "named" && !owner.type.declaration;
  const isExternal =
    owner?.type && isAbstract(owner.type)
      ? found !== undefined
      : isOfLibraryType || atom.lineage.some(({ origin }) => origin.call);
  return always(externalMethod(owner ?? atom, member === ELEMENT ? name : member, signature, !isExternal));
}

function callOneOf(run: Run, targets: readonly Choice<Target>[], invocation: Invocation): readonly Value[] {
  const sole = targets.length === 1 ? targets[0] : undefined;
  if (sole?.scenarios === ALL_SCENARIOS && run.path.scenarios) return callTarget(run, sole.choice, invocation);
  return fork(run, targets, (target) => callTarget(run, target, invocation));
}

function callTarget(run: Run, target: Target, invocation: Invocation): readonly Value[] {
  return target instanceof FunctionValue ? enter(run, target, invocation) : callExternal(run, target, invocation);
}

/** Follows each of several things that may happen, in the scenarios where it may, and merges what they give. */
export function fork<T>(
  run: Run,
  options: readonly Choice<T>[],
  follow: (choice: T) => readonly Value[],
): readonly Value[] {
  const origin = run.path;
  const possible = options.filter(({ scenarios }) => scenarios & origin.scenarios);
  const [first] = possible;
  if (!first) return [];
  if (possible.length === 1 && !(origin.scenarios & ~first.scenarios)) return follow(first.choice);

  const covered = possible.reduce((sum, { scenarios }) => sum | scenarios, 0);
  const exits = possible.map((option) => {
    const others = possible.reduce((sum, other) => (other === option ? sum : sum | other.scenarios), 0);
    run.path = origin;
    // A scenario with no option, such as one in which the callee is nil, does not get here at run time.
    run.path = run.choose({ yes: option.scenarios | ~covered, no: others | (covered & ~option.scenarios) });
    const values = run.path.scenarios ? follow(option.choice) : [];
    return { path: run.path, values };
  });
  return joinExits(run, origin, exits);
}

function callExternal(run: Run, target: ExternalTarget, invocation: Invocation): readonly Value[] {
  const { id, receiver, receivers, name, signature, isUnresolved } = target;
  const { call: syntax, resultCount } = invocation;
  const items = spreadItems(invocation.args, syntax?.spread ?? false);
  const args = items.map(({ value }) => value);
  const call = { id, receiver, receivers, name, signature, isUnresolved, args, items, resultCount, at: run.at, syntax };
  const known = callStandardLibrary(run, call) ?? run.observer.call?.(call);
  if (known) return known;

  let unresolved = receiver?.origin.unresolved?.exceptAsError ? undefined : receiver?.origin.unresolved;
  for (const arg of args) {
    unresolved ??= throughUnresolved(run, name, arg);
    for (const { origin } of objectsIn(arg)) if (origin.pointee) run.write(origin.pointee, unknown());
  }
  return externalResults(call, unresolved);
}

/** Results of which nothing is known but their call. */
export function externalResults(call: ExternalCall, unresolved?: UnresolvedTest): Value[] {
  const results = [unknown({ call, unresolved })];
  while (results.length < call.resultCount) results.push(unknown({ call, unresolved }));
  return results;
}

/**
 * Follows the functions that are handed to external code, which may call them or not. If their answers depend
 * on a switch, so may that of the call, or a later one of its receiver, as with an errgroup.
 */
export function followCallbacks(run: Run, { args, name, receiver }: ExternalCall): UnresolvedTest | undefined {
  if (!args.some(mayBeFunction)) return undefined;
  let unresolved: UnresolvedTest | undefined;
  for (const arg of args) {
    for (const { atom, scenarios } of arg) {
      if (!(atom instanceof FunctionValue) || !(scenarios & run.path.scenarios)) continue;
      const origin = run.path;
      run.path = inScenarios(origin, origin.scenarios & scenarios);
      const values = enter(run, atom, { args: [], isTail: false, resultCount: 1 });
      run.join(origin, [origin, run.path]);
      for (const value of values) unresolved ??= throughUnresolved(run, name, value);
    }
  }
  if (unresolved && receiver) markContents(run, receiver, unresolved.scenarios);
  return unresolved;
}
