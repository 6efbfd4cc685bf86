// Gives each test of pause its value in each scenario. Reconcilers and predicates are both followed with this.
import type { GoFile, GoType, Member } from "../../../lang/go/index.js";
import {
  memberIn,
  objectsIn,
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
import { ALL_SCENARIOS, isNamedLikePause, type PauseSignal } from "../../../model/index.js";
import { makesError, RequestObserver, type Outcome } from "../../controllers/go/index.js";
import { PAUSED_BY, PAUSED_PAIRS } from "../scenarios.js";
import { isPausedCondition, pauseTestOf, signalOfField, signalOfKey } from "./signals.js";
import { mayBeGivenPausable, resultsThatMayTest } from "./unresolved-tests.js";

const PAUSE_SWITCHES = new Switches(PAUSED_PAIRS, "a pause test");

export class SignalObserver extends RequestObserver {
  /** The signals that the code has read. */
  readonly signalsRead = new Set<PauseSignal>();
  /** The setting `pause.switches`. */
  readonly #listed: readonly string[];
  /** Such as a helper's verdict. Only in these do we rely on a flag that a literal leaves out being false. */
  readonly #builtWhilePaused = new WeakSet<ObjectValue>();

  constructor(file: GoFile, watched: readonly GoType[], options: Omit<RunOptions, "switches">) {
    super(file, watched, { ...options, switches: PAUSE_SWITCHES });
    this.#listed = file.package.program.scan.settings.pause.switches;
  }

  affectsResult(arg: Value): boolean {
    return signalOfKey(arg, this.#listed) !== undefined;
  }

  override call(call: ExternalCall): readonly Value[] | undefined {
    const test = pauseTestOf(call, this.#listed);
    if (test) {
      const verdict = this.#read(test.signals, call.args.flatMap(objectsIn));
      if (test.setsCondition) super.call(call);
      return [verdict];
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
    const isMetadata = maps.some(({ name }) => /(Annotations|Labels)$/.test(name));
    const signal = signalOfKey(key, this.#listed, isMetadata);
    return signal && this.#read([signal], maps);
  }

  /** `key == clusterv1.PausedAnnotation`, in a loop over the annotations. */
  override equal(left: Value, right: Value): Truth | undefined {
    const sought = (key: Value, other: Value) =>
      objectsIn(other).some(({ origin }) => !origin.symbol) ? signalOfKey(key, this.#listed) : undefined;
    const signal = sought(left, right) ?? sought(right, left);
    return signal ? truthOf(this.#read([signal], [])) : super.equal(left, right);
  }

  #read(signals: readonly PauseSignal[], objects: readonly ObjectValue[]): Value {
    this.run.switchReads++;
    for (const signal of signals) this.signalsRead.add(signal);
    // The scenarios are about the present. An update event's old object may have been anything.
    const isOld = ({ lineage }: ObjectValue) => lineage.some(({ name }) => /^(Object|Meta)Old$/.test(name));
    return objects.some(isOld) ? unknown() : onIn(signals.reduce((all, signal) => all | PAUSED_BY[signal], 0));
  }
}

function isFlag(member: Member | undefined): boolean {
  return member?.kind === "field" && member.type?.kind === "named" && member.type.id === "bool";
}
