// Watches one reconciler handle a request. Its scenarios are that the object is live, being deleted or not found.
import type { GoFile, GoFunction, GoType } from "../../../lang/go/index.js";
import {
  callValue,
  externalResults,
  isNonZero,
  ObjectValue,
  objectsIn,
  onIn,
  only,
  soleAtom,
  test,
  truthOf,
  unknown,
  valueOf,
  ZERO,
  type Alternative,
  type ExternalCall,
  type RunOptions,
  type Value,
} from "../../../lang/go/interpret/index.js";
import { DELETING, NOT_FOUND } from "../../../model/index.js";
import { namePositionIn } from "./client-calls.js";
import { describeClient } from "./clients.js";
import { EffectRecorder, type Outcome } from "./effects.js";
import { entryOf, isReconcileMethod } from "./entry.js";
import { isNamedLikeHandler, looksLikeFetch } from "./guesses.js";
import { comesFromRequest, isTakingKey, KeyHandler } from "./keys.js";
import { NotFoundError } from "./libraries.js";
import { LibraryObserver } from "./library-observer.js";
import { Reconciled } from "./reconciled.js";
import { isResultType, requeueOf } from "./results.js";
import { typedClientOf } from "./typed-clients.js";

export class RequestObserver extends LibraryObserver {
  readonly reconciled: Reconciled;
  /** The `Reconcile` methods that the request passed through, outermost first. */
  readonly reconcileMethods = new Set<GoFunction>();
  /** It passes the request to a `reconcile.Reconciler` that it was given. */
  wraps = false;

  readonly #effects: EffectRecorder;
  /** The error of fetching the reconciled object, other than that it is not found. */
  #fetchError?: ObjectValue;
  /** Present for a client-go controller. */
  #keyHandler?: KeyHandler;

  /** @param watched The types that the setup says it reconciles. */
  constructor(file: GoFile, watched: readonly GoType[], options: RunOptions) {
    super(file, options);
    this.reconciled = new Reconciled(watched);
    this.#effects = new EffectRecorder(this.run, this.reconciled);
  }

  /** Follows a whole pass. */
  follow(reconciler: Value): void {
    const [result = unknown(), error = unknown()] = this.resultAndError(this.#handTo(reconciler));
    if (this.run.tracksPaths) this.#recordExits(result, error);
  }

  /** What a pass ends with. Most client-go handlers return only an error. */
  protected resultAndError(values: readonly Value[]): readonly Value[] {
    return this.#keyHandler && values.length < 2 ? [only(ZERO), values[0] ?? only(ZERO)] : values;
  }

  /** Hands the request to a reconciler, or the object if it is a typed one. */
  #handTo(reconciler: Value): readonly Value[] {
    const handler = soleAtom(reconciler);
    if (handler instanceof KeyHandler) {
      this.#keyHandler = handler;
      const isKey = (position: number) => handler.keyPositions.includes(position);
      const args = handler.syntax?.parameters.map((_, index) =>
        isKey(index) ? only(this.reconciled.request) : unknown(),
      );
      return callValue(this.run, reconciler, args ?? []);
    }
    const { func, opaqueWrapper, isTyped, takesContext } = entryOf(this.run, reconciler);
    if (opaqueWrapper) this.delegates(`it is wrapped by ${opaqueWrapper}`);
    if (func.length === 0) this.delegates("its Reconcile method comes from a library");
    const argument = only(isTyped ? this.reconciled.provide() : this.reconciled.request);
    return callValue(this.run, func, takesContext ? [unknown(), argument] : [argument]);
  }

  /** Code that we can't follow gets the whole request. */
  protected delegates(clause: string): void {
    this.run.recordUnresolved(`${clause}, which can't be resolved`, ["call", "branch"]);
  }

  entered(func: GoFunction, args: readonly Value[]): void {
    if (isReconcileMethod(func) && this.isRequest(args.at(-1))) this.reconcileMethods.add(func);
  }

  protected isGivenRequest(args: readonly Value[]): boolean {
    return args.some((arg) => this.isRequest(arg));
  }

  protected isRequest(value: Value | undefined): boolean {
    const { request } = this.reconciled;
    return value?.some(({ atom }) => atom === request) === true;
  }

  override call(call: ExternalCall): readonly Value[] | undefined {
    const { name, receiver } = call;
    const known = this.#readState(call) ?? this.valuesFromLibrary(call);
    if (known) return known;
    if (name === "Reconcile" && receiver && entryOf(this.run, only(receiver)).func.length > 0) {
      return this.#handTo(only(receiver));
    }

    if (this.#keyHandler?.keyPositions.length === 0 && isTakingKey(call))
      return [only(this.reconciled.request), only(ZERO)];
    if (name === "Get" && typedClientOf(call)) return this.#fetchTyped(call);

    const fetchError = looksLikeFetch(call) ? this.#fetchInto(call) : undefined;
    const outcome = this.#effects.call(call);
    const isHandedOver = outcome.isExternal && this.isGivenRequest(call.args) && this.#mayTakeOver(call);
    if (isHandedOver && !this.run.isDeferred && !this.isLibrary(call.id ?? "")) {
      this.wraps ||= name === "Reconcile" && /\/reconcile\.(Typed)?Reconciler$/.test(receiver?.typeId ?? "");
      this.delegates(`it hands the request to ${name}`);
    }
    const results = this.resultsOf(call, outcome);
    return fetchError ? [fetchError] : results;
  }

  /** A key also goes to logs, metrics and caches. */
  #mayTakeOver({ name }: ExternalCall): boolean {
    return !this.#keyHandler || this.run.frame.statement?.kind === "return" || isNamedLikeHandler(name);
  }

