// Follows a reconciler as far as pause needs, and collects the evidence that its steps don't hold.
import { spell, type Call, type GoFunction, type Statement } from "../../../lang/go/index.js";
import {
  externalResults,
  markContents,
  objectsIn,
  objectsInAll,
  ObjectValue,
  type Alternative,
  type ExternalCall,
  type Frame,
  type Path,
  type Truth,
  type UnresolvedTest,
  type Value,
} from "../../../lang/go/interpret/index.js";
import {
  ALL_SCENARIOS,
  belongsToCluster,
  isDeletionOnly,
  isNamedLikePause,
  obligationOf,
  type Divergence,
  type Location,
  type PauseObligation,
  type Scenarios,
  type Step,
} from "../../../model/index.js";
import {
  addsToReceiver,
  isCoreCluster,
  kindOf,
  looksLikeFetch,
  mayWorkOnArgument,
  type GoController,
  type Outcome,
} from "../../controllers/go/index.js";
import { GuardFinder } from "../guard-finder.js";
import { PAUSED_BY } from "../scenarios.js";
import type { Doubt } from "./doubts.js";
import { guardSiteBefore, type GuardSite } from "./guard-site.js";
import {
  dropPathsThatEscapeGuard,
  dropPathsThatSkipGuard,
  dropValuesThatSkipGuard,
  treatPartialGuardAsFull,
} from "./partial-guards.js";
import { mayFetchCluster } from "./relevance.js";
import { SignalObserver, type SignalOptions } from "./signal-observer.js";
import { isDeleteForMove, isPausedCondition, partNamedBy } from "./signals.js";
import { UnlistedHelpers } from "./unlisted-helpers.js";

/** What must be found even if it lies behind a guard or in a deferred call. */
interface Interests {
  readonly condition: boolean;
  readonly deletion: boolean;
  /** All work that may come before a guard, and not only the first write. */
  readonly earlyWork: boolean;
}

export class PauseObserver extends SignalObserver {
  readonly finder = new GuardFinder(this.run.steps, {
    spellCall: (step, divergence) => this.#spellCall(step, divergence),
  });
  /** Tests that another module's helper may make a guard. They are sought only under `pause.require: all`. */
  readonly unlistedTests: Doubt[] = [];
  setsPausedCondition?: Location;
  /** Where a guard could go. */
  guardSite?: GuardSite;
  /** The first call that we can't follow and that may work on the object. */
  handsObjectTo?: string;
  checksForMove = false;
  /** Its one Cluster, once it has fetched that. */
  cluster?: ObjectValue;

  #hasSkippedWork = false;
  readonly #doubts: (Doubt & { readonly test?: UnresolvedTest })[] = [];
  readonly #unlisted?: UnlistedHelpers;
  /** The helpers that have fetched the Paused condition, and the doubts that its value raises. */
  readonly #conditionReads = new Map<UnresolvedTest, Frame>();
  /** Those of them that went on to set it. They only ask whether it has changed. */
  readonly #staleReads = new Set<UnresolvedTest | undefined>();
  /** What EnsurePausedCondition found, which is what the condition says from then on. */
  #pausedCondition?: Value;
  /** The tests of pause whose paused branch returns on some path, other than for a failure, and in which scenarios. */
  readonly #stoppedAt = new Map<Divergence, Scenarios>();
  readonly #obligationByKind: PauseObligation;
  /** The call that entered each frame or made each step, by the location that the steps know it by. */
  readonly #calls = new WeakMap<Location, Call>();

  constructor(
    { file, types, setup }: GoController,
    readonly interests: Interests,
    options: SignalOptions,
  ) {
    super(file, types, { ...options, heap: setup?.run.heapSnapshot });
    const kind = types.length === 1 ? kindOf(types[0]) : undefined;
    this.#obligationByKind = kind ? obligationOf(kind, { own: false, fetchesCluster: false }) : "unknown";
    const isRequired = file.package.program.scan.settings.pause.require === "all";
    if (isRequired) this.#unlisted = new UnlistedHelpers(this.run, this.reconciled);
  }

  get doubts(): Doubt[] {
    return this.#doubts.filter(({ test }) => !this.#staleReads.has(test));
  }

  /** It left out work on the bet that there is no guard, and lost. Another run must look for `earlyWork`. */
  get hasMissedWork(): boolean {
    return this.#hasSkippedWork && !this.#isIndifferent;
  }

