import { PastLimit, type Budget } from "../../model/index.js";

const MAX_VALUE_LENGTH = 1_000_000;

/** A step is a visit of a resource or a node. */
export const BUILD_LIMITS = { steps: 2_000_000 };

/** Charges the budget for a value that is about to be built. */
export function spendOnValue(budget: Budget, length: number): void {
  if (length > MAX_VALUE_LENGTH) throw new PastLimit(`builds a value of more than ${MAX_VALUE_LENGTH} characters`);
  budget.spendOnText(length);
}
