// Methods of named slices, strings and numbers. Such a value does not know its type, so the code around it must tell.
import { memberOf, someNode, typeOf, type Expression, type GoFunction, type Selector } from "../index.js";
import { addressOf } from "./operators.js";
import type { Run } from "./run.js";
import { mapValue } from "./union.js";
import { FunctionValue, isAbstract, ListValue, only, unknown, type Alternative, type Value } from "./values.js";

/** The receiver, with each plain value replaced by what its method can be found through. */
export function withPlainMethods(run: Run, { operand, name }: Selector, receiver: Value): Value {
  const type = receiver.some(isPlain) ? typeOf(run.frame.file, operand) : undefined;
  if (type?.kind !== "named" || !type.declaration || run.observer.isLibrary?.(type.id)) return receiver;
  if (isAbstract(type)) {
    return mapValue(receiver, (atom, each) => (isPlain(each) ? unknown({ type: () => type }) : only(atom)));
  }
  const member = memberOf(type, name);
  if (member?.kind !== "method") return receiver;
  const { func, owner } = member;
  const given = takesAddress(func, operand) ? addressOf(run, operand) : receiver;
  return only(new FunctionValue({ func, receiver: given, typeArgs: owner.args }));
}

function isPlain({ atom }: Alternative): boolean {
  return atom instanceof ListValue || (typeof atom !== "object" && typeof atom !== "symbol");
}

/** `stages.Add(stage)` with a pointer receiver. Taking the address evaluates the operand again, so it may call nothing. */
function takesAddress({ signature }: GoFunction, operand: Expression): boolean {
  return signature?.receiver?.type?.kind === "unary" && !someNode([operand], ({ kind }) => kind === "call");
}
