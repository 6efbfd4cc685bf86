// When the base of a patch was copied. A copy that is made after a change hides that change.
import { definitionOf, lastName, spell, withoutPointer, type Call, type Expression } from "../../../lang/go/index.js";
import { objectsIn, type ExternalCall, type Run } from "../../../lang/go/interpret/index.js";
import { libraryFunction } from "../../controllers/go/index.js";

/** The interpreter takes a copy for the object itself, so only its syntax tells which of the two a patch compares. */
interface Snapshot {
  /** The index of the first step after it. */
  readonly index: number;
  readonly of: string;
}

export class PatchBases {
  readonly #copies = new Map<Expression, Snapshot>();
  /** By the call of `client.MergeFrom` or `patch.NewHelper`. */
  readonly #bases = new Map<ExternalCall | undefined, Snapshot>();

  constructor(readonly run: Run) {}

  /** Notes `obj.DeepCopy()`, for the reconciled object. */
  noteCopy(call: Call): void {
    if (call.callee.kind === "selector") this.#copies.set(call, this.#snapshotOf(call.callee.operand));
  }

  noteCall(call: ExternalCall): void {
    const written = call.items[0]?.syntax;
    const isHelper = libraryFunction(call.id)?.snapshots !== undefined;
    if (!written || !(isHelper || /^(Strategic)?MergeFrom/.test(call.name))) return;
    const base = isHelper ? this.#snapshotOf(written) : this.#copyBehind(written);
    if (base) this.#bases.set(call, base);
  }

  /** The index of the first step whose changes a save sends: 0 unless its base is plainly a late copy. */
  since({ receiver, args, items }: ExternalCall): number {
    const [patch] = objectsIn(args[2]);
    const base = this.#bases.get(receiver?.origin.call) ?? this.#bases.get(patch?.origin.call);
    const saved = items[1]?.syntax;
    if (!base || !saved) return 0;
    const hasEarlierCopy = [...this.#copies.values()].some(({ index }) => index < base.index);
    return base.of === spell(withoutPointer(saved)) || !hasEarlierCopy ? base.index : 0;
  }

  #copyBehind(written: Expression): Snapshot | undefined {
    if (written.kind === "assertion" || written.kind === "unary") return this.#copyBehind(written.operand);
    if (written.kind === "call") return isCopy(written) ? this.#copies.get(written) : undefined;
    const definition = written.kind === "name" && written.local && definitionOf(this.run.frame.file, written);
    return definition ? this.#copyBehind(definition.value) : undefined;
  }

  #snapshotOf(object: Expression): Snapshot {
    return { index: this.run.steps.length, of: spell(withoutPointer(object)) };
  }
}

export function isCopy({ callee }: Call): boolean {
  return /^DeepCopy(Object)?$/.test(lastName(callee) ?? "");
}
