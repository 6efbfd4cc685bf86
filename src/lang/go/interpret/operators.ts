import { isNil, symbolOf, type Expression } from "../index.js";
import { evaluate } from "./expressions.js";
import { globalCell } from "./globals.js";
import { assume } from "./narrowing.js";
import { besideNil } from "./nil.js";
import { resumed } from "./path.js";
import type { Run } from "./run.js";
import { joinStrings } from "./strings.js";
import { areEqual, compare, isGreater, not, or, truthOf, valueOf, type Truth } from "./truth.js";
import { mapValue } from "./union.js";
import { throughUnresolved } from "./unresolved.js";
import {
  ObjectValue,
  objectsIn,
  only,
  soleAtom,
  unknown,
  unresolvedIn,
  ZERO,
  type Alternative,
  type Cell,
  type Value,
} from "./values.js";
import { cellOf, fieldCell, readField } from "./variables.js";

type Unary = Expression & { readonly kind: "unary" };
type Binary = Expression & { readonly kind: "binary" };

export function evaluateUnary(run: Run, { operator, operand }: Unary): Value {
  if (operator === "&") return addressOf(run, operand);
  const value = evaluate(run, operand);
  if (operator === "!") return valueOf(not(truthOf(value)));
  return operator === "*" ? dereference(run, value) : unknown({ unresolved: unresolvedIn(value) });
}

/** An object and the pointer to it are one thing here. Only a plain variable or field needs a pointer of its own. */
export function addressOf(run: Run, operand: Expression): Value {
  const symbol = symbolOf(run.frame.file, operand);
  const owner = operand.kind === "selector" && !symbol ? evaluate(run, operand.operand) : undefined;
  const value = owner && operand.kind === "selector" ? readField(run, owner, operand.name) : evaluate(run, operand);
  if (objectsIn(value).length > 0) return value;

  let pointee: Cell | undefined;
  const [holder] = objectsIn(owner);
  if (operand.kind === "name" && operand.local) pointee = cellOf(run, operand.local);
  else if (symbol?.declaration?.kind === "var") pointee = globalCell(run, symbol);
  else if (holder && operand.kind === "selector") pointee = fieldCell(run, holder, operand.name);
  run.frame.isCaptured ||= pointee !== undefined;
  return pointee ? unknown({ isSet: true, pointee }) : value;
}

export function dereference(run: Run, pointer: Value): Value {
  return mapValue(pointer, (atom) => {
    const cell = atom instanceof ObjectValue ? atom.origin.pointee : undefined;
    return cell ? run.read(cell) : only(atom);
  });
}

export function evaluateBinary(run: Run, expression: Binary): Value {
  const { operator, left, right } = expression;
  if (operator === "||" || operator === "&&") return shortCircuit(run, expression);
  const value = evaluate(run, left);
  const a = isNil(right) ? besideNil(run, left, value) : value;
  const b = evaluate(run, right);
  switch (operator) {
    case "==":
      return valueOf(equal(run, a, b));
    case "!=":
      return valueOf(not(equal(run, a, b)));
    case ">":
      return valueOf(compare(a, b, isGreater));
    case "<":
      return valueOf(compare(b, a, isGreater));
    case "<=":
      return valueOf(not(compare(a, b, isGreater)));
    case ">=":
      return valueOf(not(compare(b, a, isGreater)));
    default:
      return calculate(run, expression, a, b);
  }
}

function shortCircuit(run: Run, { operator, left, right, line }: Binary): Value {
  // `a && b` is `!(!a || !b)`.
  const turn = (truth: Truth) => (operator === "&&" ? not(truth) : truth);
  const first = run.refine(turn(truthOf(evaluate(run, left))));
  const origin = run.path;
  const [decided, open] = run.branch(first, line);
  run.path = assume(run, open, left, operator === "&&");
  const second = turn(truthOf(open.scenarios ? evaluate(run, right) : []));
  const paths = run.join(origin, [decided, run.path]);
  const whole = or(first, second);
  const { yesIf, noIf } = run.tracksPaths ? truthOf(run.mergeValues([only(true), valueOf(second)], paths)) : whole;
  // Whatever branches on the result diverges there, and not here.
  run.path = resumed(origin, run.path);
  return valueOf(run.refine(turn({ yes: whole.yes, no: whole.no, unresolved: whole.unresolved, yesIf, noIf })));
}

export function equal(run: Run, left: Value, right: Value): Truth {
  const truth = run.observer.equal?.(left, right) ?? compare(left, right, areEqual);
  if (truth.unresolved?.exceptAsError && (soleAtom(left) === ZERO || soleAtom(right) === ZERO)) {
    return { ...truth, unresolved: undefined };
  }
  if (truth.unresolved || !(truth.yes & truth.no & run.switches.on)) return truth;

  // `reason == lib.Held`: a switch chose the constant, and we don't know the values to compare.
  const objects = [...objectsIn(left), ...objectsIn(right)];
  if (objects.length === 0 || !objects.every(({ origin }) => origin.symbol)) return truth;
  const user = "a comparison of constants";
  return { ...truth, unresolved: throughUnresolved(run, user, left) ?? throughUnresolved(run, user, right) };
}

const ARITHMETIC = new Map<string, (a: number, b: number) => number>([
  ["+", (a, b) => a + b],
  ["-", (a, b) => a - b],
  ["*", (a, b) => a * b],
  ["<<", (a, b) => a * 2 ** b],
]);

/** An operator that gives a number or a string. */
export function calculate(run: Run, { operator, left, right, line }: Binary, a: Value, b: Value): Value {
  const x = soleAtom(a);
  const y = soleAtom(b);
  const operation = ARITHMETIC.get(operator);
  if (operation && typeof x === "number" && typeof y === "number") return only(operation(x, y));

  const isString = ({ atom }: Alternative) =>
    typeof atom === "string" || (atom instanceof ObjectValue && atom.origin.parts !== undefined);
  if (operator === "+" && (a.some(isString) || b.some(isString))) {
    const asText = (value: Value) => mapValue(value, (atom, each) => (atom === ZERO ? only("") : [each]));
    const pieces = [
      { value: asText(a), syntax: left },
      { value: asText(b), syntax: right },
    ];
    return joinStrings(run, pieces, run.frame.file.at({ line }));
  }
  const user = `the operator ${operator}`;
  return unknown({ unresolved: throughUnresolved(run, user, a) ?? throughUnresolved(run, user, b) });
}
