// Watches one reconciler handle a request.
import type { Func, GoFile, GoFunction, GoType, Statement } from "../../../lang/go/index.js";
import { isNamedLikePause, obligationOf, type Location, type PauseObligation } from "../../../model/index.js";
import { CLUSTER, GETS_CLUSTER, mayFetchCluster } from "./cluster-fetch.js";
import { Edits } from "./edits.js";
import { entryOf, isReconcileMethod } from "./entry.js";
import {
  ALL,
  callBack,
  callValue,
  DELETING,
  GONE,
  onIn,
  only,
  outerResults,
  SIGNALLED,
  thingsIn,
  truthOf,
  unknown,
} from "./flow/index.js";
import type { Memory, OuterCall, Thing, Value, Veil, Worlds } from "./flow/index.js";
import { guardSiteBefore, type GuardSite } from "./guard-site.js";
import { isCoreCluster, kindOf } from "./kinds.js";
import { Ledger, type Deed } from "./ledger.js";
import { callLibrary, isResultType, requeueOf } from "./library.js";
import { ENSURE_PAUSED_CONDITION, PauseObserver } from "./pause-observer.js";
import { isDeleteForMove, isPausedCondition } from "./signals.js";
import { Subject } from "./subject.js";
import { actionOf, type Action } from "./writes.js";

/** What must be found even if it lies behind a guard or in a deferred call. */
interface Interests {
  readonly condition: boolean;
  readonly deletion: boolean;
}

export class Trace extends PauseObserver {
  readonly ledger = new Ledger();
  readonly subject: Subject;
  /** The `Reconcile` methods that the request passed through, outermost first. */
  readonly reconcileMethods = new Set<GoFunction>();
  readonly veils: Veil[] = [];
  firstWrite?: Location;
  setsPausedCondition?: Location;
  /** Where a guard could go. */
  guardSite?: GuardSite;
  /** It passes the request to a `reconcile.Reconciler` that it was given. */
  wraps = false;
  /** The first call that we can't follow and that is given the object. */
  handsObjectTo?: string;
  checksForMove = false;

  #cluster?: Thing;
  #deletionTest?: Location;
  readonly #edits = new Edits();
  /** The functions through which it sent only bookkeeping. After an edit of the spec they send work. */
  readonly #bookkeepers = new Set<Func>();
  #specEdited: Worlds = 0;
  #ownFetchError?: Thing;
  /** What EnsurePausedCondition found, which is what the condition says from then on. */
  #pausedCondition?: Value;
  readonly #obligationByKind: PauseObligation;

  constructor(
    file: GoFile,
    watched: readonly GoType[],
    readonly interests: Interests,
    memory?: Memory,
  ) {
    super(file, memory);
    this.subject = new Subject(watched);
    const kind = watched.length === 1 ? kindOf(watched[0]) : undefined;
    this.#obligationByKind = kind ? obligationOf(kind, { own: false, fetchesCluster: false }) : "unknown";
  }

  get fetchesCluster(): boolean {
    return this.#cluster !== undefined;
  }

  /** Hands the request to a reconciler, or the object if it is a typed one. */
  follow(reconciler: Value): readonly Value[] {
    const entry = entryOf(this.run, reconciler);
    if (entry.opaqueWrapper) this.#doubt(`it is wrapped by ${entry.opaqueWrapper}`);
    const argument = only(entry.isTyped ? this.subject.provide() : this.subject.request);
    return callValue(this.run, entry.func, entry.takesContext ? [unknown(), argument] : [argument]);
  }

  entered(func: GoFunction, args: readonly Value[]): void {
    const isHanded = thingsIn(args.at(-1)).some((thing) => thing === this.subject.request);
    if (isHanded && isReconcileMethod(func)) this.reconcileMethods.add(func);
  }

