// When a call that we can't follow could be a test of pause. Doubt that is not plausible would hide real faults.
import {
  objectsIn,
  objectsInAll,
  unknown,
  type ExternalCall,
  type ObjectValue,
  type Run,
  type UnresolvedTest,
  type Value,
} from "../../../lang/go/interpret/index.js";
import { ALL_SCENARIOS, isClusterApiGroup } from "../../../model/index.js";
import { isClient, isNamedLikeError, kindOf, type Reconciled } from "../../controllers/go/index.js";

/** The parts of an object in which a signal can be found. */
const TELLING_PART = /^(Get)?(ObjectMeta|Annotations|Labels|Spec|Status|Conditions|Object\w*|)$/;
const MAX_HOPS = 4;

/** Whether a call is given something that can be paused, or the means to fetch it. */
export function mayBeGivenPausable({ receiver, args }: ExternalCall, reconciled: Reconciled, hops = 0): boolean {
  const isPausable = (object: ObjectValue): boolean => {
    const { owner, call } = object.origin;
    if (reconciled.isHeldBy(object) || object.lineage.includes(reconciled.request) || isClient(object)) return true;
    if (isClusterApiGroup(kindOf(object.type)?.group ?? "")) return true;
    const whole = owner ?? call?.receiver;
    if (whole && TELLING_PART.test(object.name)) return isPausable(whole);
    // A library's scope that was made from the object.
    return call !== undefined && hops < MAX_HOPS && mayBeGivenPausable(call, reconciled, hops + 1);
  };
  return [...(receiver ? [receiver] : []), ...objectsInAll(args)].some(isPausable);
}

/** What the name of the variable that takes a call's result says of it. Undefined if none takes it. */
export function useOfResult(
  { frame: { statement } }: Run,
  call: ExternalCall,
  index: number,
): "error" | "answer" | undefined {
  const isAssigned = statement?.kind === "assign" && statement.values[0] === call.syntax;
  const target = isAssigned ? statement.targets[index] : undefined;
  if (target?.kind !== "name") return undefined;
  return isNamedLikeError(target.name) ? "error" : "answer";
}

/** Results that raise a doubt if they decide anything. The last does not where it is tested as a mere error. */
export function resultsThatMayTest(run: Run, call: ExternalCall, reason: string): Value[] {
  const isAnswer = call.resultCount === 1 && useOfResult(run, call, 0) === "answer";
  const count = Math.max(call.resultCount, 1);
  return Array.from({ length: count }, (_, index) => {
    const exceptAsError = index === count - 1 && !isAnswer;
    return unknown({ call, unresolved: { scenarios: ALL_SCENARIOS, reason, exceptAsError } });
  });
}

/** The doubt that a test of an annotation raises if its key can't be resolved. */
export function unlistedKey(key: Value): UnresolvedTest {
  const symbol = objectsIn(key).find(({ origin }) => origin.symbol)?.origin.symbol;
  const reason = symbol
    ? `it tests the key ${symbol}, whose text is not in this repository. If that is a pause switch, list it in pause.helpers`
    : "it tests an annotation whose key can't be resolved. A constant from another module can be listed in pause.helpers";
  return { scenarios: ALL_SCENARIOS, reason };
}
