import { BudgetPool, PastLimit } from "../../model/index.js";

/** How deep blocks, includes and data may nest. Real charts stay under 50. */
const MAX_DEPTH = 200;

/** The steps of all renders of one chart. Each template gets a budget of its own from it. */
export function chartBudgets(): BudgetPool {
  return new BudgetPool({ steps: 4_000_000, total: 12_000_000, reserve: 20_000 });
}

export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) throw new PastLimit(`nests deeper than the limit of ${MAX_DEPTH} levels`);
}
