import { ts } from "ts-morph";
import { annotate } from "./annotations.js";
import { eachOutcome, enterFunction, type Invocation, callExternal, positional } from "./calls.js";
import { evaluate, evaluateName } from "./expressions.js";
import { member, setMember, structOf } from "./members.js";
import type { Run } from "./run.js";
import { type Context, nested, readSlot } from "./scope.js";
import { declaredName, hasModifier } from "./syntax.js";
import {
  type Class,
  type Closure,
  type FunctionNode,
  literal,
  opaqueMember,
  type Struct,
  TRUE,
  UNDEFINED,
  unknown,
  type Value,
} from "./value.js";

export function classOf(node: ts.ClassLikeDeclaration, outer: Context): Class {
  const context = nested(outer);
  const { scope, run } = context;
  const extended = node.heritageClauses?.find((clause) => clause.token === ts.SyntaxKind.ExtendsKeyword)?.types[0];
  const made: Class = {
    type: "class",
    node,
    scope,
    base: extended && evaluate(extended, outer),
    statics: structOf(run),
  };
  scope.declare("class", made, node, run);
  if (node.name) scope.declare(node.name.text, made, node, run);
  initialiseFields(made, made, run);
  run.program.recordDefinition(made);
  return made;
}

/** The class and those that it extends, as far as they are in the repository. */
export function classChain(start: Class): Class[] {
  const classes = [start];
  for (let { base } = start; base?.type === "class"; base = base.base) classes.push(base);
  return classes;
}

/** The methods that a class itself defines, on `self`: an instance, or the class for its static ones. */
export function methodsOf(owner: Class, self: Value): Closure[] {
  return owner.node.members.filter((node) => isMethodOn(self, node)).map((node) => bindMethod(owner, node, self));
}

function isMethodOn(self: Value, node: ts.ClassElement): boolean {
  const hasBody = (ts.isMethodDeclaration(node) || ts.isGetAccessor(node)) && node.body !== undefined;
  return hasBody && isStatic(node) === (self.type === "class");
}

function bindMethod({ scope }: Class, node: ts.Node, self: Value): Closure {
  return { type: "closure", node: node as FunctionNode, scope, self };
}

function isStatic(node: ts.Node): boolean {
  return hasModifier(node, ts.SyntaxKind.StaticKeyword);
}

function findMethod(start: Class, self: Value, name: string, run: Run): Value | undefined {
  for (const owner of classChain(start)) {
    run.spend(owner.node.members.length >> 3);
    const node = owner.node.members.find((each) => isMethodOn(self, each) && declaredName(each) === name);
    if (!node) continue;
    const method = bindMethod(owner, node, self);
    return ts.isGetAccessor(node) ? enterFunction(method, { node, items: [] }, run) : method;
  }
  return undefined;
}

export function staticMember(start: Class, name: string, run: Run): Value {
  const slot = classChain(start).flatMap((owner) => owner.statics.slots.get(name) ?? [])[0];
  if (slot) return readSlot(slot, name, run);
  return findMethod(start, start, name, run) ?? opaqueMember(start, name);
}

/**
 * A member that is not among an instance's fields: a method, or else a field that was set by code that was not
 * followed.
 */
export function instanceMember(start: Class, self: Value, name: string, run: Run): Value {
  const method = findMethod(start, self, name, run);
  if (method) return method;
  const unseen = opaqueMember(self.type === "struct" ? (self.rest ?? self) : self, name);
  for (const { node, scope } of classChain(start)) {
    const field = [...node.members, ...(constructorOf(node)?.parameters ?? [])].find(
      (each) => declaredName(each) === name,
    );
    if (field && (ts.isPropertyDeclaration(field) || ts.isParameter(field))) {
      return annotate(unseen, field.type, { scope, run });
    }
  }
  return unseen;
}

export function superMember(name: string, { scope, run }: Context): Value {
  const owner = scope.read("class", run);
  const self = scope.read("this", run);
  if (owner?.type !== "class" || !self) return unknown();
  if (owner.base?.type === "class") return instanceMember(owner.base, self, name, run);
  return self.type === "struct" && self.rest ? member(self.rest, name, run) : unknown();
}

/** `new`. */
export function construct(target: Value, invocation: Invocation, run: Run): Value {
  return eachOutcome(target, invocation.node, run, (callee) => {
    if (callee.type !== "class") return callExternal(callee, invocation, run);
    // A field's initialiser may make another of its class, without any call that would show the recursion.
    if (run.constructing.has(callee)) return unknown();
    const instance = structOf(run, callee);
    run.constructing.add(callee);
    initialise(callee, instance, invocation, run);
    run.constructing.delete(callee);
    run.program.recordDefinition(instance);
    return instance;
  });
}

/** `super(…)`. */
export function constructBase(invocation: Invocation, { scope, run }: Context): Value {
  const owner = scope.read("class", run);
  const self = scope.read("this", run);
  if (owner?.type === "class" && self?.type === "struct") {
    initialiseBase(owner, self, invocation, run);
    initialiseFields(owner, self, run);
  }
  return UNDEFINED;
}

function constructorOf(node: ts.ClassLikeDeclaration): FunctionNode | undefined {
  return node.members.find(
    (each): each is ts.ConstructorDeclaration & FunctionNode => ts.isConstructorDeclaration(each) && !!each.body,
  );
}

function initialise(owner: Class, self: Struct, invocation: Invocation, run: Run): void {
  const node = constructorOf(owner.node);
  if (!node) initialiseBase(owner, self, invocation, run);
  const args = positional(invocation.items);
  node?.parameters.forEach((parameter, index) => {
    const name = declaredName(parameter);
    const argument = args[index];
    if (!ts.isParameterPropertyDeclaration(parameter, node)) return;
    const context = { scope: owner.scope, run };
    const isOpenEnded = invocation.items.some((item) => item.many);
    const fallback = parameter.initializer && !isOpenEnded ? evaluate(parameter.initializer, context) : unknown();
    setMember(self, literal(name), annotate(argument ?? fallback, parameter.type, context), parameter, run, TRUE);
  });
  if (!node || !owner.base) initialiseFields(owner, self, run);
  if (node) enterFunction({ type: "closure", node, scope: owner.scope, self }, invocation, run);
}

function initialiseBase({ base }: Class, self: Struct, invocation: Invocation, run: Run): void {
  if (base?.type === "class") initialise(base, self, invocation, run);
  else if (base) self.rest = callExternal(base, { ...invocation, self }, run);
}

/** Sets the fields that have an initialiser: the static ones if `self` is the class. */
function initialiseFields(owner: Class, self: Class | Struct, run: Run): void {
  const context = nested({ scope: owner.scope, run });
  context.scope.declare("this", self, owner.node, run);
  for (const node of owner.node.members) {
    if (!ts.isPropertyDeclaration(node) || !node.initializer || isStatic(node) !== (self.type === "class")) continue;
    const value = annotate(evaluate(node.initializer, context), node.type, context);
    setMember(self, evaluateName(node.name, context), value, node, run, TRUE);
  }
}
