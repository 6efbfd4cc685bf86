// When a call that we can't follow could be a test of pause. Doubt that is not plausible would hide real faults.
import {
  objectsIn,
  unknown,
  type ExternalCall,
  type ObjectValue,
  type Run,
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
  return [...(receiver ? [receiver] : []), ...args.flatMap(objectsIn)].some(isPausable);
}

/** Results that raise a doubt if they decide anything. The last does not where it is tested as a mere error. */
export function resultsThatMayTest(run: Run, call: ExternalCall, reason: string): Value[] {
  const { statement } = run.frame;
  const target = statement?.kind === "assign" && statement.values[0] === call.syntax ? statement.targets[0] : undefined;
  const isAnswer = call.resultCount === 1 && target?.kind === "name" && !isNamedLikeError(target.name);
  const count = Math.max(call.resultCount, 1);
  return Array.from({ length: count }, (_, index) => {
    const exceptAsError = index === count - 1 && !isAnswer;
    return unknown({ call, unresolved: { scenarios: ALL_SCENARIOS, reason, exceptAsError } });
  });
}
