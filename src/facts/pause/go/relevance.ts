// Which functions may bear on pause, judged by their text before they are parsed.
import { leadingTo, type GoFunction } from "../../../lang/go/index.js";
import { objectsIn, spellingOf, valuesIn, type Value } from "../../../lang/go/interpret/index.js";
import { isNamedLikePause } from "../../../model/index.js";
import { mayCarryValues } from "../../controllers/go/index.js";
import { partNamedBy } from "./signals.js";

export const mayFetchCluster = leadingTo((func) => func.mentions(/Get\w*Cluster\w*\(|\.Cluster(\{|\n|\)\n)/));

/** The key of an annotation or a label may be a constant of any name. */
const READS_STATE = /\.(Get|Has)?(Annotations?|Labels?|Generation|DeletionTimestamp)\b/;

const mayReadState = leadingTo((func) => isNamedLikePause(func.text) || func.mentions(READS_STATE));

/**
 * Whether a call may read a switch, the generation or the deletion timestamp, or hand on what they are read through.
 * It knows nothing of the switches and helpers that a config lists.
 */
export function mayLeadToSignal(func: GoFunction, args: readonly Value[]): boolean {
  return mayCarryValues(func, args) || args.flatMap(valuesIn).some(isKeyOrMetadata) || mayReadState(func);
}

function isKeyOrMetadata(value: Value): boolean {
  const isKey = value.some(({ atom }) => isNamedLikePause(spellingOf(atom)));
  return isKey || objectsIn(value).some(({ name }) => isNamedLikePause(name) || partNamedBy(name) !== undefined);
}