  /** Most of a reconciler lies behind its guard, and not reading that is what makes a check fast. */
  passesOver(name: string): boolean {
    const { run, interests } = this;
    if (name === "Reconcile" || name === "IsZero") return false;
    if (this.#obligation === "built-in") return true;
    if (!this.firstWrite) return false;
    if (run.isDeferred) return !interests.condition || this.setsPausedCondition !== undefined;
    const isBound = this.#obligation === "contract" || this.#obligation === "bound";
    const seeksDeletion = interests.deletion && !this.ledger.deletion;
    if (!isBound || seeksDeletion || !this.ledger.isBehindGuards(run.path)) return false;
    this.#note("other");
    return true;
  }

  /** A guarded kind outside the contract is exempt unless it fetches its Cluster, so that is all we look for. */
  caresFor(func: GoFunction): boolean {
    const isSettled = this.#obligation === "exempt" && this.firstWrite && this.ledger.isBehindAGuard(this.run.path);
    if (!isSettled || func.name === "Reconcile" || mayFetchCluster(func)) return true;
    this.#note("other");
    return false;
  }

  /** By what is known so far. The repository's own kinds count as exempt here. */
  get #obligation(): PauseObligation {
    return this.fetchesCluster && this.#obligationByKind === "exempt" ? "bound" : this.#obligationByKind;
  }

  override call(call: OuterCall): readonly Value[] | undefined {
    const { run } = this;
    const known = this.#read(call) ?? callLibrary(run, call);
    if (known) return known;
    if (call.name === "Reconcile" && call.receiver && entryOf(run, only(call.receiver)).func.length > 0) {
      return this.follow(only(call.receiver));
    }
    const pauseTest = this.testsPause(call);
    const ensuresCondition = ENSURE_PAUSED_CONDITION.test(call.id ?? "");
    if (pauseTest && !ensuresCondition) return pauseTest;
    if (ensuresCondition) this.#pausedCondition = pauseTest?.[0];
    if (ensuresCondition || (/^(Mark|Set)/.test(call.name) && call.args.some(isPausedCondition))) {
      this.setsPausedCondition ??= call.at;
    }

    const action = actionOf(call);
    const { actions } = run;
    const veil = callBack(run, call);
    if (run.actions > actions && isNamedLikePause(call.name)) this.#doubt(`its work is left to ${call.name}`);
    if (run.isPausedOnly && call.name.includes("DryRun")) this.#doubt(`a pause leads to ${call.name}`);
    run.line = call.at.line;
    if (action.kind !== "inert") this.#act(call, action);
    return pauseTest ?? this.mayTestPause(call) ?? this.#mayDecide(call, veil);
  }

