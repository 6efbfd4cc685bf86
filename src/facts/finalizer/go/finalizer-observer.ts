// Follows a reconciler as far as its finalizers need, and collects the evidence that its steps don't hold.
import type { Expression, GoFunction } from "../../../lang/go/index.js";
import {
  externalResults,
  objectsIn,
  objectsInAll,
  onIn,
  only,
  unknown,
  type ExternalCall,
  type Item,
  type ObjectValue,
  type Truth,
  type Value,
} from "../../../lang/go/interpret/index.js";
import {
  DELETING,
  isDeletionOnly,
  LIVE,
  NEW_OBJECT,
  type ApiCall,
  type FinalizerChange,
  type Location,
  type Save,
  type Step,
} from "../../../model/index.js";
import {
  asksIfDeleting,
  isClient,
  isNamedLikeSave,
  isResultType,
  libraryFunction,
  looksRemote,
  makesOwnerReference,
  mayHandleFinalizers,
  mayTestDeletion,
  RequestObserver,
  type GoController,
  type Outcome,
} from "../../controllers/go/index.js";
import { addSiteAt, type AddSite } from "./add-sites.js";
import { earlyReturnAt, type Candidate } from "./early-returns.js";
import { OwnObject } from "./own-object.js";
import { isCopy, PatchBases } from "./patch-bases.js";
import { Presence } from "./presence.js";
import { Reach, type Depth } from "./reach.js";
import { ResultLiterals } from "./result-literals.js";
import { SaveErrors, type SaveError } from "./save-errors.js";

export class FinalizerObserver extends RequestObserver {
  readonly adds: (FinalizerChange & AddSite)[] = [];
  /** On the deletion path or not. */
  readonly removals: FinalizerChange[] = [];
  readonly saves: (Omit<Save, "dropped"> & { readonly error?: SaveError })[] = [];
  readonly opaque = new Set<Step>();
  readonly earlyReturns: Candidate[] = [];
  readonly errors = new SaveErrors(this.run);
  readonly reach: Reach;
  doubt?: string;
  /** A finalizer is changed on something of which we can't tell whether it is the object. */
  hasLostObject = false;
  /** A library gets the request first. It may save the object, or requeue, after the reconciler has returned. */
  isWrapped = false;
  setsOwnerAt?: Location;

  readonly #object = new OwnObject(this.run, this.reconciled);
  readonly #presence: Presence;
  readonly #bases = new PatchBases(this.run);
  readonly #results = new ResultLiterals();
  /** The latest value of each part of a condition. */
  readonly #tested = new Map<Expression, Value>();
  #lastRequest?: Step;
  /** The innermost call that is under way outside the repository. */
  #inCall?: ExternalCall;

