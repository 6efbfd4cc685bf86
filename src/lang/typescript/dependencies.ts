// A value that is read from a Map, a promise or a library's call is unknown. These record what it may depend on.
import type { Path } from "./path.js";
import { isOpaque, operation, TRUE, unknown, type Value } from "./value.js";

const MAX_DEPENDENCIES = 256;
const MAX_CONDITIONS = 32;
const NEAREST_TESTS = 4;

/** An unknown that depends on some conditions, such as `reasons.length` after `if (x) reasons.push(…)`. */
export function dependingOn(parts: readonly { readonly when: Value }[]): Value {
  const conditions = parts.map(({ when }) => when).filter((when) => when !== TRUE);
  return operation("depends on", unknown(), ...conditions.slice(0, MAX_CONDITIONS));
}

export function addDependencies(target: Value | undefined, values: readonly Value[]): void {
  if (!target || !isOpaque(target)) return;
  target.influences ??= [];
  if (target.influences.length < MAX_DEPENDENCIES) target.influences.push(...values.slice(0, MAX_DEPENDENCIES));
}

/** Records that values were stored in `target`, and the tests that led to that. */
export function recordStore(target: Value | undefined, values: readonly Value[], path: Path): void {
  const tests: Value[] = [];
  for (let link = path; link.parent && tests.length < NEAREST_TESTS; link = link.parent) tests.push(link.test);
  addDependencies(target, [...values, ...tests]);
}