  /** A yes or no about the object, from a function that the repository supplies out of our sight, may be a guard's. */
  #mayDecide(call: OuterCall, ofCallbacks: Veil | undefined): Value[] | undefined {
    const isAsked = call.isQuestion && this.#handsOver(call);
    const veil = isAsked
      ? { worlds: ALL, why: `it asks ${call.name}, which can't be resolved`, onlyDecides: true }
      : ofCallbacks;
    return veil && outerResults(call, veil);
  }

  /** The calls that tell us something about the object, its Cluster or its condition. */
  #read(call: OuterCall): readonly Value[] | undefined {
    const { id = "", name, args, receiver } = call;
    this.checksForMove ||= /^(Has|Contains)/.test(name) && args.some(isDeleteForMove);
    if (GETS_CLUSTER.test(id)) {
      const cluster = unknown({ type: () => CLUSTER, call });
      this.#noteFetch(thingsIn(cluster));
      return [cluster];
    }
    if (receiver && name === "Get" && args.length >= 3) {
      const objects = thingsIn(args[2]);
      this.#noteFetch(objects);
      const error = unknown({ call });
      if (objects.some((object) => this.subject.fetched(args[1], object))) [this.#ownFetchError] = thingsIn(error);
      return [error];
    }
    if (receiver && name === "GetDeletionTimestamp") {
      const deleting = this.field(receiver, "DeletionTimestamp");
      return deleting && [deleting];
    }
    if (name === "IsNotFound" && thingsIn(args[0]).every((error) => error === this.#ownFetchError)) {
      return thingsIn(args[0]).length > 0 ? [onIn(GONE)] : undefined;
    }
    const readsCondition = /^Is(True|StatusConditionTrue)$/.test(name) && args.some(isPausedCondition);
    return readsCondition && this.#pausedCondition ? [this.#pausedCondition] : undefined;
  }

  #noteFetch(objects: readonly Thing[]): void {
    // A fetch in a loop is one of many, unless the loop only looks for the owner.
    const isOverOwners = (over: Value | undefined) =>
      !over || thingsIn(over).some(({ origin }) => /OwnerReferences$/.test(origin.name ?? origin.call?.name ?? ""));
    if (this.run.loops.every(isOverOwners)) this.#cluster ??= objects.find(({ type }) => isCoreCluster(type));
  }

  #act(call: OuterCall, action: Action): void {
    const { name, args, receiver } = call;
    const { run, subject } = this;
    this.#edits.noteCall(call, run.path.alive);
    if (action.kind === "client" || action.kind === "sdk") this.firstWrite ??= call.at;
    if (action.kind === "client") {
      const isWork = this.#edits.isWork(name, action, subject, run.path.alive);
      if (!isWork) for (const func of run.stack) this.#bookkeepers.add(func);
      return this.#note(isWork ? "work" : "other", isWork && action.sends !== "metadata");
    }
    this.#note(action.kind === "sdk" ? "work" : "other");

    if (run.isDeferred || this.knows(call.id ?? "")) return;
    if (args.some((arg) => thingsIn(arg).includes(subject.request))) {
      this.wraps ||= name === "Reconcile" && /\/reconcile\.(Typed)?Reconciler$/.test(receiver?.typeId ?? "");
      this.#doubt(`it hands the request to ${name}`);
    }
    const mayDoWork = args.length > 1 && !/Finalizer|Owner|Controller|^(Get|List|New)/.test(name);
    if (mayDoWork && this.#handsOver(call)) this.handsObjectTo ??= name;
  }

  #handsOver({ args }: OuterCall): boolean {
    return args.some((arg) => this.subject.isFromRequest(arg) || thingsIn(arg).some((thing) => this.subject.is(thing)));
  }

  #note(kind: Deed["kind"], throughClient = false): void {
    const { run } = this;
    if (kind !== "return") run.actions++;
    // What is deferred is bookkeeping, and runs on the way out of the paused branch too.
    if (run.isDeferred) return;
    this.ledger.note({
      kind,
      throughClient,
      at: run.at,
      path: run.path,
      step: run.steps,
      deletionTest: this.#deletionTest,
    });
  }

  override field(owner: Thing, name: string): Value | undefined {
    if (name !== "DeletionTimestamp" || !this.subject.mayBe(owner)) return super.field(owner, name);
    this.#deletionTest = this.run.at;
    return onIn(DELETING);
  }

  override lookUp(map: Value, key: Value): Value | undefined {
    this.checksForMove ||= isDeleteForMove(key);
    return super.lookUp(map, key);
  }

  override built(thing: Thing): void {
    super.built(thing);
    const isCondition = isPausedCondition(thing.fields.get("Type")?.initial) && thing.fields.has("Status");
    if (isCondition) this.setsPausedCondition ??= thing.origin.builtAt;
  }

  assigned(owner: Thing, name: string): void {
    const { alive } = this.run.path;
    this.#edits.noteAssignment(owner, name, alive);
    if (!owner.lineage.some((thing) => this.subject.is(thing))) return;
    this.#note("other");
    const isNews = this.#bookkeepers.size > 0 && alive & ~this.#specEdited;
    if (isNews && owner.lineage.some(({ origin }) => origin.name === "Spec")) {
      this.#specEdited |= alive;
      this.run.revisit(this.#bookkeepers);
    }
  }

  reached(statement: Statement): void {
    if (!this.#cluster || !(this.run.path.alive & SIGNALLED.cluster)) return;
    // Such a fix would fail its proof, which costs a whole analysis.
    if (this.guardSite || this.ledger.hasWrittenRegardless) return;
    this.guardSite = guardSiteBefore(this.run, statement, this.#cluster, this.subject);
  }

  returned(values: readonly Value[]): void {
    const { run } = this;
    if (run.isDeferred) return;
    const [result = [], error = []] = values;
    const isResult = run.frame.isTail || thingsIn(result).some(({ typeId }) => isResultType(typeId));
    const failing = truthOf(error);
    const requeues = isResult && run.path.partings.size > 0 ? requeueOf(run, result).yes | ~failing.no : 0;
    this.ledger.noteReturn(run.path, requeues, run.frame.isTail);
    if (!run.frame.isTail) return;
    this.#note("return");
    this.amended(result);

    for (const { call } of thingsIn(result).map(({ origin }) => origin)) {
      if (call && this.#handsOver(call)) this.#doubt(`it leaves the outcome to ${call.name}`);
    }
  }

  amended(result: Value): void {
    this.ledger.noteRequeue(this.run.path.alive & ~requeueOf(this.run, result).no);
  }

  #doubt(clause: string): void {
    this.veiled({ worlds: ALL, why: `${clause}, which can't be resolved` });
  }

  veiled(veil: Veil): void {
    this.veils.push(veil);
  }
}
