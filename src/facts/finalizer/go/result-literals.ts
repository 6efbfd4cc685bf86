// A value keeps only so many alternatives, and a reconciler has more returns than that. Past the limit an empty
// `Result` would be merged with those that requeue, so the literals that say the same are made one.
import { objectsIn, truthOf, type Value } from "../../../lang/go/interpret/index.js";
import { remember } from "../../../model/index.js";
import { isResultType } from "../../controllers/go/index.js";

export class ResultLiterals {
  readonly #byFields = new Map<string, Value>();

  /** The first literal that was returned with the same fields set. Undefined for any other value. */
  firstLike(literal: Value): Value | undefined {
    const [object] = objectsIn(literal);
    if (!object || !isResultType(object.typeId)) return undefined;
    const fields = [...object.fields];
    if (fields.some(([, { initial }]) => truthOf(initial).no)) return undefined;
    return remember(this.#byFields, fields.map(([name]) => name).join(), () => literal);
  }
}
