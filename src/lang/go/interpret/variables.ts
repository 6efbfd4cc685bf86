// Locals and fields.
import { definitionOf, memberOf, type Expression, type Local, type Member } from "../index.js";
import { evaluate } from "./expressions.js";
import type { Frame } from "./frame.js";
import { readNarrowed } from "./narrowing.js";
import type { Run } from "./run.js";
import { mapValue } from "./union.js";
import {
  FunctionValue,
  ListValue,
  NON_ZERO,
  ObjectValue,
  objectsIn,
  only,
  unknown,
  ZERO,
  type Atom,
  type Cell,
  type Value,
} from "./values.js";

export function declare(run: Run, local: Local, value: Value): void {
  if (local.type) seeAs(value, run.frame, local.type);
  run.frame.locals.set(local, { initial: value, slot: undefined, isPlaceholder: false, wasTested: false });
}

/** Notes that the code gives a value this type. */
export function seeAs(value: Value, frame: Frame, written: Expression | undefined): void {
  value.forEach(({ atom }) => {
    if (atom instanceof ObjectValue && !atom.isConcrete) atom.seenAs(frame.typeOf(written));
  });
}

export function cellOf(run: Run, local: Local): Cell {
  const cell = run.frame.ownerOf(local)?.locals.get(local);
  if (cell) return cell;
  // We came into the middle of a function, as for the value that it gives to a field.
  declare(run, local, unknown());
  const definition = definitionOf(run.frame.file, { kind: "name", line: local.line, name: local.name, local });
  if (definition) declare(run, local, evaluate(run, definition.value));
  return cellOf(run, local);
}

export function readLocal(run: Run, local: Local): Value {
  return readNarrowed(run, cellOf(run, local));
}

export function zeroOf(run: Run, type: Expression | undefined): Value {
  if (type?.kind === "listType") return only(new ListValue([]));
  const isPlain = type?.kind === "name" && /^(bool|string|error|any|u?int\d*)$/.test(type.name);
  const isNil = type?.kind === "unary" || type?.kind === "mapType" || type?.kind === "funcType";
  return isPlain || isNil ? only(ZERO) : unknown({ type: run.frame.typeOf(type), builtAt: run.at });
}

/** What `object.name` selects, as far as the repository declares it. */
export function memberIn({ type }: ObjectValue, name: string): Member | undefined {
  return type && (type.kind === "literal" || type.declaration) ? memberOf(type, name) : undefined;
}

/** The embedded value that really has a promoted member. */
export function holderOf(run: Run, object: ObjectValue, { through }: Member): Value {
  return through.reduce((value, name) => readField(run, value, name), only(object));
}

export function boundMethod(run: Run, object: ObjectValue, method: Member & { kind: "method" }): FunctionValue {
  return new FunctionValue({ func: method.func, receiver: holderOf(run, object, method), typeArgs: method.owner.args });
}

export function readField(run: Run, owner: Value, name: string): Value {
  return mapValue(owner, (atom) => fieldOf(run, atom, name));
}

/** A field that the code has given a value, in a literal or by assignment. */
export function givenField(run: Run, owner: ObjectValue | undefined, name: string): Value | undefined {
  const cell = owner?.fields.get(name);
  const value = cell && run.read(cell);
  return cell?.isPlaceholder && value === cell.initial ? undefined : value;
}

function fieldOf(run: Run, atom: Atom, name: string): Value {
  // A switch's parts are as set as the switch. Nil has no fields: the code does not get here with it.
  if (atom === NON_ZERO || atom === ZERO) return only(atom);
  if (!(atom instanceof ObjectValue)) return unknown();
  const cell = atom.fields.get(name);
  if (cell) {
    // Runs share objects, and an earlier one may have known less of this field than our observer does.
    const value = run.read(cell);
    return (cell.isPlaceholder && value === cell.initial && run.observer.field?.(atom, name)) || value;
  }
  const member = memberIn(atom, name);
  if (member?.kind === "method") return only(boundMethod(run, atom, member));
  if (member?.kind === "field" && member.through.length > 0) return readField(run, holderOf(run, atom, member), name);
  return run.observer.field?.(atom, name) ?? addField(atom, name, member).initial;
}

function addField(owner: ObjectValue, name: string, member: Member | undefined, known?: Value): Cell {
  const type = () => (member?.kind === "field" ? member.type : undefined);
  const initial = known ?? unknown({ owner, name, type, unresolved: owner.origin.unresolved });
  const cell = { initial, slot: undefined, isPlaceholder: true, wasTested: false };
  owner.setField(name, cell);
  return cell;
}

/** Where a field is kept, which for a promoted one is in the embedded value. */
export function fieldCell(run: Run, owner: ObjectValue, name: string): Cell | undefined {
  const known = owner.fields.get(name);
  if (known) return known;
  const member = memberIn(owner, name);
  if (member?.kind !== "field" || member.through.length === 0) {
    return addField(owner, name, member, run.observer.field?.(owner, name));
  }
  const [holder] = objectsIn(holderOf(run, owner, member));
  return holder && fieldCell(run, holder, name);
}

export function writeField(run: Run, owner: Value, name: string, value: Value): void {
  for (const object of objectsIn(owner)) {
    const member = object.fields.has(name) ? undefined : memberIn(object, name);
    if (member?.kind === "field" && member.through.length > 0) {
      writeField(run, holderOf(run, object, member), name, value);
      continue;
    }
    const cell = fieldCell(run, object, name);
    if (cell) run.write(cell, value);
    run.observer.assigned?.(object, name, value);
  }
}
