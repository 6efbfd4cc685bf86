// Gives each test of pause its value in each scenario. Reconcilers and predicates are both followed with this.
import type { GoFile, GoFunction, GoType, Member } from "../../../lang/go/index.js";
import {
  externalResults,
  memberIn,
  objectsIn,
  objectsInAll,
  onIn,
  only,
  Switches,
  truthOf,
  unknown,
  ZERO,
  type ExternalCall,
  type ObjectValue,
  type RunOptions,
  type Truth,
  type Value,
} from "../../../lang/go/interpret/index.js";
import {
  ALL_SCENARIOS,
  isNamedLikePause,
  type Location,
  type MetadataPart,
  type PauseSignal,
} from "../../../model/index.js";
import { makesError, RequestObserver, type Outcome } from "../../controllers/go/index.js";
import { PAUSED_BY, PAUSED_PAIRS } from "../scenarios.js";
import { isListedMethod, listedFor, type Listed } from "./listed.js";
import { mayLeadToSignal } from "./relevance.js";
import {
  callsListedHelper,
  isNamedLikePauseKey,
  isPausedCondition,
  partNamedBy,
  pauseTestOf,
  signalOfField,
  signalOfKey,
} from "./signals.js";
import { mayBeGivenPausable, resultsThatMayTest, unlistedKey, useOfResult } from "./unresolved-tests.js";

const PAUSE_SWITCHES = new Switches(PAUSED_PAIRS, "a pause test");

export interface SignalOptions extends Omit<RunOptions, "switches"> {
  /** The private scenario sets only the switches in this part of the reconciled object. */
  readonly onlySwitchesIn?: MetadataPart;
}

export class SignalObserver extends RequestObserver {
  /** Where the code first reads each signal. */
  readonly signalsRead = new Map<PauseSignal, Location>();
  /** The parts of the reconciled object in which it has looked for a private switch. */
  readonly partsRead = new Set<MetadataPart>();
  readonly #listed: Listed;
  readonly #onlySwitchesIn?: MetadataPart;
  /** Such as a helper's verdict. Only in these do we rely on a flag that a literal leaves out being false. */
  readonly #builtWhilePaused = new WeakSet<ObjectValue>();

  constructor(file: GoFile, watched: readonly GoType[], options: SignalOptions) {
    super(file, watched, { ...options, switches: PAUSE_SWITCHES });
    this.#listed = listedFor(file.package);
    this.#onlySwitchesIn = options.onlySwitchesIn;
  }

  /** By its text. The switches that a config lists may have any name, so with those every call may read one. */
  protected readsNoSwitch(func: GoFunction, args: readonly Value[]): boolean {
    const { switches, helpers } = this.#listed;
    return switches.length === 0 && helpers.length === 0 && !mayLeadToSignal(func, args);
  }

  /** A listed helper means the same in the repository that holds it. */
  override isLibrary(id: string): boolean {
    return super.isLibrary(id) || this.#listed.helpers.includes(id);
  }

