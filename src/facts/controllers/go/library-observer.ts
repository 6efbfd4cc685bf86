// The values that every run over a controller's code must know. Other observers extend this one.
import type { GoFile, GoSymbol, GoType } from "../../../lang/go/index.js";
import {
  callValue,
  dereference,
  mapValue,
  not,
  objectsIn,
  only,
  Run,
  truthOf,
  unknown,
  valueOf,
  ZERO,
  type ExternalCall,
  type ObjectValue,
  type Observer,
  type RunOptions,
  type Truth,
  type Value,
} from "../../../lang/go/interpret/index.js";
import { dereferences, returnsReceiver } from "./guesses.js";
import { isClusterApiHelper, libraryConstant, libraryFunction } from "./libraries.js";
import { choosesNoRequest } from "./mere-data.js";
import { asDelay, isBuiltResult, REQUEUE_FIELDS, requeueOf } from "./results.js";
import { isGeneratedClient } from "./typed-clients.js";

export class LibraryObserver implements Observer {
  readonly run: Run;

  constructor(file: GoFile, options?: RunOptions) {
    this.run = new Run(this, file, options);
  }

  isLibrary(id: string): boolean {
    return isClusterApiHelper(id);
  }

  isLibraryType(type: GoType): boolean {
    return isGeneratedClient(type);
  }

  isMereData(type: GoType): boolean {
    return choosesNoRequest(type);
  }

  call(call: ExternalCall): readonly Value[] | undefined {
    return this.valuesFromLibrary(call);
  }

  /** The results of a call that has no effect of its own. */
  protected valuesFromLibrary(call: ExternalCall): readonly Value[] | undefined {
    const { run } = this;
    const { id, name, receiver, args } = call;
    if (receiver) return returnsReceiver(name) ? [only(receiver)] : undefined;
    if (dereferences(name)) {
      const [pointer = unknown(), fallback] = args;
      return [mapValue(dereference(run, pointer), (atom) => (atom === ZERO && fallback ? fallback : only(atom)))];
    }
    const row = libraryFunction(id);
    const callback = row?.runs === undefined ? undefined : args[row.runs];
    return callback ? callValue(run, callback, [], false) : row?.returns?.(run, call);
  }

  global({ id }: GoSymbol): Value | undefined {
    const text = libraryConstant(id);
    return text === undefined ? undefined : only(text);
  }

  method(receiver: Value, name: string): Value | undefined {
    if (name === "IsZero") return valueOf(not(truthOf(requeueOf(this.run, receiver))));
    // Its generated code is long, and copies nothing that a run keeps track of.
    if (name === "DeepCopyInto") return unknown();
    return name === "DeepCopy" || name === "DeepCopyObject" ? receiver : undefined;
  }

  field(owner: ObjectValue, name: string): Value | undefined {
    return REQUEUE_FIELDS.includes(name) && isBuiltResult(owner) ? only(ZERO) : undefined;
  }

  built(object: ObjectValue): void {
    const delay = object.fields.get("RequeueAfter")?.initial;
    if (delay) object.setField("RequeueAfter", { initial: asDelay(delay) });
  }

  /** `result == (ctrl.Result{})` */
  equal(left: Value, right: Value): Truth | undefined {
    const other = isEmptyResult(left) ? right : isEmptyResult(right) ? left : undefined;
    return other && objectsIn(other).length === other.length ? not(truthOf(requeueOf(this.run, other))) : undefined;
  }
}

function isEmptyResult(value: Value): boolean {
  return value.length > 0 && value.every(({ atom }) => isBuiltResult(atom) && atom.fields.size === 0);
}
