import { isRateLimit, isRefusedWrite } from "../../github/index.js";
import { Postponed, RateLimited } from "../queue/index.js";

/** Whether the installation must stop at once, by GitHub's count of its requests or by our own. */
export function isThrottled(error: unknown): boolean {
  return error instanceof RateLimited || isRateLimit(error);
}

/** Whether only writes that can wait are left, and those for lack of budget. */
export function isPaced(error: unknown): boolean {
  return error instanceof Postponed && (error.reason === "pace" || error.reason === "write-cap");
}

/** Throws the failure that brings the job back soonest, so that it is not given up while a retry could help. */
export function throwAny(failures: readonly unknown[]): void {
  if (failures.length > 0) throw failures.toSorted((a, b) => patienceOf(a) - patienceOf(b))[0];
}

function patienceOf(error: unknown): number {
  if (isRefusedWrite(error)) return 3;
  if (isPaced(error)) return 2;
  return error instanceof Postponed ? 1 : 0;
}

/** Takes every step even if one fails: a rejected comment must not keep a hold from taking effect. */
export async function runAll(...steps: readonly (() => unknown)[]): Promise<void> {
  const failures: unknown[] = [];
  for (const step of steps) {
    try {
      await step();
    } catch (error) {
      if (isThrottled(error)) throw error;
      failures.push(error);
    }
  }
  throwAny(failures);
}
