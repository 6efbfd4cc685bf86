// Keeps track of a switch's answer where it goes into something that can't be followed.
import type { Scenarios } from "../../../model/index.js";
import { valuesIn } from "./lists.js";
import type { Run } from "./run.js";
import { unresolvedIn, type ObjectValue, type UnresolvedTest, type Value } from "./values.js";

/** Why what `user` makes of a value may depend on a switch. */
export function throughUnresolved(run: Run, user: string, value: Value): UnresolvedTest | undefined {
  const { switches, path } = run;
  // Only a switch, or an observer that has some, makes a test unresolved.
  if (!switches.on) return undefined;
  const values = valuesIn(value);
  let scenarios = switches.affecting(value, path.scenarios);
  for (const each of values) scenarios |= switches.affecting(each, path.scenarios);
  if (scenarios) return { scenarios, reason: `${switches.noun} passes through ${user}, which can't be resolved` };

  for (const each of values) {
    const unresolved = unresolvedIn(each);
    // What is handed on, as to `IsNotFound`, is far more often an error than an answer.
    if (unresolved && !unresolved.exceptAsError) return unresolved;
  }
  return undefined;
}

/** For a collection whose contents we don't track, when a switch decides what is put into it. */
export function markContents(run: Run, collection: ObjectValue, scenarios: Scenarios): void {
  const reason = `the result of ${run.switches.noun} is kept in a collection that can't be followed`;
  collection.markUnresolved({ scenarios, reason });
}

/** For a value that is put where no later read will find it. */
export function reportLost(run: Run, value: Value): void {
  const scenarios = run.switches.affecting(value, run.path.scenarios);
  const reason = `the result of ${run.switches.noun} is stored where it can't be followed`;
  if (scenarios) run.observer.onUnresolved?.({ scenarios, reason }, run.path);
}
