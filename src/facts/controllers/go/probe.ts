// A short run that follows only the request itself, and whatever it takes to learn the reconciled type.
import { someNode, type GoFunction } from "../../../lang/go/index.js";
import {
  FunctionValue,
  givenField,
  mayBeFunction,
  objectsInAll,
  objectsWithin,
  only,
  type Atom,
  type ObjectValue,
  type Value,
} from "../../../lang/go/interpret/index.js";
import { RequestObserver } from "./request.js";

/** A value that holds more objects than this may hold any. */
const MAX_HELD = 500;

export class Probe extends RequestObserver {
  shouldEnter(func: GoFunction, args: readonly Value[], receiver: Value | undefined): boolean {
    const leadsOn = (arg: Value, position: number) =>
      (this.isRequest(arg) && mayPassOn(func, position)) || arg.some(({ atom }) => this.#capturesRequest(atom));
    if (this.#mayTellType([...args, receiver]) || args.some(leadsOn)) return true;
    this.entered(func, args);
    return false;
  }

  /**
   * Once the object is fetched, only code that gets hold of it can give it a type. Until then the first other fetch
   * stands in, and only code that gets hold of the request can better that.
   */
  #mayTellType(given: readonly (Value | undefined)[]): boolean {
    const { reconciled } = this;
    if (reconciled.isSettled) return false;
    if (reconciled.isFetched) return objectsInAll(given).some((object) => reconciled.isHeldBy(object));
    const mayFetch = (value: Value = []) => mayBeFunction(value) || this.#mayHoldKey(value);
    return reconciled.types.length === 0 || given.some(mayFetch);
  }

  /** The request or a part of it, also in a list or a field. */
  #mayHoldKey(value: Value): boolean {
    const partsOf = (object: ObjectValue) =>
      [...object.fields.keys()].map((name) => givenField(this.run, object, name) ?? []);
    let count = 0;
    for (const object of objectsWithin([value], partsOf)) {
      if (++count > MAX_HELD || this.reconciled.isFromRequest(only(object))) return true;
    }
    return false;
  }

  #capturesRequest(atom: Atom): boolean {
    if (!(atom instanceof FunctionValue) || !("literal" in atom.target)) return false;
    const { literal, outer } = atom.target;
    return someNode(literal.body, (node) => {
      const cell = node.kind === "name" && node.local && outer.ownerOf(node.local)?.locals.get(node.local);
      const value = cell ? this.run.read(cell) : [];
      // A captured function may have captured it in turn.
      return this.isRequest(value) || mayBeFunction(value);
    });
  }
}

/** Whether a function does more with a parameter than read its fields, as in `req.Name`. */
function mayPassOn({ syntax }: GoFunction, position: number): boolean {
  const parameter = syntax?.parameters[position];
  if (!syntax || syntax.variadic || !parameter) return true;
  return someNode(
    syntax.body,
    (node, ancestors) => node.kind === "name" && node.local === parameter && ancestors.at(-1)?.kind !== "selector",
  );
}
