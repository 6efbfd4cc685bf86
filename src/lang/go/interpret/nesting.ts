// Searches what values hold, in lists and in the parts of objects.
import { valuesIn } from "./lists.js";
import type { Run } from "./run.js";
import { objectsInAll, type ObjectValue, type Value } from "./values.js";

/**
 * The objects in these values or in their lists, then those in their parts, and so on. Each comes once.
 * @param levels 1 stops at the values themselves.
 */
export function* objectsWithin(
  values: readonly Value[],
  partsOf: (object: ObjectValue) => readonly Value[],
  levels = Infinity,
): Generator<ObjectValue> {
  const seen = new Set<ObjectValue>();
  for (let level = 1; values.length > 0; level++) {
    const parts: Value[] = [];
    for (const object of objectsInAll(values.flatMap(valuesIn))) {
      if (seen.has(object)) continue;
      seen.add(object);
      yield object;
      if (level < levels) parts.push(...partsOf(object));
    }
    values = parts;
  }
}

/** What the fields of an object hold, if the run saw it built. */
export function builtFieldsOf(run: Run, { origin, fields }: ObjectValue): Value[] {
  return origin.builtAt ? [...fields.values()].map((cell) => run.read(cell)) : [];
}
