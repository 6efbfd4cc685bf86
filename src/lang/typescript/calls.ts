import { ts } from "ts-morph";
import { annotate } from "./annotations.js";
import { declareParameter } from "./bindings.js";
import { callBuiltIn } from "./built-ins.js";
import { construct, constructBase } from "./classes.js";
import { evaluate, evaluateItems, evaluateTemplate } from "./expressions.js";
import { dependingOn, addDependencies, recordStore } from "./dependencies.js";
import { and, choice, mapOutcomes, MAX_OUTCOMES, not, or } from "./logic.js";
import { member } from "./members.js";
import { calleeName, isFromRuntime, isInert } from "./origin.js";
import { narrow } from "./path.js";
import type { Call, Run, TakenExit } from "./run.js";
import { invalidate, type Context, nested } from "./scope.js";
import { executeBlock } from "./statements.js";
import { hasModifier, unwrap } from "./syntax.js";
import {
  type Closure,
  FALSE,
  type FunctionNode,
  type Item,
  listOf,
  type Opaque,
  opaqueMember,
  operation,
  outcomesOf,
  type PromiseValue,
  type Result,
  TRUE,
  UNDEFINED,
  unknown,
  type Value,
} from "./value.js";

const MAX_CALL_DEPTH = 64;
/** The methods that change a Map, a Set, an AbortController or a promise. */
const MUTATING_METHODS = /^(add|set|delete|abort|resolve)$/;

/** A call's arguments. They are items, since a spread may add some under a condition, or any number. */
export interface Invocation {
  readonly node: ts.Node;
  readonly items: readonly Item[];
  readonly self?: Value;
}

export function invocationOf(node: ts.Node, args: readonly Value[], self?: Value): Invocation {
  return { node, items: args.map((value) => ({ value, when: TRUE })), self };
}

export function closureOf(node: ts.FunctionLikeDeclaration, { scope, run }: Context, self?: Value): Value {
  if (!node.body) return unknown();
  const closure: Closure = { type: "closure", node: node as FunctionNode, scope, self };
  run.program.recordDefinition(closure);
  return closure;
}

export function evaluateCall(node: ts.CallLikeExpression, context: Context): Value {
  const { scope, run } = context;
  if (ts.isTaggedTemplateExpression(node)) {
    const tag = evaluate(node.tag, context);
    const { strings, values } = evaluateTemplate(node.template, context);
    return call(tag, invocationOf(node, [listOf(strings, run.path), ...values]), run);
  }
  if (!ts.isCallOrNewExpression(node)) return unknown();

  const target = unwrap(node.expression);
  const invocation = () => ({ node, items: evaluateItems(node.arguments ?? [], context) });
  if (target.kind === ts.SyntaxKind.SuperKeyword) return constructBase(invocation(), context);
  if (target.kind === ts.SyntaxKind.ImportKeyword || isRequire(target)) {
    return scope.module.require(invocation().items[0]?.value, run);
  }
  if (ts.isNewExpression(node)) return construct(evaluate(target, context), invocation(), run);
  if (!ts.isPropertyAccessExpression(target) || target.expression.kind === ts.SyntaxKind.SuperKeyword) {
    return call(evaluate(target, context), invocation(), run);
  }
  const owner = evaluate(target.expression, context);
  return callMethod(owner, target.name.text, invocation(), run);
}

function isRequire(node: ts.Expression): boolean {
  return ts.isIdentifier(node) && node.text === "require";
}

function callMethod(owner: Value, name: string, invocation: Invocation, run: Run): Value {
  // A choice between lists is one list with conditional items, and needs no call for each.
  if (owner.type === "choice" && outcomesOf(owner).every((outcome) => outcome.type === "list") && name !== "push") {
    const result = callBuiltIn({ type: "member", of: owner, name }, invocation, run);
    if (result) return result;
  }
  return eachOutcome(owner, invocation.node, run, (self) =>
    call(member(self, name, run), { ...invocation, self }, run),
  );
}

