// What the code has changed in each object, which tells a later update or patch from bookkeeping.
import type { ObjectValue } from "../../../lang/go/interpret/index.js";
import type { ObjectPart, Scenarios } from "../../../model/index.js";
import { wholeOf } from "./reconciled.js";

export interface Edit {
  readonly object: ObjectValue;
  readonly part: ObjectPart | "finalizers";
}

const PARTS = new Map<string, Edit["part"]>([
  ["Spec", "spec"],
  ["Data", "spec"],
  ["StringData", "spec"],
  ["Annotations", "metadata"],
  ["Labels", "metadata"],
  ["OwnerReferences", "owners"],
  ["Finalizers", "finalizers"],
  ["Status", "status"],
  ["Conditions", "status"],
]);

/** An assignment to `owner.name`, or a call of `owner.SetName(…)`, edits every object that `owner` is a part of. */
export function editsThrough(owner: ObjectValue, name: string): Edit[] {
  const edits: Edit[] = [];
  let field = name;
  for (const object of owner.lineage) {
    const part = PARTS.get(field.replace(/^[GS]et/, ""));
    if (part) edits.push({ object, part });
    field = object.name;
  }
  return edits;
}

export class Edits {
  /** The scenarios in which each part was edited. */
  readonly #byObject = new WeakMap<ObjectValue, Partial<Record<Edit["part"], Scenarios>>>();

  note({ object, part }: Edit, scenarios: Scenarios): void {
    const edited = this.#byObject.get(wholeOf(object));
    this.#byObject.set(wholeOf(object), { ...edited, [part]: (edited?.[part] ?? 0) | scenarios });
  }

  /** A patch helper sends only what changes after it is made. */
  forget(object: ObjectValue): void {
    this.#byObject.delete(wholeOf(object));
  }

  has(object: ObjectValue, parts: readonly Edit["part"][], scenarios: Scenarios): boolean {
    const edited = this.#byObject.get(wholeOf(object));
    return parts.some((part) => (edited?.[part] ?? 0) & scenarios);
  }
}
