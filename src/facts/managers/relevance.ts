// Which functions a run must enter to see all that start-up sets up. Most of the rest reads and validates settings.
import { hasOutsideCall, leadingTo, type GoFunction } from "../../lang/go/index.js";
import { objectsInAll, type Value } from "../../lang/go/interpret/index.js";
import { CONTROLLER_RUNTIME, libraryFunction } from "../controllers/go/index.js";
import { SchemeValue } from "./scheme-values.js";

const SETUP_METHOD =
  /^(Bool|String|Int)VarP?$|^(AddCommand|Execute\w*|AddToScheme|Install|AddKnownTypes?\w*|Register|IndexField|For|Owns|Watch\w*)$/;
/** A manager, its options or a scheme. */
const SETUP_TEXT =
  /\b(ctrl|manager|cache|client|controllerruntime)\.(Manager|\w*Options)\b|[sS]cheme|cobra\.Command|[fF]lag/;

export const mayCreateManager = leadingTo((func) =>
  hasOutsideCall(func, ({ id }) => libraryFunction(id)?.creates === "manager"),
);

const maySetUp = leadingTo(
  (func) =>
    func.mentions(SETUP_TEXT) ||
    hasOutsideCall(func, ({ id, name }) => SETUP_METHOD.test(name) || libraryFunction(id)?.creates !== undefined),
);

export function mayBearOnSetup(func: GoFunction, args: readonly Value[], receiver: Value | undefined): boolean {
  const objects = objectsInAll([...args, receiver]);
  const isForManager = objects.some(
    (object) => object instanceof SchemeValue || object.typeId?.startsWith(CONTROLLER_RUNTIME),
  );
  return func.name === "init" || func.name === "main" || isForManager || maySetUp(func);
}