export function call(target: Value, invocation: Invocation, run: Run): Value {
  return eachOutcome(target, invocation.node, run, (callee) => {
    if (callee.type === "closure") return enterFunction(callee, invocation, run);
    if (callee.type === "literal") return UNDEFINED;
    return callBuiltIn(callee, invocation, run) ?? callExternal(callee, invocation, run);
  });
}

/** Acts on each outcome of a choice, on the path that gives it. */
export function eachOutcome(target: Value, node: ts.Node, run: Run, act: (outcome: Value) => Value): Value {
  if (!run.isReachable) return UNDEFINED;
  const value = narrow(target, run.path);
  if (value.type !== "choice" || value.outcomes > MAX_OUTCOMES) return act(value);
  const arm = (outcome: Value) => () => eachOutcome(outcome, node, run, act);
  return run.fork(value.test, node, arm(value.then), arm(value.otherwise));
}

/** The arguments by position. After a conditional or unknown spread, no position is sure. */
export function positional(items: readonly Item[]): Value[] {
  const firstUncertain = items.findIndex((item) => item.many || item.when !== TRUE);
  return items.map((item, index) => (firstUncertain === -1 || index < firstUncertain ? item.value : unknown()));
}

function toCall<Callee extends Value>(callee: Callee, invocation: Invocation, run: Run): Call & { callee: Callee } {
  const { path, stack, time } = run;
  const { node, items, self } = invocation;
  return { node, items, self, callee, args: positional(items), path, stack, time };
}

/** Follows a call into one of the repository's functions. */
export function enterFunction(callee: Closure, invocation: Invocation, run: Run): Value {
  const { node } = callee;
  // A wrapper may be entered again through another of its closures. The same closure is recursion.
  const active = run.stack.filter((frame) => frame.callee.node === node);
  if (active.length > 3 || active.some((frame) => frame.callee.scope === callee.scope)) return unknown();
  if (run.stack.length >= MAX_CALL_DEPTH) {
    run.program.skipPastLimit(run.origin, `has a chain of more than ${MAX_CALL_DEPTH} calls`);
    return callExternal(callee, invocation, run);
  }
  if (!run.program.shouldEnter(node, run)) return callExternal(callee, invocation, run);
  run.observer.enters?.(toCall(callee, invocation, run));

  const { stack: outer, time } = run;
  run.stack = [...outer, { node: invocation.node, items: invocation.items, callee, time }];
  const result =
    hasModifier(node, ts.SyntaxKind.AsyncKeyword) && !node.asteriskToken
      ? promiseOf(run, () => executeFunction(callee, invocation, run))
      : executeFunction(callee, invocation, run);
  run.stack = outer;
  run.program.budget.recordCost(node, run.time - time);

  const wraps = invocation.items.map((item) => item.value).find((value) => value.type === "closure");
  return result.type === "closure" && wraps && wraps !== result ? { ...result, wraps } : result;
}

function executeFunction(callee: Closure, invocation: Invocation, run: Run): Value {
  const { node } = callee;
  const context = nested({ scope: callee.scope, run }, true);
  const self = ts.isArrowFunction(node) ? undefined : (callee.self ?? invocation.self ?? unknown());
  if (self) context.scope.declare("this", self, node, run);
  if (ts.isFunctionExpression(node) && node.name) context.scope.declare(node.name.text, callee, node, run);
  declareParameters(node, [...invocationOf(node, callee.bound ?? []).items, ...invocation.items], context);

  const isAsync = hasModifier(node, ts.SyntaxKind.AsyncKeyword);
  const returns = run.collectExits("return", () => {
    if (ts.isBlock(node.body)) executeBlock(node.body.statements, context);
    run.exit("return", node, ts.isBlock(node.body) ? UNDEFINED : evaluate(node.body, context));
  });
  if (node.asteriskToken) return dependingOn(returns);
  const result = resultOf(returns);
  return annotate(isAsync ? awaited(result, node, run) : result, node.type, context);
}

