// Recognises the reconciled object, and its list of finalizers, among a run's values.
import {
  builtFieldsOf,
  objectsIn,
  objectsInAll,
  objectsWithin,
  type ObjectValue,
  type Run,
  type Value,
} from "../../../lang/go/interpret/index.js";
import type { Reconciled } from "../../controllers/go/index.js";

const MAX_NESTING = 3;

export class OwnObject {
  constructor(
    readonly run: Run,
    readonly reconciled: Reconciled,
  ) {}

  isIn(value: Value | undefined): boolean {
    return objectsIn(value).some((object) => this.reconciled.is(object));
  }

  /** Also true of a scope that holds it, and of a library's helper that was made for it. */
  isHeldIn(values: readonly Value[]): boolean {
    const partsOf = (object: ObjectValue) => {
      const { call } = object.origin;
      return call?.name.startsWith("New") ? call.args : builtFieldsOf(this.run, object);
    };
    for (const object of objectsWithin(values, partsOf, MAX_NESTING)) if (this.reconciled.is(object)) return true;
    return false;
  }

  /** An object of no known kind, which the code did not build. It may be ours, behind an interface. */
  mayBeIn(value: Value | undefined): boolean {
    return objectsIn(value).some((object) => this.reconciled.mayBe(object) && !object.origin.builtAt);
  }

  /** `obj.Finalizers`, `obj.GetFinalizers()`, or a set that is made of them. */
  isFinalizerList({ name, origin: { owner, call } }: ObjectValue): boolean {
    const whole = owner ?? call?.receiver;
    if (/^(Get)?Finalizers$/.test(name)) return whole !== undefined && this.reconciled.is(whole);
    const parts = call?.name.startsWith("New") ? objectsInAll(call.args) : [];
    return parts.some((part) => part.name.endsWith("Finalizers") && this.isFinalizerList(part));
  }
}
