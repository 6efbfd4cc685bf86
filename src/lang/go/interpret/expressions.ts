import {
  declaredType,
  elementOf,
  fieldsOf,
  isTypeLiteral,
  memberOf,
  startsWithLocal,
  symbolOf,
  underlying,
  withoutPointer,
  type Composite,
  type Expression,
  type GoType,
  type Selector,
} from "../index.js";
import { evaluateCall } from "./calls.js";
import { globalValue } from "./globals.js";
import { anyElementOf, listOf, sliceOf } from "./lists.js";
import { evaluateBinary, evaluateUnary } from "./operators.js";
import type { Run } from "./run.js";
import { stringAt } from "./strings.js";
import { test, valueOf, type Truth } from "./truth.js";
import { mapValue, union } from "./union.js";
import {
  ELEMENT,
  FunctionValue,
  isAbstract,
  isCertain,
  ListValue,
  ObjectValue,
  objectsIn,
  only,
  soleAtom,
  unknown,
  type Item,
  type Value,
} from "./values.js";
import { readField, readLocal } from "./variables.js";

export function evaluate(run: Run, expression: Expression): Value {
  // Most expressions have one value, and need no list of results.
  if (run.observer.evaluated) return evaluateAll(run, expression, 1)[0] ?? unknown();
  run.budget.descend();
  const value = firstResultOf(run, expression);
  run.budget.ascend();
  return value;
}

/** An argument or an element. It lies where its text is written, which for a constant is the declaration. */
export function itemOf(run: Run, syntax: Expression, value = evaluate(run, syntax)): Item {
  const at = (value.length === 1 ? value[0]?.at : undefined) ?? run.frame.file.at(syntax);
  return { value, at, syntax };
}

/** All results of a call, or the value and the `ok` of a lookup. Those that are left out are unknown. */
export function evaluateAll(run: Run, expression: Expression, resultCount: number, isTail = false): readonly Value[] {
  run.budget.descend();
  const values = resultsOf(run, expression, resultCount, isTail);
  run.budget.ascend();
  return run.observer.evaluated?.(expression, values) ?? values;
}

function resultsOf(run: Run, expression: Expression, resultCount: number, isTail: boolean): readonly Value[] {
  switch (expression.kind) {
    case "call":
      return evaluateCall(run, expression, resultCount, isTail);
    case "index":
      return evaluateIndex(run, expression);
    case "assertion": {
      const value = evaluate(run, expression.operand);
      const type = run.frame.typeOf(expression.type)();
      return [asType(value, type), valueOf(hasType(run, value, type))];
    }
    default:
      return [firstResultOf(run, expression)];
  }
}

function firstResultOf(run: Run, expression: Expression): Value {
  const { frame } = run;
  switch (expression.kind) {
    case "name":
      return expression.local ? readLocal(run, expression.local) : (evaluateGlobal(run, expression) ?? unknown());
    case "selector":
      return evaluateSelector(run, expression);
    case "call":
    case "index":
    case "assertion":
      return resultsOf(run, expression, 1, false)[0] ?? unknown();
    case "binary":
      return evaluateBinary(run, expression);
    case "string":
      return stringAt(expression.value, frame.file.at(expression));
    case "composite":
      return build(run, expression, frame.typeOf(expression.type));
    case "unary":
      return evaluateUnary(run, expression);
    case "number":
      return only(expression.value);
    case "func":
      frame.isCaptured = true;
      return only(new FunctionValue({ literal: expression, file: frame.file, outer: frame }));
    case "slice": {
      const { operand, low, high } = expression;
      return sliceOf(run, evaluate(run, operand), low && evaluate(run, low), high && evaluate(run, high));
    }
    default:
      return unknown();
  }
}

function evaluateGlobal(run: Run, expression: Expression): Value | undefined {
  const symbol = symbolOf(run.frame.file, expression);
  return symbol && globalValue(run, symbol);
}

function evaluateSelector(run: Run, selector: Selector): Value {
  const declared = startsWithLocal(selector)
    ? undefined
    : (evaluateGlobal(run, selector) ?? methodExpression(run, selector));
  return declared ?? readField(run, evaluate(run, selector.operand), selector.name);
}