  override method(receiver: Value, name: string): Value | undefined {
    const isListed = (object: ObjectValue) =>
      isListedMethod(object, name, this.#listed) && memberIn(object, name)?.kind === "method";
    const objects = this.#listed.helpers.length > 0 ? objectsIn(receiver) : [];
    return objects.some(isListed) ? this.#read(["private"], objects) : super.method(receiver, name);
  }

  affectsResult(arg: Value): boolean {
    return signalOfKey(arg, this.#listed) !== undefined;
  }

  override call(call: ExternalCall): readonly Value[] | undefined {
    const test = pauseTestOf(call, this.#listed);
    if (test) {
      const verdict = this.#read(test.signals, objectsInAll(call.args), test.part);
      if (test.setsCondition) super.call(call);
      return [verdict];
    }
    if (callsListedHelper(call, this.#listed)) {
      // Which of several results is the answer is not known, but an error is not.
      const verdict = this.#read(["private"], objectsInAll(call.args));
      const isAnswer = (index: number) => call.resultCount <= 1 || useOfResult(this.run, call, index) !== "error";
      return externalResults(call).map((result, index) => (isAnswer(index) ? verdict : result));
    }
    // Any library's way to make the error that stands for a pause.
    const isPauseError = this.run.needsSwitch && makesError(call.id ?? "");
    return super.call(call) ?? (isPauseError ? [unknown({ call, isSet: true })] : undefined);
  }

  protected override resultsOf(call: ExternalCall, outcome: Outcome): readonly Value[] | undefined {
    if (outcome.results || !this.#mayTestPause(call)) return super.resultsOf(call, outcome);
    this.run.switchReads++;
    return resultsThatMayTest(this.run, call, `${call.name} may test for pause, and can't be resolved`);
  }

  /** It is given the name of a switch, reads the Paused condition, or is named like a test and could make one. */
  #mayTestPause(call: ExternalCall): boolean {
    const { name, args } = call;
    const namesSwitch = (arg: Value) =>
      this.affectsResult(arg) || arg.some(({ atom }) => typeof atom === "string" && /^(paused?|suspend)$/.test(atom));
    if (args.some(namesSwitch) || (/^(Is|Get|Find)/.test(name) && args.some(isPausedCondition))) return true;
    return isNamedLikePause(name) && mayBeGivenPausable(call, this.reconciled);
  }

  override field(owner: ObjectValue, name: string): Value | undefined {
    if (this.#builtWhilePaused.has(owner) && isFlag(memberIn(owner, name))) return only(ZERO);
    const signal = signalOfField(owner, name, this.#listed);
    if (!signal) return super.field(owner, name);
    if (signal !== "unclear") return this.#read([signal], [owner]);
    const reason = `it reads ${name} of an object whose kind can't be resolved`;
    return unknown({ unresolved: { scenarios: ALL_SCENARIOS, reason } });
  }

  override built(object: ObjectValue): void {
    if (this.run.needsSwitch) this.#builtWhilePaused.add(object);
    super.built(object);
  }

  index(map: Value, key: Value): Value | undefined {
    const maps = objectsIn(map);
    const part = maps.map(({ name }) => partNamedBy(name)).find(Boolean);
    const signal = signalOfKey(key, this.#listed, part !== undefined);
    if (signal) return this.#read([signal], maps, part);
    // Under `switchesOnly` its name does not make it a switch, but it may hold the text of one.
    const unread = this.#listed.switchesOnly && objectsIn(key).some((each) => isNamedLikePauseKey(each, !!part));
    return unread ? unknown({ unresolved: unlistedKey(key) }) : undefined;
  }

  /** `key == clusterv1.PausedAnnotation`, in a loop over the annotations. */
  override equal(left: Value, right: Value): Truth | undefined {
    const sought = (key: Value, other: Value) =>
      objectsIn(other).some(({ origin }) => !origin.symbol) ? signalOfKey(key, this.#listed) : undefined;
    const signal = sought(left, right) ?? sought(right, left);
    return signal ? truthOf(this.#read([signal], [])) : super.equal(left, right);
  }

  /** The object, its metadata or a map in that. */
  protected isPartOfReconciled(object: ObjectValue): boolean {
    const whole = partNamedBy(object.name) ? object.lineage[1] : object;
    return whole !== undefined && this.reconciled.is(whole);
  }

  #read(signals: readonly PauseSignal[], objects: readonly ObjectValue[], part?: MetadataPart): Value {
    this.run.switchReads++;
    for (const signal of signals) if (!this.signalsRead.has(signal)) this.signalsRead.set(signal, this.run.at);
    if (signals.includes("private")) {
      const ownPart = objects.some((object) => this.isPartOfReconciled(object)) ? part : undefined;
      if (ownPart) this.partsRead.add(ownPart);
      if (this.#onlySwitchesIn && ownPart !== this.#onlySwitchesIn) return only(ZERO);
    }
    // The scenarios are about the present. An update event's old object may have been anything.
    const isOld = ({ lineage }: ObjectValue) => lineage.some(({ name }) => /^(Object|Meta)Old$/.test(name));
    return objects.some(isOld) ? unknown() : onIn(signals.reduce((all, signal) => all | PAUSED_BY[signal], 0));
  }
}

function isFlag(member: Member | undefined): boolean {
  return member?.kind === "field" && member.type?.kind === "named" && member.type.id === "bool";
}
