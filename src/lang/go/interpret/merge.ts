// What becomes of a variable's values where paths meet.
import { ALL_SCENARIOS, remember, type Provenance, type Scenarios, type Step } from "../../../model/index.js";
import type { Path } from "./path.js";
import type { Run } from "./run.js";
import { union } from "./union.js";
import { alternativeOf, withProvenance, type Alternative, type Atom, type Value } from "./values.js";

/** The value on each path, ready for their union. Most exits of a function share theirs with the one before. */
export function partsOfJoin(joined: Scenarios, values: readonly Value[], paths: readonly Path[]): Value[] {
  let part: Value = [];
  return paths.map(({ scenarios }, index) => {
    const isAsBefore = index > 0 && values[index] === values[index - 1] && scenarios === paths[index - 1]?.scenarios;
    return isAsBefore ? part : (part = asPartOf(joined, values[index] ?? [], scenarios));
  });
}

/**
 * A value stays possible in the scenarios that none of the joined paths has. So what is the same on all of them holds
 * in every scenario, which is the fast case.
 */
function asPartOf(joined: Scenarios, value: Value, scenarios: Scenarios): Value {
  if (scenarios === joined && scenarios !== 0 && value.every(holdsEverywhere)) return value;
  return value
    .filter((each) => each.scenarios & scenarios)
    .map((each) =>
      alternativeOf(each.atom, (each.scenarios & scenarios) | ~joined, each.at, each.isSet, each.provenance),
    );
}

function holdsEverywhere({ scenarios }: Alternative): boolean {
  return scenarios === ALL_SCENARIOS;
}

/** Their union, in which each alternative remembers the paths that gave it. */
export function tracedUnion(run: Run, parts: readonly Value[], paths: readonly Path[]): Value {
  const { last: join } = run.path;
  const isSolePath = paths.some(({ scenarios, last }) => scenarios && last === join);
  const merged = union(isSolePath ? parts : traced(run, parts, paths));
  // One provenance for each alternative keeps a search's states few. A sole alternative needs none.
  return merged.map((each) => {
    const { provenance } = each;
    if (merged.length === 1) return withProvenance(each, undefined);
    if (!provenance || provenance.length === 1 || !provenance.every((part) => part.join === join)) return each;
    return withProvenance(each, [{ join, entries: provenance.flatMap(({ entries }) => entries) }]);
  });
}

/** The paths that give one atom share a provenance. Uniting one for each would take quadratic time. */
function traced({ steps, path: { last: join } }: Run, parts: readonly Value[], paths: readonly Path[]): Value[] {
  const entriesByAtom = new Map<Atom, Provenance["entries"][number][]>();
  paths.forEach(({ last: from }, index) =>
    parts[index]?.forEach(({ atom, provenance }) => {
      remember(entriesByAtom, atom, noEntries).push({ from, given: ifOwn(steps, provenance) });
    }),
  );
  const shared = new Map<Atom, Provenance[]>();
  // A copy keeps no room to grow.
  entriesByAtom.forEach((entries, atom) => shared.set(atom, [{ join, entries: entries.slice() }]));
  // `union` skips a part that is the one before, so their copies must be one too.
  let copy: Value = [];
  return parts.map((part, index) => {
    if (part !== parts[index - 1]) copy = part.map((each) => withProvenance(each, shared.get(each.atom)));
    return copy;
  });
}

function noEntries(): never[] {
  return [];
}

/** A value on the heap may remember the paths of the run that made it, which say nothing of ours. */
export function ifOwn(
  steps: readonly Step[],
  provenance: readonly Provenance[] | undefined,
): readonly Provenance[] | undefined {
  return provenance?.every(({ join }) => steps[join.index] === join) ? provenance : undefined;
}