/** `(*T).Method` */
function methodExpression({ frame }: Run, { operand, name }: Selector): Value | undefined {
  const declaration = symbolOf(frame.file, withoutPointer(operand))?.declaration;
  const member = declaration?.kind === "type" ? memberOf(declaredType(declaration), name) : undefined;
  return member?.kind === "method" ? only(new FunctionValue({ func: member.func, typeArgs: [] })) : undefined;
}

function evaluateIndex(run: Run, expression: Expression & { kind: "index" }): Value[] {
  const collection = evaluate(run, expression.operand);
  const first = collection[0]?.atom;
  if (first instanceof FunctionValue && "func" in first.target) {
    const typeArgs = expression.indices.map((index) => run.frame.typeOf(index)());
    return [only(new FunctionValue({ ...first.target, typeArgs }))];
  }
  const isExternalGeneric = symbolOf(run.frame.file, expression) && objectsIn(collection)[0]?.origin.symbol;
  if (isExternalGeneric) return [collection];

  const key = expression.indices[0] ? evaluate(run, expression.indices[0]) : unknown();
  const found = run.observer.index?.(collection, key);
  if (found) return [found, found];
  const scenarios = run.switches.affecting(key, run.path.scenarios);
  if (scenarios) {
    const reason = `${run.switches.noun} picks an entry of a table, which can't be followed`;
    run.observer.onUnresolved?.({ scenarios, reason }, run.path);
  }

  const position = soleAtom(key);
  const element = mapValue(collection, (atom) => {
    const upToIt = atom instanceof ListValue && typeof position === "number" ? atom.items.slice(0, position + 1) : [];
    const item = upToIt.every(isCertain) && typeof position === "number" ? upToIt[position] : undefined;
    return item?.value ?? anyElementOf(run, only(atom));
  });
  return [element, unknown({ unresolved: objectsIn(collection)[0]?.origin.unresolved })];
}

/** Sure only of what the code itself built, such as an error of its own type. */
export function hasType(run: Run, value: Value, type: GoType | undefined): Truth {
  const known = run.observer.hasType?.(value, type);
  if (known) return known;
  return test(value, ({ atom }) =>
    atom instanceof ObjectValue && atom.origin.isSet && type?.kind === "named" && atom.typeId === type.id
      ? true
      : undefined,
  );
}

/** The value after a type assertion. */
export function asType(value: Value, type: GoType | undefined): Value {
  if (type?.kind !== "named" || isAbstract(type)) return value;
  return mapValue(value, (atom) => {
    if (!(atom instanceof ObjectValue) || atom.typeId === type.id) return only(atom);
    const { isSet, unresolved } = atom.origin;
    return unknown({ owner: atom, name: "", type: () => type, isSet, unresolved });
  });
}

function build(run: Run, { type: written, elements, line }: Composite, type: () => GoType | undefined): Value {
  const valueAt = (value: Expression) =>
    value.kind === "composite" && !value.type ? build(run, value, () => elementOf(type())) : evaluate(run, value);
  const hasFieldNames = elements.every(({ key }) => key?.kind === "name");
  const shape =
    written && isTypeLiteral(written) ? written.kind : hasFieldNames ? "structType" : shapeOf(type(), elements);
  if (shape === "listType") {
    const items = elements.map(({ value }) => itemOf(run, value, valueAt(value)));
    return listOf(run, items);
  }

  const object = new ObjectValue({ type, isSet: true, builtAt: run.frame.file.at({ line }) });
  const entries: Value[] = [];
  elements.forEach(({ key, value }, position) => {
    const initial = valueAt(value);
    const name = key ? key.kind === "name" && key.name : fieldsOf(type())[position]?.name;
    if (name && shape !== "mapType") return void object.setField(name, { initial });
    entries.push(initial);
    if (!key || !run.observer.stored) return;
    run.line = key.line;
    run.observer.stored(only(object), evaluate(run, key), initial);
  });
  if (entries.length > 0) object.setField(ELEMENT, { initial: union(entries) });
  run.observer.built?.(object);
  return only(object);
}

/** Of a type from outside the repository, only the elements tell. */
function shapeOf(type: GoType | undefined, elements: Composite["elements"]): string {
  const base = underlying(type);
  if (base?.kind === "literal") return base.syntax.kind;
  return elements.some(({ key }) => key) ? "mapType" : "listType";
}
