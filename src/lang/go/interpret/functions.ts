// Follows a call into a function of the repository.
import { ALL_SCENARIOS, once, wantsInputs } from "../../../model/index.js";
import {
  bind,
  lastName,
  resolveType,
  type Call,
  type Func,
  type GoFile,
  type GoType,
  type TypeArguments,
} from "../index.js";
import { runDeferred } from "./deferred.js";
import { Frame, type Exit } from "./frame.js";
import { holdsFunction } from "./lists.js";
import { withAssumptions, type Path } from "./path.js";
import type { Run } from "./run.js";
import { signatureOf } from "./signatures.js";
import { execute } from "./statements.js";
import { FunctionValue, ListValue, NO_ARGUMENTS, objectsIn, only, unknown, type Item, type Value } from "./values.js";
import { declare, seeAs, zeroOf } from "./variables.js";

export interface Invocation {
  /** As written: with `call.spread`, the last is a whole slice. */
  readonly args: readonly Item[];
  readonly call?: Call;
  /** Its results are those of the whole run. */
  readonly isTail: boolean;
  /** How many results the code takes from it. */
  readonly resultCount: number;
}

/** A function that is handed another may call itself this deep, as a chain of middleware does. */
const MAX_RECURSION = 3;

export function enter(run: Run, { target }: FunctionValue, invocation: Invocation): readonly Value[] {
  const { args, call, isTail, resultCount } = invocation;
  const { frame: caller, line: calledAt } = run;
  if ("literal" in target) {
    const { literal: syntax, file, outer } = target;
    // Another run may have made the closure, but its lines are in this run's steps.
    if (wantsInputs() && !outer.func?.syntax) file.source.noteWhole();
    const frame = new Frame(file, {
      func: outer.func,
      syntax,
      outer,
      types: outer.types,
      isTail,
      caller,
      call,
      calledAt,
    });
    return visit(run, frame, syntax, parametersOf(syntax, args, call), resultCount);
  }

  const { func, typeArgs } = target;
  // A method expression, `(*T).Method`, takes its receiver first.
  const isMethodExpression = func.receiver !== undefined && !target.receiver;
  const receiver = isMethodExpression ? args[0]?.value : target.receiver;
  const given = isMethodExpression ? args.slice(1) : args;
  const values = given.map(({ value }) => value);
  if (run.observer.shouldEnter?.(func, values, receiver) === false)
    return resultsByType(func.file, () => func.signature, undefined, resultCount);

  const { syntax } = func;
  if (!syntax) {
    const reason = `${func.name} can't be parsed`;
    run.observer.onUnresolved?.({ scenarios: ALL_SCENARIOS, reason }, run.path);
    run.recordUnresolved(reason, ["call", "branch"]);
    return [];
  }
  run.observer.entered?.(func, values);
  const types = typeArgumentsOf(syntax, typeArgs, values);
  const frame = new Frame(func.file, { func, syntax, outer: undefined, types, isTail, caller, call, calledAt });
  return visit(run, frame, syntax, parametersOf(syntax, given, call), resultCount, receiver);
}

/** The value of each parameter. A variadic one gets a list of the remaining arguments. */
function parametersOf({ parameters, variadic }: Func, args: readonly Item[], call: Call | undefined): Value[] {
  const fixed = parameters.length - 1;
  const values = args.map(({ value }) => value);
  const areArgumentsUnknown = !call && args.length === 0;
  if (!variadic || call?.spread || args.length < fixed || areArgumentsUnknown) return values;
  return [...values.slice(0, fixed), only(args.length > fixed ? new ListValue(args.slice(fixed)) : NO_ARGUMENTS)];
}

/** Those that are not written are taken from the arguments that are declared as just that type. */
function typeArgumentsOf(
  { typeParameters, parameters }: Func,
  written: readonly (GoType | undefined)[],
  args: readonly Value[],
): TypeArguments | undefined {
  if (typeParameters.length === 0) return undefined;
  const inferred = (name: string) =>
    objectsIn(args[parameters.findIndex(({ type }) => type && lastName(type) === name)])[0]?.type;
  return bind(
    typeParameters,
    typeParameters.map((name, index) => written[index] ?? inferred(name)),
  );
}

