// The functions of the language itself, and conversions.
import type { Call, GoSymbol } from "../index.js";
import { evaluate, itemOf } from "./expressions.js";
import { concatenate, lengthOf } from "./lists.js";
import type { Run } from "./run.js";
import { mapValue } from "./union.js";
import { ListValue, objectsIn, only, unknown, type Value } from "./values.js";

export function callBuiltIn(run: Run, name: string, call: Call): readonly Value[] {
  if (name === "make") return [make(run, call)];
  if (name === "new") return [allocate(run, call)];

  const args = call.args.map((arg) => itemOf(run, arg));
  const [first, ...rest] = args;
  if (!first) return [unknown()];
  switch (name) {
    case "append": {
      const added = call.spread ? rest : [{ value: only(new ListValue(rest)), at: first.at }];
      return [concatenate(run, [first, ...added])];
    }
    case "len":
      return [mapValue(first.value, lengthOf)];
    case "delete":
      run.observer.stored?.(first.value, rest[0]?.value ?? unknown(), undefined);
      return [];
    case "panic":
      run.endPath();
      return [];
    default:
      // With one argument it is a conversion, such as `string(x)`.
      return [rest.length === 0 ? first.value : unknown()];
  }
}

function make(run: Run, { args: [type, length], line }: Call): Value {
  const value = unknown({ type: run.frame.typeOf(type), isSet: true });
  if (type?.kind !== "listType") return value;
  const isEmpty = !length || (length.kind === "number" && length.value === 0);
  return only(new ListValue(isEmpty ? [] : [{ value, at: run.frame.file.at({ line }), isSpread: true }]));
}

/** `new(T)`, or from Go 1.26 `new(value)`. */
function allocate(run: Run, { args: [written] }: Call): Value {
  if (!written) return unknown();
  const type = written.kind === "name" && written.local ? undefined : run.frame.typeOf(written)();
  return type ? unknown({ type: () => type, isSet: true, builtAt: run.at }) : evaluate(run, written);
}

export function convert(run: Run, { callee, args: [operand] }: Call, symbol: GoSymbol | undefined): Value {
  const value = operand ? evaluate(run, operand) : unknown();
  if (symbol) for (const object of objectsIn(value)) object.seenAs(run.frame.typeOf(callee));
  return value;
}
