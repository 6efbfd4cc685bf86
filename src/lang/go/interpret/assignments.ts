import { symbolOf, type Assignment, type Expression } from "../index.js";
import { evaluate, evaluateAll } from "./expressions.js";
import { globalCell } from "./globals.js";
import { listOf } from "./lists.js";
import { calculate } from "./operators.js";
import type { Run } from "./run.js";
import { mapValue, union } from "./union.js";
import { markContents, reportLost, throughUnresolved } from "./unresolved.js";
import { ELEMENT, ListValue, objectsIn, only, unknown, type Value } from "./values.js";
import { cellOf, declare, seeAs, writeField, zeroOf } from "./variables.js";

export function executeAssignment(run: Run, { operator, targets, values: written, line }: Assignment): void {
  const target = targets[0];
  const first = written[0];
  if (target && first && operator !== "=" && operator !== ":=") {
    const expression = { kind: "binary", operator: operator.slice(0, -1), left: target, right: first, line } as const;
    const result = calculate(run, expression, evaluate(run, target), evaluate(run, first));
    // A counter's value would be true only of the few turns of a loop that are followed.
    const isCounter = result.some(({ atom }) => typeof atom === "number");
    return assign(run, target, isCounter ? unknown() : result);
  }

  const isOneForMany = first && targets.length > written.length;
  const values = isOneForMany ? evaluateAll(run, first, targets.length) : written.map((value) => evaluate(run, value));
  run.line = line;
  targets.forEach((each, index) => {
    const zero = !first && each.kind === "name" ? zeroOf(run, each.local?.type) : undefined;
    assign(run, each, values[index] ?? zero ?? unknown());
  });
}

export function assign(run: Run, target: Expression, value: Value): void {
  if (target.kind === "name" && target.local) {
    const { local } = target;
    // `:=` may also assign to a variable that was declared earlier.
    if (local.line === target.line && !run.frame.locals.has(local)) return declare(run, local, value);
    if (local.type) seeAs(value, run.frame, local.type);
    return run.write(cellOf(run, local), value);
  }
  if (target.kind === "name" && target.name === "_") return;
  if (target.kind === "index") return assignElement(run, target, value);

  const symbol = symbolOf(run.frame.file, target);
  if (symbol) return run.write(globalCell(run, symbol), value);
  if (target.kind === "selector") return writeField(run, evaluate(run, target.operand), target.name, value);

  const pointee = target.kind === "unary" ? objectsIn(evaluate(run, target.operand))[0]?.origin.pointee : undefined;
  if (pointee) run.write(pointee, value);
  else reportLost(run, value);
}

/** `collection[key] = value`. Which element it replaces is not tracked. */
function assignElement(run: Run, { operand, indices: [index] }: Expression & { kind: "index" }, value: Value): void {
  const collection = evaluate(run, operand);
  if (run.observer.stored) run.observer.stored(collection, index ? evaluate(run, index) : unknown(), value);

  const scenarios = run.needsSwitch ? run.path.scenarios : throughUnresolved(run, "a map", value)?.scenarios;
  for (const object of objectsIn(collection)) {
    if (scenarios) markContents(run, object, scenarios);
    if (object.origin.builtAt ?? object.origin.isSet) {
      const cell = object.fields.get(ELEMENT) ?? { initial: [] };
      object.setField(ELEMENT, cell);
      run.write(cell, union([run.read(cell), value.filter(({ atom }) => typeof atom === "object")]));
    }
    run.observer.assigned?.(object, ELEMENT, value);
  }

  if (!collection.some(({ atom }) => atom instanceof ListValue)) return;
  const item = { value, at: run.at, syntax: operand, branch: value };
  const extended = mapValue(collection, (atom) =>
    atom instanceof ListValue ? listOf(run, [...atom.items, item]) : only(atom),
  );
  if (operand.kind === "name" || operand.kind === "selector") assign(run, operand, extended);
}
