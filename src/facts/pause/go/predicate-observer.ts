// Follows a hand-written predicate through an update event.
import type { GoFile, GoFunction, GoType } from "../../../lang/go/index.js";
import {
  callValue,
  FunctionValue,
  ObjectValue,
  only,
  soleAtom,
  truthOf,
  unknown,
  type Alternative,
  type Atom,
  type ExternalCall,
  type RunOptions,
  type Truth,
  type Value,
} from "../../../lang/go/interpret/index.js";
import type { MetadataPart } from "../../../model/index.js";
import { SignalObserver } from "./signal-observer.js";

/** With `changed`, the event's two objects differ in nothing that the code can see but that part. */
export class PredicateObserver extends SignalObserver {
  readsGeneration = false;
  /** Otherwise its answer is the same whichever part has changed. */
  readsMetadata = false;
  /** The structs that the predicate itself makes, in which a helper may leave its answer. */
  readonly #built = new Set<Atom>();
  readonly #unchanged = new Map([
    ["Generation", only(1)],
    ["Annotations", only(new ObjectValue())],
    ["Labels", only(new ObjectValue())],
  ]);

  constructor(
    file: GoFile,
    watched: readonly GoType[],
    options: RunOptions,
    readonly changed: MetadataPart | undefined,
  ) {
    super(file, watched, options);
  }

  /** The scenarios in which the predicate passes the event, and those in which it drops it. */
  ask(predicate: Value): Truth {
    const [passes = unknown()] = callValue(this.run, predicate, [unknown()], false);
    return truthOf(passes);
  }

  /** A predicate may also update caches and queues. A call matters only if it can give an answer, or leave one. */
  shouldEnter(func: GoFunction, args: readonly Value[], receiver: Value = []): boolean {
    const given = [...args, receiver].flat();
    const mayTakeAnswer = ({ atom }: Alternative) =>
      atom instanceof FunctionValue ||
      (atom instanceof ObjectValue && (atom.origin.pointee ?? atom.origin.builtAt) !== undefined);
    if (func.signature?.results.length === 0 && !given.some(mayTakeAnswer)) return false;
    const mayAnswer = func.mentions(/^[^\n]*\bbool\b/) || given.some(({ atom }) => this.#built.has(atom));
    return mayAnswer || this.run.switchReads > 0 || !this.readsNoSwitch(func, args);
  }

  override built(object: ObjectValue): void {
    this.#built.add(object);
    super.built(object);
  }

  override call(call: ExternalCall): readonly Value[] | undefined {
    const { name, receiver, args } = call;
    const unchanged = receiver && name.startsWith("Get") ? this.#unchangedPart(name.slice("Get".length)) : undefined;
    if (unchanged) return [unchanged];
    const isSelfComparison = /^(Deep)?Equals?$/.test(name) && args.length === 2 && args[0] && args[1];
    if (isSelfComparison && soleAtom(args[0]) && soleAtom(args[0]) === soleAtom(args[1])) return [only(true)];
    return super.call(call);
  }

  override field(owner: ObjectValue, name: string): Value | undefined {
    if (/^(Object|Meta)(Old|New)$/.test(name)) return unknown({ owner, name, isSet: true });
    return this.#unchangedPart(name) ?? super.field(owner, name);
  }

  /** `object, ok := e.ObjectNew.(*Widget)` holds for an event about the reconciled kind. */
  hasType(_: Value, asserted: GoType | undefined): Truth | undefined {
    const isWatched = (type: GoType) => type.kind === "named" && asserted?.kind === "named" && type.id === asserted.id;
    return this.reconciled.watched.some(isWatched) ? truthOf(only(true)) : undefined;
  }

  #unchangedPart(name: string): Value | undefined {
    this.readsMetadata ||= this.#unchanged.has(name);
    if (!this.changed || name.toLowerCase() === this.changed) return undefined;
    this.readsGeneration ||= name === "Generation";
    return this.#unchanged.get(name);
  }
}