  /** So far, nothing ties it to a pause of any kind. */
  get #isIndifferent(): boolean {
    return this.#obligation === "exempt" && this.run.switchReads === 0 && this.#doubts.length === 0 && !this.#unlisted;
  }

  refineCondition(truth: Truth, scenarios: Scenarios): Truth {
    return treatPartialGuardAsFull(truth, scenarios);
  }

  refineJoin(paths: readonly Path[], isReturn: boolean): readonly Path[] {
    const isEscapable = !isReturn && this.#stoppedAt.size > 0;
    return dropPathsThatSkipGuard(isEscapable ? dropPathsThatEscapeGuard(paths, this.#stoppedAt) : paths, isReturn);
  }

  refineValues(values: readonly Value[], paths: readonly Path[]): readonly Value[] {
    return dropValuesThatSkipGuard(values, paths);
  }

  /** Most of a reconciler lies behind its guard, and not reading that is what makes a check fast. */
  skipsCall(name: string): boolean {
    const { run, interests, finder } = this;
    if (name === "Reconcile" || name === "IsZero") return false;
    if (this.#obligation === "built-in" || this.hasMissedWork) return this.#leaveOut();
    if (!finder.firstWrite) return false;
    if (run.isDeferred) return (!interests.condition || this.setsPausedCondition !== undefined) && this.#leaveOut();
    if (!belongsToCluster(this.#obligation) || !finder.isBehindGuards(run.path)) return false;
    return !this.#seeksDeletion && this.#leaveOut();
  }

  get #seeksDeletion(): boolean {
    return this.interests.deletion && this.finder.deletion() === undefined;
  }

  /** A kind outside the contract is bound only if it fetches its Cluster, so we go on looking for that. */
  shouldEnter(func: GoFunction, args: readonly Value[]): boolean {
    const { run, finder } = this;
    if (this.#obligation !== "exempt" || !finder.firstWrite || func.name === "Reconcile") return true;
    const isMoreWork = this.#isIndifferent && this.#isMoreWork(func, args);
    const isSettled = isMoreWork || (finder.isBehindAnyGuard(run.path) && !this.#seeksDeletion);
    if (!isSettled || mayFetchCluster(func)) return true;
    this.#hasSkippedWork ||= isMoreWork;
    return !this.#leaveOut();
  }

  /** Of a reconciler without a guard, a finding shows only the first write and the first teardown. */
  #isMoreWork(func: GoFunction, args: readonly Value[]): boolean {
    const mayBeTeardown = isDeletionOnly(this.run.path) && !this.finder.teardown;
    if (this.interests.earlyWork || mayBeTeardown || args.some((arg) => this.isRequest(arg))) return false;
    return this.readsNoSwitch(func, args);
  }

  #leaveOut(): true {
    const { last } = this.run.path;
    const isNoted = last.effect.type === "unresolved" && last.via === this.run.frame.via;
    if (!isNoted) this.run.recordUnresolved("what can't change its handling of pause is not followed", ["branch"]);
    return true;
  }

  /** By what is known so far. The repository's own kinds count as exempt here. */
  get #obligation(): PauseObligation {
    return this.cluster && this.#obligationByKind === "exempt" ? "bound" : this.#obligationByKind;
  }

  override call(call: ExternalCall): readonly Value[] | undefined {
    const { run } = this;
    const { name, args, receiver, at, syntax } = call;
    if (syntax) this.#calls.set(at, syntax);
    this.checksForMove ||= /^(Has|Contains)/.test(name) && args.some(isDeleteForMove);
    const namesCondition = args.some(isPausedCondition);
    if (this.#pausedCondition && namesCondition && /^Is(True|StatusConditionTrue)$/.test(name)) {
      return [this.#pausedCondition];
    }

    const results = super.call(call);
    if (name === "EnsurePausedCondition") this.#pausedCondition = results?.[0];
    const passesCondition = () => objectsInAll(args).some(isBuiltPausedCondition);
    if (name === "EnsurePausedCondition" || (/^(Mark|Set)/.test(name) && (namesCondition || passesCondition()))) {
      this.#noteConditionSet(at);
    }
    const read = namesCondition && !run.frame.isTail ? objectsIn(results?.[0])[0]?.origin.unresolved : undefined;
    if (read && /^(Get|Find)/.test(name)) this.#conditionReads.set(read, run.frame);
    this.#noteFetch(looksLikeFetch(call) ? args[2] : name.startsWith("Get") ? results?.[0] : undefined);
    if (receiver && run.needsSwitch && addsToReceiver(name)) markContents(run, receiver, run.path.scenarios);
    if (run.needsSwitch && name.includes("DryRun")) this.#doubt(`a pause leads to ${name}`);
    return results;
  }

  #noteConditionSet(at: Location): void {
    this.setsPausedCondition ??= at;
    for (const frame of this.run.frames) {
      for (const [read, reader] of this.#conditionReads) if (reader === frame) this.#staleReads.add(read);
    }
  }

  protected override resultsOf(call: ExternalCall, outcome: Outcome): readonly Value[] | undefined {
    const { name, signature, id = "" } = call;
    if (outcome.ranCallbacks && isNamedLikePause(name)) this.delegates(`its work is left to ${name}`);
    const mayWork = outcome.isExternal && !this.run.isDeferred && !this.isLibrary(id) && mayWorkOnArgument(call);
    if (mayWork && this.#isGivenObject(call)) this.handsObjectTo ??= name;

    // An unresolved call such as `r.ShouldSkip(obj)` returns a bool and may be a pause check, so the result is unknown.
    const isQuestion = signature?.results.some(({ type }) => type?.kind === "name" && type.name === "bool");
    if (!isQuestion || !this.#isGivenObject(call))
      return super.resultsOf(call, outcome) ?? this.#unlisted?.resultsOf(call);
    return externalResults(call, { scenarios: ALL_SCENARIOS, reason: `it asks ${name}, which can't be resolved` });
  }

  #isGivenObject({ args }: ExternalCall): boolean {
    const { reconciled } = this;
    return args.some((arg) => reconciled.isFromRequest(arg) || objectsIn(arg).some((object) => reconciled.is(object)));
  }

  #noteFetch(fetched: Value | undefined): void {
    if (!fetched || this.cluster) return;
    // A fetch in a loop is one of many, unless the loop only looks for the owner.
    const isOverOwners = (over: Value | undefined) =>
      !over || objectsIn(over).some(({ name }) => name.endsWith("OwnerReferences"));
    if (this.run.loops.every(isOverOwners)) this.cluster = objectsIn(fetched).find(({ type }) => isCoreCluster(type));
  }

  override index(map: Value, key: Value): Value | undefined {
    this.checksForMove ||= isDeleteForMove(key);
    const isOwnMetadata = (each: ObjectValue) => partNamedBy(each.name) && this.isPartOfReconciled(each);
    return super.index(map, key) ?? (objectsIn(map).some(isOwnMetadata) ? this.#unlisted?.valueOfKey(key) : undefined);
  }

  override equal(left: Value, right: Value): Truth | undefined {
    return super.equal(left, right) ?? this.#unlisted?.equal(left, right);
  }

  override built(object: ObjectValue): void {
    super.built(object);
    if (isBuiltPausedCondition(object)) this.setsPausedCondition ??= object.origin.builtAt;
  }

  beforeStatement(statement: Statement): void {
    const { run, cluster } = this;
    this.#noteCallOf(run.frame);
    if (!cluster || this.guardSite || !run.frame.isTail || !(run.path.scenarios & PAUSED_BY.cluster)) return;
    // A fix that gave a late guard would fail its proof, which costs a whole analysis.
    if (!this.finder.hasWorkedRegardless) this.guardSite = guardSiteBefore(run, statement, cluster, this.reconciled);
  }

  #noteCallOf({ via, call }: Frame): void {
    const site = via.at(-1);
    if (site && call && this.run.path.divergences.size > 0) this.#calls.set(site, call);
  }

  #spellCall({ via, at, effect }: Step, divergence: Divergence): string | undefined {
    const before = this.run.steps[divergence.index]?.via ?? [];
    const site = via.find((each, depth) => each !== before[depth]);
    const call = this.#calls.get(site ?? at);
    // Literals are not spelled out, so what they are must tell two client calls apart.
    return call && `${spell(call)} ${!site && effect.type === "api" ? effect.call.kind?.name : ""}`;
  }

  override returned(values: readonly Value[]): void {
    super.returned(values);
    this.#noteStop(values.at(-1));
    if (!this.run.frame.isTail || this.run.isDeferred) return;
    for (const { origin } of objectsIn(this.resultAndError(values)[0])) {
      if (origin.call && this.#isGivenObject(origin.call)) this.#doubt(`it leaves the outcome to ${origin.call.name}`);
    }
  }

  #noteStop(error: Value | undefined): void {
    const { needsSwitch, path, steps, frame, line } = this.run;
    // `return err` under `err != nil`, or an error that this very statement makes of it.
    const isFailure = ({ atom, isSet }: Alternative) =>
      isSet === true ||
      (atom instanceof ObjectValue && atom.origin.isSet === true && atom.origin.call?.at.line === line);
    if (!needsSwitch || error?.some(isFailure)) return;
    for (const [paused, divergence] of path.divergences) {
      if (!(paused & path.scenarios) || steps[divergence.index]?.via !== frame.via) continue;
      this.#stoppedAt.set(divergence, paused | (this.#stoppedAt.get(divergence) ?? 0));
    }
  }

  protected override delegates(clause: string): void {
    super.delegates(clause);
    this.#doubt(clause);
  }

  #doubt(clause: string): void {
    this.#doubts.push({ reason: `${clause}, which can't be resolved`, scenarios: ALL_SCENARIOS });
  }

  onUnresolved(test: UnresolvedTest, path: Path): void {
    // Where a paused scenario is no longer beside its counterpart, no test can tell the two apart.
    const comparable = this.run.switches.comparable(path.scenarios);
    const doubt = { reason: test.reason, scenarios: test.scenarios & comparable, after: path.last.index };
    if (this.#unlisted?.raised(test)) this.unlistedTests.push(doubt);
    else this.#doubts.push({ ...doubt, test });
  }
}

function isBuiltPausedCondition({ fields }: ObjectValue): boolean {
  return isPausedCondition(fields.get("Type")?.initial) && fields.has("Status");
}
