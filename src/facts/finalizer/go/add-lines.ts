import { remember, spellLocation, type Location, type Step } from "../../../model/index.js";
import type { GoController } from "../../controllers/go/index.js";

/** Where reconcilers add finalizers to their own objects, and the calls that lead there. */
export class AddLines {
  readonly #passedBy = new Map<string, GoController[]>();

  note({ via, at }: Step, controller: GoController): void {
    for (const line of [...via, at]) remember(this.#passedBy, spellLocation(line), () => []).push(controller);
  }

  has(line: Location): boolean {
    return this.#passedBy.has(spellLocation(line));
  }

  /** The innermost line on the way to an add that no other reconciler passes. */
  ownLineOf({ via, at }: Step, own: GoController): Location {
    const isOwn = ({ name, file }: GoController) => name === own.name && file === own.file;
    return [...via, at].findLast((line) => this.#passedBy.get(spellLocation(line))?.every(isOwn)) ?? at;
  }
}
