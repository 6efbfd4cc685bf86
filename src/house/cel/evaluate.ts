// Walks an expression. The library's own walk has neither unknown values nor a limit on cost.
import { celUint } from "@bufbuild/cel";
import type { Budget } from "../../model/index.js";
import { fieldOf, gapIn, isFields, isList, MORE_FIELDS, Unknown, type Key, type List, type Value } from "../value.js";
import { callFunction, Failure, hasField, isKey, typeOf, type Result } from "./functions.js";
import { callOf, pathOf, TYPES, type Expr, type Node } from "./syntax.js";

/** Throws `PastLimit` when the budget is spent. */
export function evaluate(expr: Expr, variables: Readonly<Record<string, Value>>, budget: Budget): Result {
  return new Evaluator(budget).evaluate(expr, new Map(Object.entries(variables)));
}

type Scope = ReadonlyMap<string, Result>;

class Evaluator {
  constructor(readonly budget: Budget) {}

  evaluate(expr: Expr | undefined, scope: Scope): Result {
    this.budget.spend();
    const kind = expr?.exprKind;
    switch (kind?.case) {
      case "constExpr":
        return constantOf(kind.value);
      case "identExpr":
        return (scope.has(kind.value.name) ? scope.get(kind.value.name) : TYPES.get(kind.value.name)) ?? null;
      case "selectExpr":
        return this.#member(expr, this.evaluate(kind.value.operand, scope), kind.value.field, kind.value.testOnly);
      case "callExpr":
        return this.#call(expr, kind.value, scope);
      case "listExpr":
        return this.#all(kind.value.elements, scope);
      case "structExpr":
        return this.#map(kind.value, scope);
      case "comprehensionExpr":
        return this.#loop(kind.value, scope);
      default:
        throw new TypeError("CEL's parser left a part of an expression empty");
    }
  }

  #all(exprs: readonly (Expr | undefined)[], scope: Scope): List | Failure {
    const values: Value[] = [];
    for (const expr of exprs) {
      const value = this.evaluate(expr, scope);
      if (value instanceof Failure) return value;
      values.push(value);
    }
    return values;
  }

  /** `holder.key`, `holder[key]` or `has(holder.key)`. */
  #member(expr: Expr | undefined, holder: Result, key: Value, isTest = false): Result {
    if (holder instanceof Unknown || holder instanceof Failure) return holder;
    let member: Value | undefined;
    if (isFields(holder) && isKey(key)) {
      member = fieldOf(holder, key);
    } else if (isList(holder) && typeof key === "bigint") {
      const before = holder.slice(0, Math.max(Number(key), 0));
      this.budget.spendOnText(before.length);
      member = gapIn(before) ?? holder[Number(key)];
    } else {
      return new Failure(`${pathOf(expr)} reads a part of a value of type ${typeOf(holder)}`);
    }
    if (isTest) return hasField(member);
    return member === undefined ? new Failure(`there is no ${pathOf(expr)}`, pathOf(expr)) : member;
  }

  #call(expr: Expr | undefined, call: Node<"callExpr">, scope: Scope): Result {
    const { name, isMethod, operands } = callOf(call);
    if (name === "_&&_" || name === "_||_") return this.#logic(operands, name === "_||_", scope);
    if (name === "@not_strictly_false") return this.evaluate(operands[0], scope) !== false;
    if (name === "_?_:_") {
      const condition = asBoolean(this.evaluate(operands[0], scope));
      return typeof condition === "boolean" ? this.evaluate(operands[condition ? 1 : 2], scope) : condition;
    }

    const values = this.#all(operands, scope);
    if (values instanceof Failure) return values;
    const [holder = null, key = null] = values;
    const unknown = gapIn(values);
    if (unknown) return unknown;
    return name === "_[_]" ? this.#member(expr, holder, key) : callFunction(name, isMethod, values, this.budget);
  }

  /** One operand with the deciding value settles it, whatever the others are. */
  #logic(operands: readonly Expr[], deciding: boolean, scope: Scope): Result {
    let doubt: Unknown | Failure | undefined;
    for (const operand of operands) {
      const value = asBoolean(this.evaluate(operand, scope));
      if (value === deciding) return deciding;
      if (typeof value !== "boolean" && (!doubt || weightOf(value) > weightOf(doubt))) doubt = value;
    }
    return doubt ?? !deciding;
  }

  #map({ entries }: Node<"structExpr">, scope: Scope): Result {
    const fields = new Map<Key, Value>();
    for (const { keyKind, value } of entries) {
      const pair = this.#all([keyKind.case === "mapKey" ? keyKind.value : undefined, value], scope);
      if (pair instanceof Failure) return pair;
      const [key = null, field = null] = pair;
      if (key instanceof Unknown) return key;
      if (!isKey(key)) return new Failure(`a map can't have a key of type ${typeOf(key)}`);
      if (fields.has(key)) return new Failure("a map has the same key twice");
      fields.set(key, field);
    }
    return fields;
  }

  /** The parser turns `all`, `exists`, `exists_one`, `filter` and `map` into this fold. */
  #loop(loop: Node<"comprehensionExpr">, outer: Scope): Result {
    const range = this.evaluate(loop.iterRange, outer);
    if (range instanceof Unknown || range instanceof Failure) return range;
    if (!isList(range) && !isFields(range)) return new Failure(`${pathOf(loop.iterRange)} is no list and no map`);
    const items = isList(range) ? range : [...range.keys()].map((key) => (key === MORE_FIELDS && gapIn(range)) || key);
    this.budget.spendOnText(items.length);

    let total = this.evaluate(loop.accuInit, outer);
    const scope = new Map(outer).set(loop.accuVar, total);
    for (const item of items) {
      scope.set(loop.iterVar, item);
      if (this.evaluate(loop.loopCondition, scope) !== true) break;
      const next = this.evaluate(loop.loopStep, scope);
      // An unknown item stands for any number of them, even none, so whatever it changes is unknown.
      const doubt = item instanceof Unknown && next !== total ? item : next;
      total = doubt instanceof Unknown && isList(total) ? [...total, doubt] : doubt;
      if (isList(total)) this.budget.spendOnText(total.length);
      scope.set(loop.accuVar, total);
    }
    return this.evaluate(loop.result, scope);
  }
}

function constantOf({ constantKind }: Node<"constExpr">): Value {
  switch (constantKind.case) {
    case "boolValue":
    case "bytesValue":
    case "doubleValue":
    case "int64Value":
    case "stringValue":
      return constantKind.value;
    case "uint64Value":
      return celUint(constantKind.value);
    default:
      return null;
  }
}

function asBoolean(result: Result): boolean | Unknown | Failure {
  if (typeof result === "boolean" || result instanceof Unknown || result instanceof Failure) return result;
  return new Failure(`a condition is of type ${typeOf(result)}`);
}

/** An absent field makes a finding, so it counts only if no other operand might have settled the matter. */
function weightOf(doubt: Unknown | Failure): number {
  if (doubt instanceof Unknown) return 2;
  return doubt.absentField === undefined ? 1 : 0;
}