function declareParameters(node: FunctionNode, items: readonly Item[], context: Context): void {
  const args = positional(items);
  const isOpenEnded = items.some((item) => item.many);
  const parameters = node.parameters.filter(({ name }) => !ts.isIdentifier(name) || name.text !== "this");
  parameters.forEach((parameter, index) => {
    let argument = args[index] ?? (isOpenEnded ? unknown() : UNDEFINED);
    if (parameter.dotDotDotToken) {
      const rest = items.slice(index);
      argument = isOpenEnded && rest.length === 0 ? unknown() : { type: "list", items: rest, born: context.run.path };
    }
    declareParameter(parameter, argument, context);
  });
}

function resultOf(returns: readonly TakenExit[]): Value {
  return (
    returns.reduceRight<Value | undefined>(
      (rest, { when, value }) => (rest ? choice(when, value, rest) : value),
      undefined,
    ) ?? UNDEFINED
  );
}

/** Runs code whose throws reach only those who await it. */
export function promiseOf(run: Run, act: () => Value): PromiseValue {
  let value: Value = UNDEFINED;
  const thrown = run.collectExits("throw", () => (value = act()));
  return { type: "promise", value, rejects: thrown.reduceRight<Value>((rest, exit) => or(exit.when, rest), FALSE) };
}

export function awaited(value: Value, node: ts.Node, run: Run): Value {
  const rejects = mapOutcomes(value, (outcome) => {
    if (outcome.type === "promise") return outcome.rejects;
    // The callee may not call back, or may catch the throw.
    return outcome.type === "result" && outcome.rejects ? and(outcome.rejects, unknown()) : FALSE;
  });
  run.fork(
    not(rejects),
    node,
    () => undefined,
    () => run.exit("throw", node),
  );
  return mapOutcomes(value, (outcome) => (outcome.type === "promise" ? outcome.value : outcome));
}

/** A call that can't be followed. It may call the functions that it is given, and add to the lists. */
export function callExternal(callee: Value, invocation: Invocation, run: Run): Value {
  const seen = toCall(callee, invocation, run);
  const { node, args } = seen;
  const result: Opaque & Result = { type: "result", callee, args, node, declared: injectedTypeOf(seen) };
  if (run.observer.leaves?.(seen, result)) return result;

  if (
    callee.type === "member" &&
    MUTATING_METHODS.test(callee.name) &&
    isFromRuntime(callee) &&
    callee.of.type === "result"
  )
    recordStore(callee.of, args, run.path);
  const given = calleeName(seen) === "Promise" ? [opaqueMember(result, "resolve")] : [];
  for (const { value } of invocation.items) {
    if (value.type === "list" && ts.isExpressionStatement(node.parent) && !isInert(seen)) invalidate(value);
    if (value.type !== "closure") continue;
    const completion = runCallback(value, operation("calls back", result), node, run, given);
    addDependencies(result, [completion.value]);
    result.rejects = or(completion.rejects, result.rejects ?? FALSE);
  }
  return result;
}

/** In dependency injection, `container.get(Service)` gives an instance of `Service`. */
function injectedTypeOf(call: Call): Value[] | undefined {
  const [wanted] = call.args;
  return wanted?.type === "class" && /^(get|resolve|inject)$/.test(calleeName(call)) ? [wanted] : undefined;
}

/** Runs a function that others may call later, with unknown arguments. Its throws never reach the caller. */
export function runCallback(
  callback: Value,
  when: Value,
  node: ts.Node,
  run: Run,
  args: readonly Value[] = [],
): PromiseValue {
  const items = [...invocationOf(node, args).items, { value: unknown(), when: TRUE, many: true }];
  let completion: PromiseValue = { type: "promise", value: UNDEFINED, rejects: FALSE };
  run.fork(when, node, () => {
    completion = promiseOf(run, () => awaited(call(callback, { node, items }, run), node, run));
  });
  return completion;
}
