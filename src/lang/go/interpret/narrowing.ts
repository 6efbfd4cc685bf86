// What a condition shows of the variables in it: inside `if err != nil`, `return err` returns an error.
import { isNil, type Expression, type Local } from "../index.js";
import { withAssumptions, type Path } from "./path.js";
import type { Run } from "./run.js";
import { mapValue } from "./union.js";
import { alternativeOf, isNonZero, ListValue, only, ZERO, type Cell, type Value } from "./values.js";
import { cellOf } from "./variables.js";

/** The path, knowing that a condition came out this way on it. */
export function assume(run: Run, path: Path, condition: Expression, holds: boolean): Path {
  if (!path.scenarios) return path;
  if (condition.kind === "name" && condition.local) return narrow(run, path, condition.local, holds);
  if (condition.kind === "unary" && condition.operator === "!") return assume(run, path, condition.operand, !holds);
  if (condition.kind !== "binary") return path;

  const { operator, left, right } = condition;
  if (operator === (holds ? "&&" : "||")) return assume(run, assume(run, path, left, holds), right, holds);
  const isNilTest = (operator === "==" || operator === "!=") && isNil(right);
  if (!isNilTest || left.kind !== "name" || !left.local) return path;
  return narrow(run, path, left.local, holds === (operator === "!="));
}

function narrow(run: Run, path: Path, local: Local, isSet: boolean): Path {
  const cell = cellOf(run, local);
  const value = run.read(cell);
  const narrowed = mapValue(value, (atom, each) => {
    const known = isNonZero(each);
    if (known !== undefined || atom instanceof ListValue) return known === !isSet ? [] : [each];
    return isSet ? [alternativeOf(atom, each.scenarios, each.at, isSet, each.provenance)] : only(ZERO);
  });
  if (narrowed.length === 0) return path;
  cell.wasTested = true;
  return withAssumptions(path, { cell, value, narrowed, previous: path.assumptions });
}

/** A variable's value, less what the conditions on the path rule out. */
export function readNarrowed(run: Run, cell: Cell): Value {
  const value = run.read(cell);
  if (!cell.wasTested) return value;
  let assumption = run.path.assumptions;
  while (assumption && assumption.cell !== cell) assumption = assumption.previous;
  return assumption?.value === value ? assumption.narrowed : value;
}
