// Whether the object has a finalizer, as the scenario and the changes so far decide it. This is what keeps a new
// object from passing by `if !ContainsFinalizer(…) { add; save }`, however that test is written.
import {
  ELEMENT,
  not,
  objectsIn,
  objectsInAll,
  onIn,
  only,
  soleAtom,
  spellingOf,
  truthOf,
  valueOf,
  type Cell,
  type ExternalCall,
  type Run,
  type Truth,
  type Value,
} from "../../../lang/go/interpret/index.js";
import {
  ALL_SCENARIOS,
  DELETING,
  isDeletionOnly,
  NEW_OBJECT,
  remember,
  WITH_FINALIZER,
  WITHOUT_FINALIZER,
  type FinalizerChange,
  type Scenarios,
} from "../../../model/index.js";
import { libraryFunction, testsMembership } from "../../controllers/go/index.js";
import type { OwnObject } from "./own-object.js";

export class Presence {
  readonly #byName = new Map<string | undefined, Cell>();
  readonly #unsaved: Cell = { initial: only(false) };
  #lastChange = 0;

  /** @param ownNames Those that the reconciler adds or removes, as far as an earlier run has found them. */
  constructor(
    readonly run: Run,
    readonly object: OwnObject,
    readonly ownNames: ReadonlySet<string | undefined>,
  ) {}

  /** The scenarios on the current path in which a change may still be only in memory. */
  get unsaved(): Scenarios {
    return truthOf(this.run.read(this.#unsaved)).yes & this.run.path.scenarios;
  }

  noteAdd({ step, name }: FinalizerChange): void {
    this.#lastChange = step.index;
    this.run.write(this.#cellOf(name), only(true));
    // Where the object came with the finalizer, an add changes nothing.
    this.run.write(this.#unsaved, onIn(step.scenarios & NEW_OBJECT ? WITHOUT_FINALIZER : ALL_SCENARIOS));
  }

  noteRemoval({ step, name }: FinalizerChange): void {
    this.#lastChange = step.index;
    if (name) this.run.write(this.#cellOf(name), only(false));
    if (isDeletionOnly(step)) this.run.write(this.#unsaved, only(true));
  }

  /** @param since The index of the first step whose changes it sends. */
  noteSave(since: number): void {
    if (since <= this.#lastChange) this.run.write(this.#unsaved, only(false));
  }

  /** The result of a call that only asks about the object's finalizers. */
  answer({ name, args, receiver }: ExternalCall): Value | undefined {
    const isMembership = testsMembership(name);
    if (!isMembership && !name.includes("Equal")) return undefined;
    const given = [...objectsInAll(args), ...(receiver ? [receiver] : [])];
    const isOnList = given.some((object) => this.object.isFinalizerList(object));
    const isOnObject = given.some((object) => this.object.reconciled.is(object));
    if (isMembership) return isOnList || (isOnObject && name.includes("Finalizer")) ? this.#of(args.at(-1)) : undefined;
    // `if !equality.Semantic.DeepEqual(before, obj) { save }`
    return isOnList || isOnObject ? valueOf({ yes: ~this.unsaved, no: ALL_SCENARIOS }) : undefined;
  }

  /** `for _, each := range obj.Finalizers { if each == name {…} }` */
  equal(left: Value, right: Value): Truth | undefined {
    const isElement = (value: Value) =>
      objectsIn(value).some(
        ({ name, origin: { owner } }) => name === ELEMENT && owner && this.object.isFinalizerList(owner),
      );
    const other = isElement(left) ? right : isElement(right) ? left : undefined;
    return other && { yes: truthOf(this.#of(other)).yes, no: ALL_SCENARIOS };
  }

  /** Whether `AddFinalizer`, `RemoveFinalizer` or `EnsureFinalizer` is about to change the object, as they return. */
  willChange({ id, args }: ExternalCall): Value | undefined {
    const { finalizer, sparesDeleted } = libraryFunction(id) ?? {};
    if (!finalizer || !this.object.isIn(args[finalizer.object])) return undefined;
    const has = truthOf(this.#of(args[finalizer.name]));
    const changes = finalizer.change === "add" ? not(has) : has;
    return valueOf(sparesDeleted ? { yes: changes.yes & ~DELETING, no: changes.no | DELETING } : changes);
  }

  #of(name: Value | undefined): Value {
    return this.run.read(this.#cellOf(spellingOf(soleAtom(name)) || undefined));
  }

  #cellOf(name: string | undefined): Cell {
    const no = this.ownNames.has(name) ? ~WITH_FINALIZER : ALL_SCENARIOS;
    return remember(this.#byName, name, () => ({ initial: valueOf({ yes: ~WITHOUT_FINALIZER, no }) }));
  }
}
