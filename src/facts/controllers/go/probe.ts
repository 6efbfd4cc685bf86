// A short run that follows only the request itself, and whatever it takes to learn the reconciled type.
import { someNode, type GoFunction } from "../../../lang/go/index.js";
import { FunctionValue, mayBeFunction, objectsInAll, type Atom, type Value } from "../../../lang/go/interpret/index.js";
import { RequestObserver } from "./request.js";

export class Probe extends RequestObserver {
  /** `Reconcile(ctx, _ ctrl.Request)` can't fetch by its request, so what it fetches first is what it reconciles. */
  #ignoresRequest = false;

  override entered(func: GoFunction, args: readonly Value[]): void {
    const isOutermost = this.run.visits.stack.length === 0 && this.isRequest(args.at(-1));
    if (isOutermost) this.#ignoresRequest = func.syntax?.parameters.at(-1)?.name === "_";
    super.entered(func, args);
  }

  shouldEnter(func: GoFunction, args: readonly Value[], receiver: Value | undefined): boolean {
    const leadsOn = (arg: Value, position: number) =>
      (this.isRequest(arg) && mayPassOn(func, position)) || arg.some(({ atom }) => this.#capturesRequest(atom));
    if (this.#mayTellType([...args, receiver]) || args.some(leadsOn)) return true;
    this.entered(func, args);
    return false;
  }

  /** Once the object is fetched, only code that gets hold of it can give it a type. */
  #mayTellType(given: readonly (Value | undefined)[]): boolean {
    const { reconciled } = this;
    if (reconciled.isSettled || (this.#ignoresRequest && reconciled.types.length > 0)) return false;
    return !reconciled.isFetched || objectsInAll(given).some((object) => reconciled.isHeldBy(object));
  }

  #capturesRequest(atom: Atom): boolean {
    if (!(atom instanceof FunctionValue) || !("literal" in atom.target)) return false;
    const { literal, outer } = atom.target;
    return someNode(literal.body, (node) => {
      const cell = node.kind === "name" && node.local && outer.ownerOf(node.local)?.locals.get(node.local);
      const value = cell ? this.run.read(cell) : [];
      // A captured function may have captured it in turn.
      return this.isRequest(value) || mayBeFunction(value);
    });
  }
}

/** Whether a function does more with a parameter than read its fields, as in `req.Name`. */
function mayPassOn({ syntax }: GoFunction, position: number): boolean {
  const parameter = syntax?.parameters[position];
  if (!syntax || syntax.variadic || !parameter) return true;
  return someNode(
    syntax.body,
    (node, ancestors) => node.kind === "name" && node.local === parameter && ancestors.at(-1)?.kind !== "selector",
  );
}
