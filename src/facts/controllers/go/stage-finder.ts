// A run that looks for the `Reconcile` methods which a reconciler calls from deep within its pass.
import { hasOutsideCall, leadingTo, type GoFunction } from "../../../lang/go/index.js";
import type { Value } from "../../../lang/go/interpret/index.js";
import { mayCarryValues } from "./carriers.js";
import { mayCallAnyFunction } from "./relevance.js";
import { RequestObserver } from "./request.js";

export class StageFinder extends RequestObserver {
  shouldEnter(func: GoFunction, args: readonly Value[]): boolean {
    return this.isGivenRequest(args) || mayCarryValues(func, args) || mayLeadToStage(func);
  }
}

const mayLeadToStage = leadingTo(
  (func) => func.mentions(/\bReconcile\b/) || hasOutsideCall(func, (call) => mayCallAnyFunction(func, call)),
);