  /** @param earlier The run before this one, at a lesser depth. */
  constructor({ file, types, heap }: GoController, depth: Depth, earlier: FinalizerObserver | undefined) {
    super(file, types, { tracksPaths: true, heap });
    const { adds = [], removals = [] } = earlier ?? {};
    this.#presence = new Presence(this.run, this.#object, new Set([...adds, ...removals].map(({ name }) => name)));
    const addSteps = adds.map(({ step }) => step);
    this.reach = new Reach(this.run, depth, this.#object, this.#presence, addSteps);
  }

  shouldEnter(func: GoFunction, args: readonly Value[]): boolean {
    return this.reach.enters(func, args) || args.some((arg) => this.affectsResult(arg));
  }

  affectsResult(arg: Value): boolean {
    return this.errors.in(arg).length > 0;
  }

  override entered(func: GoFunction, args: readonly Value[]): void {
    super.entered(func, args);
    this.reach.hasStarted ||= func.name === "Reconcile" && this.#object.isIn(args.at(-1));
  }

  recorded(step: Step): void {
    const { effect } = step;
    if (effect.type === "api") this.#lastRequest = step;
    this.reach.hasStarted ||= effect.type === "api";
    if (effect.type === "edit" && effect.part === "owners") this.#noteOwner();
    if (effect.type === "finalizer") this.#noteChange({ step, name: effect.name }, effect.change);
    // A repeated call hides nothing new, and an unresolved one is judged by what it is given.
    if (effect.type === "unresolved" && effect.cause.mayHide.includes("call") && !this.#inCall?.isUnresolved) {
      this.#noteOpaque(step, effect.cause.reason);
    }
  }

  #noteChange(change: FinalizerChange, sort: "add" | "remove"): void {
    this.reach.noteWrite(change.step);
    if (sort === "add") {
      this.adds.push({ ...change, ...addSiteAt(this.run, this.#tested) });
      return this.#presence.noteAdd(change);
    }
    this.removals.push(change);
    this.#presence.noteRemoval(change);
    if (change.name === undefined && !isDeletionOnly(change.step)) {
      this.doubt ??= "it replaces its list of finalizers outside deletion, in a way that can't be resolved";
    }
  }

  #noteOwner(): void {
    if (this.run.path.scenarios & LIVE) this.setsOwnerAt ??= this.run.at;
  }

  #noteOpaque(step: Step, reason: string): void {
    this.opaque.add(step);
    if (this.reach.isBeforeSave || isDeletionOnly(step)) this.doubt ??= reason;
  }

  /** Code that we can't follow may do anything to the finalizers, or to the result. */
  protected override delegates(clause: string): void {
    super.delegates(clause);
    this.isWrapped ||= !this.run.frame.syntax;
    this.opaque.add(this.run.path.last);
    this.doubt ??= `${clause}, which can't be resolved`;
  }

  override call(call: ExternalCall): readonly Value[] | undefined {
    this.errors.noteCall(call);
    this.#bases.noteCall(call);
    if (makesOwnerReference(call.name)) this.#noteOwner();
    const answer = this.#presence.answer(call) ?? this.#testDeletion(call);
    if (answer) return [answer];

    const changes = this.#presence.willChange(call);
    const position = libraryFunction(call.id)?.finalizer?.object;
    this.hasLostObject ||= !changes && position !== undefined && this.#object.mayBeIn(call.args[position]);
    const searches =
      call.name.startsWith("Index") && objectsIn(call.args[0]).some((list) => this.#object.isFinalizerList(list));
    if (searches && this.run.path.scenarios & NEW_OBJECT) this.delegates(`it finds its finalizer with ${call.name}`);

    const outer = this.#inCall;
    this.#inCall = call;
    const results = super.call(call);
    this.#inCall = outer;
    return changes ? [changes, ...(results?.slice(1) ?? [])] : results;
  }

  /** Gives the answer too, if the call's name tells what that means. */
  #testDeletion({ name, args, receiver }: ExternalCall): Value | undefined {
    if (!mayTestDeletion(name) || name === "GetDeletionTimestamp") return undefined;
    if (![...args, receiver && only(receiver)].some((value) => this.#object.isIn(value))) return undefined;
    this.run.record({ type: "deletion-test" });
    return asksIfDeleting(name) ? onIn(DELETING) : undefined;
  }

  protected override resultsOf(call: ExternalCall, outcome: Outcome): readonly Value[] | undefined {
    const step = this.#lastRequest;
    const error = step?.at === call.at && step.effect.type === "api" && this.#noteRequest(step, step.effect.call, call);
    if (outcome.isExternal) this.#noteExternal(call);
    return error ? [...externalResults(call).slice(1), error] : super.resultsOf(call, outcome);
  }

  /** Gives the call's error, if it writes the object or its status. */
  #noteRequest(step: Step, request: ApiCall, call: ExternalCall): Value | undefined {
    const { verb, kind, subresource, onReconciled, storesNothing } = request;
    if ((verb !== "update" && verb !== "patch") || storesNothing) return undefined;
    if (!onReconciled) {
      if (!subresource && (!kind || this.#object.isHeldIn(call.args.slice(1, 2)))) this.#notePossibleSave(step, call);
      return undefined;
    }

    this.reach.noteWrite(step);
    const { value, ...outcome } = this.errors.outcomeOf(call, step);
    // Of the subresources, only a Namespace's `finalize` stores finalizers.
    if (subresource && subresource !== "finalize") return value;
    const since = this.#bases.since(call);
    this.saves.push({ step, isSure: true, since, ...outcome });
    this.#presence.noteSave(since);
    return value;
  }

  #noteExternal(call: ExternalCall): void {
    const { name, args, items, receiver, isUnresolved, resultCount } = call;
    const { last } = this.run.path;
    if (this.run.isDeferred && items.some(pointsToResult)) return this.delegates(`it hands its result to ${name}`);
    if (!this.#object.isHeldIn(receiver ? [...args, only(receiver)] : args)) return;
    if (mayHandleFinalizers(name)) return this.delegates(`it leaves finalizers to ${name}`);
    if (isUnresolved && looksRemote(call) && resultCount > 0) {
      return this.#noteOpaque(last, `it hands its object to ${name}, which can't be resolved`);
    }
    if (isNamedLikeSave(name) || objectsInAll(args).some(isClient)) this.#notePossibleSave(last, call);
  }

  #notePossibleSave(step: Step, { name }: ExternalCall): void {
    this.saves.push({ step, isSure: false, since: 0 });
    this.reach.noteWrite(step);
    if (this.#presence.unsaved) this.doubt ??= `whether ${name} saves its finalizers can't be resolved`;
  }

  /** A child that is fetched as unstructured has a timestamp of its own. */
  override field(owner: ObjectValue, name: string): Value | undefined {
    const isOther = name === "DeletionTimestamp" && owner.origin.builtAt && !this.reconciled.is(owner);
    return isOther && this.reconciled.isSettled ? unknown() : super.field(owner, name);
  }

  override equal(left: Value, right: Value): Truth | undefined {
    return this.#presence.equal(left, right) ?? super.equal(left, right);
  }

  override built(object: ObjectValue): void {
    super.built(object);
    if (object.fields.has("OwnerReferences")) this.#noteOwner();
  }

  evaluated(expression: Expression, values: readonly Value[]): readonly Value[] | undefined {
    const { statement } = this.run.frame;
    const [value] = values;
    if (!value) return undefined;
    if (statement?.kind === "if" || statement?.kind === "switch") this.#tested.set(expression, value);
    if (expression.kind === "call" && isCopy(expression) && this.#object.isIn(value)) this.#bases.noteCopy(expression);
    this.errors.noteEvaluated(expression, values);

    // The interpreter loses what is assigned through a pointer to a struct: `*result = ctrl.Result{Requeue: true}`.
    const isThroughPointer = statement?.kind === "assign" && statement.targets[0]?.kind === "unary";
    if (isThroughPointer && expression === statement.values[0] && isResult(value)) {
      this.delegates("it sets its result through a pointer");
    }
    const literal = statement?.kind === "return" && expression.kind === "composite" && this.#results.firstLike(value);
    return literal ? [literal] : undefined;
  }

  override returned(values: readonly Value[]): void {
    const { run } = this;
    super.returned(values);
    // What a callback returns goes to the library, unless that is one of those that pass it on.
    const isCallback = !run.frame.call && libraryFunction(this.#inCall?.id)?.runs === undefined;
    if (run.frame.isTail || isCallback) this.errors.escape(values.at(-1) ?? []);
    if (run.isDeferred || !isDeletionOnly(run.path)) return;
    const found = earlyReturnAt(run, values, this.#tested, this.reconciled);
    if (found) this.earlyReturns.push(found);
  }
}

function isResult(value: Value): boolean {
  return objectsIn(value).some(({ typeId }) => isResultType(typeId));
}

function pointsToResult({ value, syntax }: Item): boolean {
  const isPointer = syntax?.kind === "unary" || (syntax?.kind === "name" && syntax.local?.type?.kind === "unary");
  return isPointer && isResult(value);
}
