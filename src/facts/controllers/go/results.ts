// controller-runtime's `Result`, which says whether a request comes back.
import {
  isNonZero,
  mapValue,
  NON_ZERO,
  ObjectValue,
  only,
  ZERO,
  type Atom,
  type Run,
  type Value,
} from "../../../lang/go/interpret/index.js";

export const REQUEUE_FIELDS = ["Requeue", "RequeueAfter"];

export function isResultType(id: string | undefined): boolean {
  return /^sigs\.k8s\.io\/controller-runtime(\/pkg\/reconcile)?\.Result$/.test(id ?? "");
}

/** A `Result` that the code wrote out, so that all its fields are known. */
export function isBuiltResult(atom: Atom): atom is ObjectValue {
  return atom instanceof ObjectValue && atom.origin.builtAt !== undefined && isResultType(atom.typeId);
}

/** Assume that a `RequeueAfter` we can't compute, such as `5 * time.Second`, is not zero. */
export function asDelay(value: Value): Value {
  return mapValue(value, (atom) => only(atom instanceof ObjectValue && !atom.origin.unresolved ? NON_ZERO : atom));
}

/** The value with each `Result` replaced by something that is zero unless it requeues. */
export function requeueOf(run: Run, value: Value): Value {
  return mapValue(value, (atom, each) => {
    if (!isBuiltResult(atom)) return [each];
    const [first = only(ZERO), second] = [...atom.fields]
      .filter(([name]) => REQUEUE_FIELDS.includes(name))
      .map(([name, cell]) => (name === "RequeueAfter" ? asDelay(run.read(cell)) : run.read(cell)));
    return mapValue(first, (_, flag) => (isNonZero(flag) || !second ? [flag] : second));
  });
}
