import { BudgetPool, PastLimit, perScan, type Budget } from "../../model/index.js";

const MAX_VALUE_LENGTH = 1_000_000;

/** A step is a visit of a resource or a node. The reserve is enough for an ordinary overlay. */
export const buildBudgets = perScan(() => new BudgetPool({ steps: 2_000_000, total: 4_000_000, reserve: 10_000 }));

/** Charges the budget for a value that is about to be built. */
export function spendOnValue(budget: Budget, length: number): void {
  if (length > MAX_VALUE_LENGTH) throw new PastLimit(`builds a value of more than ${MAX_VALUE_LENGTH} characters`);
  budget.spendOnText(length);
}
