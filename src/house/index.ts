// House rules: the user's own conventions, in CEL. Importing this loads CEL's library, so only do it for a rule.
import type { HouseRule } from "../model/index.js";
import { compile, Mistake } from "./cel/compile.js";
import { VARIABLES } from "./variables.js";

export { familyOf } from "./family.js";

/** What is wrong with an expression, if that shows without running it. It completes "The expression …". */
export function mistakeIn(expression: string, each: HouseRule["each"]): string | undefined {
  try {
    compile(expression, VARIABLES[each]);
    return undefined;
  } catch (error) {
    if (error instanceof Mistake) return error.message;
    throw error;
  }
}