  /** The results of a call whose steps have just been recorded. */
  protected resultsOf(call: ExternalCall, { results, unresolved }: Outcome): readonly Value[] | undefined {
    return results ?? (unresolved && externalResults(call, unresolved));
  }

  /** The calls that ask whether the object is live, being deleted or gone. */
  #readState({ name, receiver, args }: ExternalCall): readonly Value[] | undefined {
    const timestamp = receiver && name === "GetDeletionTimestamp" && this.field(receiver, "DeletionTimestamp");
    if (timestamp) return [timestamp];
    const error = name === "IsNotFound" && args[0];
    if (!error) return undefined;
    const isNotFound = ({ atom }: Alternative) =>
      atom instanceof NotFoundError || (atom === ZERO || atom === this.#fetchError ? false : undefined);
    return [valueOf(test(error, isNotFound))];
  }

  /** A lister or a typed client returns the object that it is asked for by name. */
  #fetchTyped(call: ExternalCall): readonly Value[] {
    const [object = unknown(), error = unknown()] = this.#effects.call(call).results ?? [];
    return [object, this.#fetchByName(call, namePositionIn(call), object) ?? error];
  }

  /** controller-runtime's client fills in the object that it is given. */
  #fetchInto(call: ExternalCall): Value | undefined {
    const [, key, target] = call.args;
    return this.#keyHandler ? this.#fetchByName(call, 1, target) : this.#fetch(call, key, target);
  }

  #fetchByName(call: ExternalCall, position: number, target: Value | undefined): Value | undefined {
    const { run, reconciled } = this;
    const name = call.syntax?.args[position];
    const isForRequest = name && comesFromRequest(run, name, (value) => reconciled.isFromRequest(value));
    return isForRequest ? this.#fetch(call, only(reconciled.request), target) : undefined;
  }

  /** Gives the call's error, if it fetches the reconciled object. */
  #fetch(call: ExternalCall, key: Value | undefined, target: Value | undefined): Value | undefined {
    if (!objectsIn(target).some((object) => this.reconciled.noteFetch(key, object))) return undefined;
    if (this.run.onlyLists) return undefined;
    this.#fetchError = new ObjectValue({ call });
    return [
      { atom: new NotFoundError({ call, isSet: true }), scenarios: NOT_FOUND },
      { atom: this.#fetchError, scenarios: ~NOT_FOUND },
    ];
  }

  override field(owner: ObjectValue, name: string): Value | undefined {
    const isState = name === "DeletionTimestamp" && !this.run.onlyLists && this.reconciled.mayBe(owner);
    if (!isState) return super.field(owner, name);
    if (this.run.tracksPaths) this.run.record({ type: "deletion-test" });
    return onIn(DELETING);
  }

  assigned(owner: ObjectValue, name: string, value: Value): void {
    this.#effects.assigned(owner, name, value);
  }

  distinguish(object: ObjectValue): string {
    return this.reconciled.is(object) ? "reconciled" : describeClient(this.run, object);
  }

  returned(values: readonly Value[]): void {
    const { run } = this;
    if (run.isDeferred || run.onlyLists) return;
    const isFinal = run.frame.isTail;
    const [result = [], error = []] = isFinal ? this.resultAndError(values) : values;
    if (!isFinal && !objectsIn(result).some(({ typeId }) => isResultType(typeId))) return;
    const requeue = truthOf(requeueOf(run, result));
    const mayRetry = requeue.yes | ~test(error, isRetriedError).no;
    run.record({ type: "return", isFinal, mayRetry, requeues: isFinal ? ~requeue.no : 0 });
  }

  amended([result = []]: readonly Value[]): void {
    const requeues = ~truthOf(requeueOf(this.run, result)).no;
    if (requeues) this.run.record({ type: "return", isFinal: false, mayRetry: requeues, requeues });
  }

  /** One exit for each thing that the controller may get back, on just the paths that give it. */
  #recordExits(result: Value, error: Value): void {
    const { run } = this;
    const end = run.path;
    const requeue = requeueOf(run, result);
    const where = (value: Value, wanted: boolean | "unknown") =>
      run.choose(test(value, (each) => (isNonZero(each) ?? "unknown") === wanted));
    for (const fails of ANSWERS) {
      run.path = end;
      const withError = where(error, fails);
      for (const requeues of ANSWERS) {
        run.path = withError;
        run.path = where(requeue, requeues);
        if (run.path.scenarios) run.record({ type: "exit", error: fails, requeues });
      }
    }
  }
}

const ANSWERS = [true, false, "unknown"] as const;

/** An error that the code makes itself. controller-runtime retries any but a `TerminalError`. */
function isRetriedError({ atom }: Alternative): boolean {
  return atom instanceof ObjectValue && atom.origin.isSet === true && atom.origin.call?.name !== "TerminalError";
}
