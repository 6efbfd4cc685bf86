// Tells the reconciled object, and the request for it, from everything else that a reconciler handles.
import type { GoType } from "../../../lang/go/index.js";
import { ELEMENT, ObjectValue, objectsIn, type Value } from "../../../lang/go/interpret/index.js";
import { kindOf } from "./kinds.js";

export class Reconciled {
  readonly request = new ObjectValue({ isSet: true });
  #object?: ObjectValue;
  #firstFetched?: ObjectValue;

  /** @param watched The types that the setup says it reconciles. */
  constructor(readonly watched: readonly GoType[]) {}

  /** What it reconciles: by its setup, or else by what it fetches first. */
  get types(): readonly GoType[] {
    if (this.watched.length > 0) return this.watched;
    const fetched = this.#object ?? this.#firstFetched;
    return fetched?.type && kindOf(fetched.type) ? [fetched.type] : [];
  }

  /** Nothing that follows can change `types`. */
  get isSettled(): boolean {
    return this.watched.length > 0 || kindOf(this.#object?.type) !== undefined;
  }

  get isFetched(): boolean {
    return this.#object !== undefined;
  }

  /** The object that a typed reconciler is handed. */
  provide(): ObjectValue {
    this.#object = new ObjectValue();
    return this.#object;
  }

  /** Notes a `Get`, and tells whether it fetches the object of the request. */
  noteFetch(key: Value | undefined, object: ObjectValue): boolean {
    this.#firstFetched ??= object;
    const isFirst = !this.#object || (this.#hasWatchedType(object) && !this.#hasWatchedType(this.#object));
    if (!isFirst || !this.isFromRequest(key)) return false;
    this.#object = object;
    return true;
  }

  /** The request, a part of it, or a literal built from one. */
  isFromRequest(value: Value | undefined): boolean {
    const isPart = ({ lineage }: ObjectValue) => lineage.includes(this.request);
    return objectsIn(value).some((key) => isPart(key) || objectsIn(key.fields.get("Name")?.initial).some(isPart));
  }

  /** The object itself or its metadata. Another fetch of the same type is taken for it, but no item of a list. */
  is(candidate: ObjectValue): boolean {
    const object = wholeOf(candidate);
    const isView = object.origin.name === "" && object.origin.owner === this.#object;
    return object === this.#object || isView || (this.#hasWatchedType(object) && !isListItem(object));
  }

  /** Also true of an object that we lost track of, such as one behind an interface. */
  mayBe(candidate: ObjectValue): boolean {
    const object = wholeOf(candidate);
    return this.is(candidate) || (!kindOf(object.type) && !isListItem(object) && !object.origin.call?.id);
  }

  /** The object, or a struct such as a scope that has it in a field. */
  isHeldBy(holder: ObjectValue): boolean {
    if (this.is(holder)) return true;
    if (!holder.origin.builtAt) return false;
    return [...holder.fields.values()].some(({ initial }) => objectsIn(initial).some((field) => this.is(field)));
  }

  #hasWatchedType({ typeId }: ObjectValue): boolean {
    return this.types.some((type) => type.kind === "named" && type.id === typeId);
  }
}

/** The object that a value is the metadata of, or another view of. */
export function wholeOf(part: ObjectValue): ObjectValue {
  const { owner, name } = part.origin;
  return owner && (name === "ObjectMeta" || (name === "" && !kindOf(part.type))) ? wholeOf(owner) : part;
}

function isListItem({ lineage }: ObjectValue): boolean {
  return lineage.some(({ origin }) => origin.name === ELEMENT);
}