/** Follows the call unless `Visits` rules it out. A call that is left out and may have done something leaves a step. */
function visit(
  run: Run,
  frame: Frame,
  syntax: Func,
  args: readonly Value[],
  resultCount: number,
  receiver?: Value,
): readonly Value[] {
  const { visits, budget, effectCount, switchReads } = run;
  const history = visits.historyOf(syntax, run.path.scenarios);
  const signature = once(() => signatureOf(run, [receiver ?? [], ...args]));
  const isSummarised = run.onlyLists && !frame.outer && !history.isCheap;
  const summary = isSummarised ? history.results.get(signature()) : undefined;
  if (summary) return summary;

  const isAlwaysFollowed = frame.outer !== undefined || args.some((arg) => affectsResult(run, arg));
  const depth = visits.stack.includes(syntax) ? visits.stack.filter((func) => func === syntax).length : 0;

  let decision: ReturnType<typeof history.decide> = "follow";
  if (depth > 0) decision = isAlwaysFollowed && depth < MAX_RECURSION ? "follow" : "repeat";
  else if (!isAlwaysFollowed) decision = history.decide(signature);

  if (decision !== "follow") {
    const name = frame.func?.name ?? "a function";
    if (decision === "too many")
      run.recordUnresolved(`it calls ${name} in too many ways to follow`, ["call", "branch"]);
    else if (history.hadEffects) run.recordUnresolved(`it calls ${name} again, which is not followed`, ["branch"]);
    return resultsByType(frame.file, () => syntax, frame.types, resultCount);
  }

  const { spent } = budget;
  visits.stack.push(syntax);
  const values = run.inFrame(frame, () => follow(run, syntax, args, receiver));
  visits.stack.pop();
  history.hadEffects ||= run.effectCount > effectCount;
  // A function that reads a switch may decide something at every call.
  if (!isAlwaysFollowed && run.switchReads === switchReads) history.note(budget.spent - spent);

  if (isSummarised) history.results.set(signature(), values);
  syntax.results.forEach(({ type }, index) => seeAs(values[index] ?? [], frame, type));
  return values;
}

/** Whether an argument could make a function behave in a new way at any call. */
function affectsResult(run: Run, arg: Value): boolean {
  if (run.switches.affecting(arg, run.path.scenarios) || run.observer.affectsResult?.(arg)) return true;
  return holdsFunction(arg);
}

/** For a call that is not followed. */
function resultsByType(
  file: GoFile,
  syntax: () => Func | undefined,
  types: TypeArguments | undefined,
  count: number,
): Value[] {
  const typeAt = (index: number) => {
    const written = syntax()?.results[index]?.type;
    return written && resolveType(file, written, types);
  };
  const results: Value[] = [];
  for (let index = 0; index < Math.max(count, 1); index++) results.push(unknown({ type: () => typeAt(index) }));
  return results;
}

function follow(run: Run, syntax: Func, args: readonly Value[], receiver: Value | undefined): readonly Value[] {
  const { frame, path: origin } = run;
  run.line = syntax.line;
  if (syntax.receiver) declare(run, syntax.receiver, receiver ?? unknown());
  syntax.parameters.forEach((local, index) => declare(run, local, args[index] ?? unknown()));
  for (const local of syntax.results) if (local.name !== "_") declare(run, local, zeroOf(run, local.type));

  execute(run, syntax.body);
  if (run.path.scenarios) frame.exits.push({ path: run.path, values: [] });
  // Unless a deferred call reads them, its variables need not even be joined.
  if (!frame.isCaptured && frame.deferred.length === 0) run.forget(frame);
  const results = runDeferred(run, joinExits(run, origin, frame.exits));
  if (!frame.isCaptured && frame.deferred.length > 0) run.forget(frame);
  run.path = withAssumptions(run.path, origin.assumptions);
  return results;
}

/** Goes on from where several ways to give results meet, and gives the results. */
export function joinExits(run: Run, origin: Path, exits: readonly Exit[]): Value[] {
  const paths = run.join(
    origin,
    exits.map(({ path }) => path),
    true,
  );
  const count = exits.reduce((most, { values }) => Math.max(most, values.length), 0);
  const results: Value[] = [];
  for (let index = 0; index < count; index++) {
    const values = exits.map((exit) => exit.values[index] ?? unknown());
    results.push(run.mergeValues(values, paths));
  }
  return results;
}
